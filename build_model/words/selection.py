"""Choose the vocabulary: the commonest words get uint16 ids and the rest share `UNKNOWN_ID`."""

import logging
from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from build_model.words.census import Census
from build_model.words.nonsense import find_nonsense
from build_model.words.spelling import Correction
from nextword.blocklist import Blocklist
from nextword.errors import NextwordError
from nextword.tokenizer import CONTROL_TOKENS, UNKNOWN_ID, SpaceTokenizer, Tokenizer
from nextword.vocabulary import CORRECTIONS_SCHEMA, WORDS_SCHEMA, Vocabulary

logger = logging.getLogger(__name__)

_FEWEST_WORDS = 5


def select_vocabulary(
    census: Census,
    corrections: Mapping[str, Correction],
    tokenizer: Tokenizer,
    blocklist: Blocklist,
    min_count: int,
    room: int,
) -> Vocabulary:
    """At most `room` ids, from the commonest word down, whatever the order of the files."""
    counts = dict(zip(census.keys, census.counts.tolist(), strict=True))
    spellings = dict(zip(census.keys, census.spellings, strict=True))
    fixes = []
    for written, (intended, rule) in corrections.items():
        if written not in blocklist:
            key = tokenizer.fold(intended)
            fixes.append((written, key, counts[written], rule))
            counts[key] = counts.get(key, 0) + counts.pop(written)
            spellings.setdefault(key, intended)
    total = sum(counts.values())
    controls = [(token, token, counts.pop(token), False) for token in CONTROL_TOKENS]

    keys = pa.table({"key": list(counts), "count": list(counts.values())})
    commonest = keys.sort_by([("count", "descending"), ("key", "ascending")])["key"]
    # The spare candidates replace those that are pooled as profanity or nonsense.
    candidates = [key for key in commonest[: room + 5000].to_pylist() if counts[key]]
    blocked = set(filter(blocklist.__contains__, candidates))
    if not isinstance(tokenizer, SpaceTokenizer):
        nonsense = find_nonsense([spellings[key] for key in candidates])
        candidates = [k for k in candidates if k not in blocked and spellings[k] not in nonsense]
    rows = [
        (key, spellings[key], counts[key], tokenizer.is_word(key) and key not in blocked)
        for key in candidates[: room - len(controls)]
    ]
    rows = controls + _common_enough(rows, min_count)

    words = dict(zip(WORDS_SCHEMA.names[1:], map(list, zip(*rows, strict=True)), strict=True))
    words["count"][UNKNOWN_ID] += total - sum(words["count"])
    known = set(words["word"])
    fixes = sorted((fix for fix in fixes if fix[1] in known), key=lambda fix: (-fix[2], fix[0]))
    named_fixes = [dict(zip(CORRECTIONS_SCHEMA.names, fix, strict=True)) for fix in fixes]
    return Vocabulary(
        pa.table({"id": np.arange(len(rows))} | words, WORDS_SCHEMA),
        pa.Table.from_pylist(named_fixes, CORRECTIONS_SCHEMA),
        tokenizer,
        blocklist,
    )


_Row = tuple[str, str, int, bool]


def _common_enough(rows: list[_Row], min_count: int) -> list[_Row]:
    counts = [count for _, _, count, suggest in rows if suggest]
    if not counts:
        raise NextwordError("The training text has no word that could be suggested.")
    lowest = min(min_count, counts[:_FEWEST_WORDS][-1])
    if lowest < min_count:
        logger.warning("Few words reach --min-count %d, so it is %d.", min_count, lowest)
    return [row for row in rows if row[2] >= lowest]
