"""The results of matches: pooled, and shown as JSON, as tables or as a web page."""
