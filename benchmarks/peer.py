"""Us and KenLM in turn: the time to build, the time to answer, and size at the same accuracy."""

import shutil
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from benchmarks.common import (
    NEXTWORD,
    corpus_argument,
    model_option,
    time_each,
    timed,
    unseen_documents,
    word_by_word,
)
from benchmarks.kenlm_model import KenLM, write_sentences
from build_model.corpus.encode import encode
from build_model.corpus.reader import Reader, ReadOptions
from build_model.corpus.sampling import questions, sample_documents
from build_model.corpus.shards import Corpus
from build_model.evaluation.targets import TOP, Targets
from build_model.settings import Settings
from nextword import Predictor
from nextword.context import Contexts, TailReader
from nextword.model import Model
from nextword.passage import Passage

_USUAL = (0, 1, 1, 1)
_PRUNED_LESS = [(0, 0, 1, 1), (0, 0, 0, 1), (0, 0, 0, 0)]
_PRUNED_MORE = [(0, 1, 1, 2), (0, 1, 2, 2), (0, 2, 2, 2), (0, 3, 3, 3), (0, 9, 9, 9)]
_TEST_WORDS = 400_000
_RIVALS = 50  # 400 give the same accuracy
_TURN = 300  # answers


class _Exam:
    """Test words that both models are asked for.

    A scan of the vocabulary for each would take KenLM hours. So the right word need only beat our
    own best `_RIVALS`, which can flatter KenLM but never us.
    """

    def __init__(self, test: Corpus, model: Model) -> None:
        targets, self._words = Targets.of(test, model.vocabulary), model.vocabulary.words
        sample = sample_documents(test, targets.is_target, _TEST_WORDS)
        asked = list(questions(sample, test.forms, targets.is_target, model.vocabulary))
        rows = (model.tables.rows(one.contexts.history) for one in asked)
        rivals = np.concatenate([model.tables.best(some, _RIVALS)[0] for some in rows])
        histories = np.concatenate([one.contexts.history for one in asked])
        answers = targets.as_written[sample.tokens[targets.is_target[sample.tokens]]]
        self.size, self.our_top5 = len(answers), (answers == rivals[:, :TOP].T).any(axis=0).mean()
        possible = (answers >= 0) & model.vocabulary.can_suggest[answers]
        self._cases = histories[possible], rivals[possible], answers[possible]

    def top5(self, peer: KenLM) -> float:
        """The share of words that KenLM has among its five."""
        hits = 0
        for history, rivals, answer in zip(*self._cases, strict=True):
            # In order of id, so that ties go to the commoner word, as ours do.
            words = [self._words[n] for n in sorted({answer, *rivals.tolist()})]
            hits += self._words[answer] in peer.best(history.tolist(), words, TOP)
        return hits / self.size


@click.command()
@corpus_argument
@model_option
def main(corpus: tuple[Path, ...], model: Path) -> None:
    """CORPUS should be unpacked. Needs lmplz and build_binary on PATH, and the kenlm package."""
    if not (shutil.which("lmplz") and shutil.which("build_binary")):
        raise click.ClickException("Put KenLM's lmplz and build_binary on PATH.")
    with TemporaryDirectory() as scratch:
        folder, sentences = Path(scratch, "model"), Path(scratch, "sentences")
        ours = timed(*NEXTWORD, "build", *corpus, "--out", folder, "--tables-only")
        tables = Model.load(folder)
        batches = Reader(corpus, ReadOptions()).batches()
        text = encode(batches, tables.vocabulary.tokenizer)
        write_sentences(text.between(Settings.test_share, 1), tables.vocabulary, sentences)
        exam = _Exam(text.between(0, Settings.test_share), tables)
        text.discard()

        usual = KenLM(sentences, _USUAL, tables.vocabulary)
        click.echo(f"Building: we take {ours}; KenLM takes {usual.seconds:.1f} s.")
        click.echo(f"  We are {usual.seconds / ours.seconds:.2f} times as fast.")
        _compare_answers(usual, tables, model, word_by_word(unseen_documents(corpus, 200)))
        megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 10**6
        _compare_sizes(exam, megabytes, usual, lambda p: KenLM(sentences, p, tables.vocabulary))


def _compare_answers(peer: KenLM, tables: Model, whole: Path, texts: list[str]) -> None:
    """We start from text. KenLM is spared that, and starts from ids."""
    vocabulary = tables.vocabulary
    words = [vocabulary.words[n] for n in np.flatnonzero(vocabulary.can_suggest)]

    def history(text: str) -> list[int]:
        tokens = TailReader(vocabulary.tokenizer).tokens(text)
        contexts = Contexts(Passage.of(tokens, vocabulary, {}), np.array([len(tokens)]))
        return contexts.history[0].tolist()

    ours = {"tables": Predictor(tables), "whole model": Predictor.load(whole)}
    seconds: dict[str, list[float]] = defaultdict(list)
    for first in range(0, len(texts), _TURN):  # in turns, since a machine's speed drifts
        some = texts[first : first + _TURN]
        seconds["KenLM"] += time_each(lambda h: peer.best(h, words, TOP), map(history, some[::20]))
        for name, predictor in ours.items():
            seconds[name] += time_each(predictor.predict, some)
    scan = np.median(seconds.pop("KenLM"))
    click.echo(f"Five words: KenLM takes {1000 * scan:.1f} ms to score {len(words):,}.")
    for name, median in ((name, np.median(own)) for name, own in seconds.items()):
        click.echo(f"  Our {name}: {1000 * median:.3f} ms, {scan / median:.0f} times as fast.")


def _compare_sizes(
    exam: _Exam, megabytes: float, usual: KenLM, build: Callable[[tuple[int, ...]], KenLM]
) -> None:
    """Prune KenLM less, or more, until its accuracy crosses ours, and interpolate."""
    click.echo(f"Size: we have {megabytes:.1f} MB, top-5 {exam.our_top5:.2%} of {exam.size:,}.")

    def measure(prune: tuple[int, ...], peer: KenLM) -> tuple[float, float]:
        top5 = exam.top5(peer)
        click.echo(f"  KenLM pruned at {prune}: {peer.megabytes:.1f} MB, top-5 {top5:.2%}")
        return top5, peer.megabytes

    last = measure(_USUAL, usual)
    is_behind = last[0] < exam.our_top5
    for prune in _PRUNED_LESS if is_behind else _PRUNED_MORE:
        latest = measure(prune, build(prune))
        if (latest[0] < exam.our_top5) != is_behind:
            level = np.interp(exam.our_top5, *np.transpose(sorted([last, latest])))
            click.echo(f"  At our accuracy it has {level:.1f} MB. We are {megabytes / level:.0%}.")
            return
        last = latest
    click.echo("  No pruning gave it our accuracy.")


if __name__ == "__main__":
    main()
