"""The compiler, which alone imports Numba. The loader runs it as a process, once for each part."""
