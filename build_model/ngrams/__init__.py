"""Kneser-Ney tables in stages: count, discount, weigh, prune.

An n-gram is one uint64 of uint16 ids: its context from the latest word back, then the word that
follows. "a b c d" is ``c b a d``, and the trigram "b c d" is ``c b d``. Sorting therefore brings
each context's followers together, and all that an n-gram's probability depends on, unigrams
apart, shares its latest context word. So the work splits by that word into independent partitions.
"""
