"""KenLM as a next-word predictor, built from our tokens so that both count the same n-grams."""

import heapq
from collections.abc import Iterable, Sequence
from pathlib import Path

import kenlm
import numpy as np

from benchmarks.common import timed
from build_model.corpus.shards import Corpus
from nextword.followers import NO_WORD
from nextword.tokenizer import END_ID, START_ID, UNKNOWN_ID
from nextword.vocabulary import Vocabulary

_RARE = "<rare>"  # lmplz refuses <unk> in its text


def write_sentences(corpus: Corpus, vocabulary: Vocabulary, path: Path) -> None:
    """A sentence a line, in the words of `vocabulary`."""
    spelt = np.array([f"{word} " for word in vocabulary.words], object)
    spelt[[UNKNOWN_ID, START_ID, END_ID]] = f"{_RARE} ", "", "\n"
    by_form = spelt[vocabulary.ids(corpus.forms)]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(corpus.map(lambda shard: "".join(by_form[shard.tokens])))


class KenLM:
    """A quantised trie, less each order's n-grams that were seen at most `prune` times."""

    def __init__(self, sentences: Path, prune: Sequence[int], vocabulary: Vocabulary) -> None:
        arpa, trie = sentences.with_suffix(".arpa"), sentences.with_suffix(".trie")
        estimating = timed(
            *("lmplz", "-o", 4, "-S", "8G", "-T", sentences.parent, "--discount_fallback"),
            *("--prune", *prune, "--text", sentences, "--arpa", arpa),
        )
        packing = timed("build_binary", "-q", 8, "-b", 8, "-a", 255, "trie", arpa, trie)
        self.seconds = estimating.seconds + packing.seconds
        self.megabytes = trie.stat().st_size / 10**6
        self._model = kenlm.Model(str(trie))
        trie.unlink()  # it stays mapped, and the next trie must not write over it
        self._words = [_RARE, *vocabulary.words[1:]]

    def best(self, history: Sequence[int], words: Iterable[str], k: int) -> list[str]:
        """The `k` likeliest of `words` after three ids, latest first, as `Contexts` has them."""
        state, after = kenlm.State(), kenlm.State()
        self._model.NullContextWrite(state)
        for token in reversed(history):
            if token == START_ID:
                self._model.BeginSentenceWrite(state)
            elif token != NO_WORD:
                self._model.BaseScore(state, self._words[token], after)
                state, after = after, state
        score = self._model.BaseScore
        return heapq.nlargest(k, words, key=lambda word: score(state, word, after))
