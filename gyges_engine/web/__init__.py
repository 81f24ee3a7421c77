"""The browser board: static files, and one socket on which the page asks its questions.

The page knows no rules. `questions` lists all that it can ask, and is the place to start reading.
"""
