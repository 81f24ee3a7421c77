"""`python -m gyges_engine.protocol` is the engine."""

from gyges_engine.protocol.server import main

if __name__ == "__main__":
    main()
