"""`python -m gyges_engine` is the `gyges` program, for where scripts are not on the path."""

from gyges_engine.cli import main

if __name__ == "__main__":
    main()
