"""Engine-against-engine matches: playing them, judging them, and checking an engine's protocol.

The commands are the public interface. The modules here may change between releases.
"""

__all__: list[str] = []
