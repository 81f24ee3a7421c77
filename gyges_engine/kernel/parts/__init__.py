"""What Python calls. Importing one of these modules compiles it, so use the loader."""
