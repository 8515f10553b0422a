"""Count what follows each pattern of context, and keep the counts that say the most."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from build_model.corpus.shards import Corpus, Shard
from build_model.ngrams.counting import pack_ngrams
from build_model.ngrams.partitions import map_partitions
from build_model.ngrams.pruning import fit_to_size, prune, rank_followers
from build_model.ngrams.tallies import Tally, add_tallies, counts_in
from build_model.ngrams.worth import Candidates, Weighed, grade
from build_model.parquet import Files, encode_blocks
from build_model.work.store import Store
from nextword.arrays import Floats, Ints, runs
from nextword.followers import NO_WORD, Block
from nextword.signals.patterns import VIEWS, Pattern, fields, views
from nextword.tokenizer import START_ID
from nextword.vocabulary import Vocabulary

_LEAST_COUNT = 3
_BYTES_PER_COUNT = 2.6


def count_patterns(
    name: str,
    patterns: Sequence[Pattern],
    corpus: Corpus,
    id_of_form: Ints,
    vocabulary: Vocabulary,
    classes: Ints,
    budget: int,
) -> Files:
    """Files of at most `budget` bytes, in which a context's kind is its pattern's number."""
    seen_as, workspace = views(classes), corpus.workspace
    weighed: list[tuple[int, Weighed]] = []
    for kind, pattern in enumerate(patterns):
        chance = None
        if len(pattern.context) == 1:
            targets = seen_as[VIEWS.index(pattern.target)]
            chance = np.bincount(targets, vocabulary.frequencies).astype(float)
        keys_in = partial(_keys, pattern, seen_as, id_of_form)
        parts = map_partitions(corpus, keys_in, partial(_weigh, chance, workspace.store))
        weighed += ((kind, part) for part in parts)

    def encode(threshold: int) -> tuple[Files, int]:
        files = encode_blocks(name, list(workspace.map(partial(_block, threshold), weighed)))
        return files, sum(map(len, files.values()))

    return fit_to_size((part for _, part in weighed), budget, encode, _BYTES_PER_COUNT)


def _keys(pattern: Pattern, seen_as: Ints, id_of_form: Ints, shard: Shard) -> Ints:
    ids = id_of_form[shard.tokens]
    history = np.full((3, len(ids)), NO_WORD, np.uint16)
    openings = np.flatnonzero(ids == START_ID)
    for field, (view, back) in enumerate(fields(pattern)[: len(pattern.context)]):
        earlier = np.roll(ids, back)
        # Before the start of a document there is only more of its START.
        earlier.put(openings[:, None] + np.arange(back), START_ID, mode="clip")
        history[field] = seen_as[view].take(earlier) if view else earlier
    targets = ids if pattern.target == "w" else seen_as[VIEWS.index(pattern.target)].take(ids)
    return pack_ngrams(history.T, targets)[ids != START_ID]


def _weigh(chance: Floats | None, store: Store, slices: Iterable[Tally]) -> Weighed:
    """log_gain = log [P(target | context) / P(target | the context's first field)].

    For a context of one field, the comparison is with `chance`.
    """
    common, coarse = [], []
    for keys, counts in slices:
        starts, lengths = runs(keys >> 16)
        totals = np.repeat(np.add.reduceat(counts, starts, dtype=np.uint32), lengths)
        chosen = np.flatnonzero(counts >= _LEAST_COUNT)
        common.append((keys[chosen], counts[chosen], totals[chosen]))
        if chance is None:
            coarse.append(_coarse_tally(keys, counts))
    keys, counts, totals = map(np.concatenate, zip(*common, strict=True))
    if chance is None:
        pairs, together = reduce(add_tallies, coarse)  # type: ignore[arg-type]
        per_first = np.bincount((pairs >> 16).astype(np.intp), together)
        expected = counts_in((pairs, together), _first_and_target(keys)) / per_first[keys >> 48]
    else:
        expected = chance[keys & NO_WORD]
    grades = grade(counts, np.log(counts / totals / expected))
    return Weighed.of(Candidates(keys, counts, totals, grades), store)


def _first_and_target(keys: Ints) -> Ints:
    return keys >> 48 << 16 | keys & NO_WORD


def _coarse_tally(keys: Ints, counts: Ints) -> Tally:
    loaded = _first_and_target(keys) << 32 | counts  # the count rides through the sort
    loaded.sort()
    starts, _ = runs(loaded >> 32)
    return loaded[starts] >> 32, np.add.reduceat(loaded.astype(np.uint32), starts, dtype=np.uint32)


def _block(threshold: int, job: tuple[int, Weighed]) -> Block:
    kind, part = job
    block = prune(part.kept.load(), threshold)
    return rank_followers(replace(block, contexts=kind << 48 | block.contexts), block.counts * 1.0)
