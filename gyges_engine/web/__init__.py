"""The browser board: a page that knows no rules, and the Python that answers its questions.

`questions` lists all that the page can ask, and is the place to start reading. They come over a
socket in `gyges serve` (`app`), and from a web worker in the static board (`worker`).
"""
