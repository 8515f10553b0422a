"""The Shiny page."""

import os

# Before numpy loads. An answer's sums are too small to share out, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
