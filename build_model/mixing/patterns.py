"""Count what follows each pattern of context, and keep the counts that say the most."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from build_model.ngrams.counting import count_keys, pack_ngrams, partitions
from build_model.ngrams.pruning import fit_to_size, prune, rank_followers
from build_model.ngrams.worth import EXPECTED_SHORTFALL, Candidates
from build_model.parallel import parallel_map
from build_model.parquet import Files, encode_blocks
from nextword.arrays import Floats, Ints, runs
from nextword.followers import NO_WORD, Block
from nextword.signals.patterns import VIEWS, Pattern, fields, views
from nextword.tokenizer import START_ID
from nextword.vocabulary import Vocabulary

_LEAST_COUNT = 3
_BYTES_PER_COUNT = 2.6
_MIDDLE_FIELDS = np.uint64(0xFFFF_FFFF_0000)


def count_patterns(
    name: str,
    patterns: Sequence[Pattern],
    shards: Sequence[Ints],
    vocabulary: Vocabulary,
    classes: Ints,
    budget: int,
) -> Files:
    """Files of at most `budget` bytes, in which a context's kind is its pattern's number."""
    seen_as = views(classes)
    weighed: list[tuple[int, Candidates]] = []
    for kind, pattern in enumerate(patterns):
        first_view, target_view = (
            seen_as[fields(pattern)[0][0]],
            seen_as[VIEWS.index(pattern.target)],
        )
        sizes = np.bincount(first_view, vocabulary.counts).astype(np.int64)
        pieces = partitions(shards, partial(_keys, pattern, seen_as), sizes)
        chance = (
            np.bincount(target_view, vocabulary.frequencies).astype(float)
            if len(pattern.context) == 1
            else None
        )
        weighed += ((kind, part) for part in parallel_map(partial(_weigh, chance), pieces))

    def encode(threshold: float) -> tuple[Files, int]:
        files = encode_blocks(name, [_block(kind, part, threshold) for kind, part in weighed])
        return files, sum(map(len, files.values()))

    return fit_to_size([part.worth for _, part in weighed], budget, encode, _BYTES_PER_COUNT)


def _keys(pattern: Pattern, seen_as: Ints, ids: Ints) -> Ints:
    history = np.full((3, len(ids)), NO_WORD, np.uint16)
    openings = np.flatnonzero(ids == START_ID)
    for field, (view, back) in enumerate(fields(pattern)[: len(pattern.context)]):
        earlier = np.roll(ids, back)
        # Before the start of a document there is only more of its START.
        earlier.put(openings[:, None] + np.arange(back), START_ID, mode="clip")
        history[field] = seen_as[view].take(earlier) if view else earlier
    targets = ids if pattern.target == "w" else seen_as[VIEWS.index(pattern.target)].take(ids)
    return pack_ngrams(history.T, targets)[ids != START_ID]


def _weigh(chance: Floats | None, pieces: Sequence[Ints]) -> Candidates:
    """worth = (count - 0.85) log [P(target | context) / P(target | the context's first field)].

    For a context of one field, the comparison is with `chance`.
    """
    keys, counts = count_keys(pieces)
    starts, lengths = runs(keys >> 16)
    chosen = np.flatnonzero(counts >= _LEAST_COUNT)
    totals = np.repeat(np.add.reduceat(counts, starts, dtype=np.uint32), lengths)[chosen]
    keys, counts = keys[chosen], counts[chosen]
    if chance is None:
        coarse = np.concatenate(pieces) & ~_MIDDLE_FIELDS
        coarse.sort()
        wanted = keys & ~_MIDDLE_FIELDS
        together = coarse.searchsorted(wanted + 1) - coarse.searchsorted(wanted)
        per_first = np.diff(coarse.searchsorted(np.arange(NO_WORD + 1, dtype=np.uint64) << 48))
        expected = together / per_first[keys >> 48]
    else:
        expected = chance[keys & NO_WORD]
    worth = (counts - EXPECTED_SHORTFALL) * np.abs(np.log(counts / totals / expected))
    return Candidates(keys, counts, totals, worth.astype(np.float32))


def _block(kind: int, candidates: Candidates, threshold: float) -> Block:
    block = prune(candidates, threshold)
    return rank_followers(replace(block, contexts=kind << 48 | block.contexts), block.counts * 1.0)
