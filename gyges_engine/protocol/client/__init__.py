"""The client: drives a UCI, UGI or Helios engine in a child process."""
