"""The Shiny page."""

import os

# Before numpy loads. An answer's sums are too small to share out, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Before Arrow loads. Its own allocator would keep 20 MB that only the loading of the model needs.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
