"""From Python source to cached machine code. No other folder knows Numba or LLVM."""
