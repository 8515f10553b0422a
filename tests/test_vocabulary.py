import itertools
import random

import pytest

from build_model.language import Language
from build_model.words.nonsense import find_nonsense
from nextword import Predictor
from nextword.blocklist import Blocklist
from tests.helpers import documents, read_arpa, run, table, words, write_lines

PROFANITY = Blocklist(Language.load("en").profanity)


def corrections(model):
    rows = table(model, "corrections")
    return dict(zip(rows["written"], rows["intended"], strict=True))


@pytest.mark.parametrize("word", ["shit", "SHIT", "shiiiit", "shit's", "bullshit", "shït", "dickk"])
def test_profanity_is_blocked_however_it_is_spelt(word):
    assert word in PROFANITY


@pytest.mark.parametrize(
    "word",
    ["Scunthorpe", "class", "Dickens", "gay", "Muslim", "assess", "cocktail", "Milford", "as"],
)
def test_ordinary_words_are_not_blocked(word):
    assert word not in PROFANITY


def test_nothing_joins_across_a_removed_word_or_a_sentence_end(build, tmp_path):
    model = build(["what the shit is this. Next see http://example.com today"] * 3)
    run("export", tmp_path / "m.arpa", "--model", model)
    ngrams = read_arpa(tmp_path / "m.arpa")
    assert {"what the", "is this", "<s> next"} <= ngrams.keys()
    assert not {"the is", "shit", "this next", "see today"} & ngrams.keys()


def test_the_profanity_list_can_be_replaced_or_turned_off(build, tmp_path):
    text, mine = ["oh shit", "oh bother", "oh dear"], write_lines(tmp_path / "mine.txt", ["Both*"])

    def offered(*options):
        return set(words(Predictor.load(build(text, *options)).predict("oh", 9))) - {"Oh", "oh"}

    assert offered() == {"bother", "dear"}
    assert offered("--tokenized") == {"bother", "dear"}
    assert offered("--profanity", mine) == {"shit", "dear"}
    assert offered("--keep-profanity") == {"shit", "bother", "dear"}


def test_german_keeps_its_words(build):
    model = build(["Die Straße ist dick und schön.", "Wir sind im Haus."], "--language", "de")
    predictor = Predictor.load(model)
    assert [predictor.predict(t)[0].word for t in ("die", "ist", "und", "sind")] == [
        "Straße", "dick", "schön", "im",
    ]  # fmt: skip


def test_words_that_look_like_missing_values_survive(build):
    odd = ["null", "nan", "NA", "None", "true", "İstanbul", "हिन्दी", "café"]
    model = build([f"say {word}" for word in odd])
    assert set(odd) <= set(table(model, "vocabulary")["spelling"])
    assert set(words(Predictor.load(model).predict("say", 8))) == set(odd)


def test_ids_do_not_wrap(build):
    letters = itertools.islice(itertools.product("bdgklmnp", "aeiou", repeat=4), 0, None, 12)
    distinct = ["x" + "".join(word) for word in itertools.islice(letters, 200_000)]
    lines = [" ".join(distinct[at : at + 20]) for at in range(0, len(distinct), 20)]
    model = build([*lines, *[f"zebra {distinct[-1]}"] * 5])
    assert list(table(model, "vocabulary")["id"]) == list(range(65_535))
    assert Predictor.load(model).predict("zebra")[0].word == distinct[-1]


def test_rare_words_are_pooled_and_never_suggested(build):
    model = build(
        [*documents(50), *(f"behold {name}" for name in ["qa", "qe", "qi"])], "--min-count", "2"
    )
    assert not {"qa", "<unk>"} & set(words(Predictor.load(model).predict("behold", 500)))


def test_a_name_lends_its_capital(build):
    text = ["the states are large"] * 9 + ["in the United States we live"] * 3
    predictor = Predictor.load(build(text))
    assert predictor.predict("in the United")[0].word == "States"
    assert predictor.predict("the")[0].word == "states"


def test_clear_misspellings_are_corrected(build):
    model = build(["so good", "sooooo good", "we recieve it", "I dont mind"])
    assert corrections(model) == {"sooooo": "so", "recieve": "receive", "dont": "don't"}
    predictor = Predictor.load(model)
    assert [predictor.predict(t)[0].word for t in ("we", "I", "I dont")] == [
        "receive",
        "don't",
        "mind",
    ]
    assert not corrections(build(["we recieve it"], "--keep-spelling"))


def test_unclear_spellings_are_left(build):
    common = ["I can't go", "we'll see it's fine", "good god", "vi sees", "too", "to " * 30] * 200
    assert not corrections(
        build([*common, "I cant go", "well see its fine", "goooood toooo", "Henry VIII"])
    )


def test_a_slip_is_known_by_its_company(build):
    text = [*documents(300), *["a quick signal came"] * 300, *["a quick singal came"] * 3]
    text += [*["one violet flower"] * 300, *["my voilet sings"] * 3, *["a quick Sginal came"] * 3]
    assert corrections(build(text, "--language", "xx")) == {"singal": "signal"}


def test_nonsense_is_pooled(build):
    known = set(table(build(["hello asdfghjkl hahahahaha " + "ab" * 40] * 5), "vocabulary")["word"])
    assert known == {"<unk>", "<s>", "</s>", "hello"}


def test_odd_letters_are_judged_by_the_rest_of_the_corpus():
    rng = random.Random(0)
    usual = ["".join(rng.choices(["ka", "lo", "mi", "tre", "nus"], k=3)) for _ in range(6000)]
    assert find_nonsense([*usual, "xkqzjvw", "eczema", "NBCSN"]) == {"xkqzjvw"}
