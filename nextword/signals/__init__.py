"""Kinds of evidence about the next word. To add one, add a module and name it in `SIGNALS`.

A signal's module has `load(folder, vocabulary)`, which returns a `base.Signal`. The ranker learns
what its features are worth, so they need no particular scale.
"""

# By module name, what each is called on the page and in reports. The tables always come first.
SIGNALS = {
    "ngrams": "n-gram tables",
    "typed": "words already typed",
    "skipgrams": "skip-grams",
    "classes": "word classes",
    "topics": "topics",
    "neural": "neural model",
}
