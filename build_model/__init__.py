"""The offline half of nextword: read a corpus, build a model from it, and measure the model."""
