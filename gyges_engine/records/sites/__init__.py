"""The notations and files of other sites and books."""
