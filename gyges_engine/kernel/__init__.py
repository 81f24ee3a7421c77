"""Everything that is compiled. The rest of the package imports only `kernel.api`.

It is internal: its names and layouts may change in any release.
"""
