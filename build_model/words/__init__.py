"""Which words a model knows, and how each is spelt."""
