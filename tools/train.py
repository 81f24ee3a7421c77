"""Train a network: python tools/train.py FOLDER is the same as gyges train FOLDER."""

import sys

from gyges_engine.cli import main

if __name__ == "__main__":
    sys.argv.insert(1, "train")
    main()
