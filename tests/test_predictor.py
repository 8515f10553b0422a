"""The library and `nextword predict`, mostly on the shipped model."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextword import NextwordError, Predictor
from nextword.typos import Channel
from tests.helpers import run, words

ANY_TEXT = st.text(st.characters(codec=None), max_size=60)


@given(ANY_TEXT)
def test_any_text_gets_five_distinct_words_in_order(shipped, text):
    suggestions = shipped.predict(text)
    p = [suggestion.probability for suggestion in suggestions]
    assert len(set(words(suggestions))) == 5
    assert p == sorted(p, reverse=True)
    assert 0 < sum(p) <= 1
    assert suggestions == shipped.predict(text + " ")


@given(ANY_TEXT)
def test_any_text_can_be_completed(shipped, text):
    assert sum(suggestion.probability for suggestion in shipped.complete(text)) <= 1 + 1e-9


@pytest.mark.parametrize("text", ["", "   ", "😀😀", "qzxv wqpf", "<img src=x onerror=alert(1)>"])
def test_unhelpful_text_still_gets_words(shipped, text):
    assert all(word.replace("'", "").isalpha() for word in words(shipped.predict(text)))


def test_capitals(shipped):
    assert all(word[0].isupper() for word in words(shipped.predict("I went home.")))
    assert shipped.predict("I live in New")[0].word == "York"
    assert "I" in words(shipped.predict("and then"))
    assert shipped.predict("I WANT TO GO")[0].word == "TO"
    assert shipped.predict("He is the NBA MVP")[0].word.islower()


@pytest.mark.parametrize("text", ["", "Thanks for the", "qzxv"])
def test_a_longer_list_begins_with_the_shorter(shipped, text):
    many = shipped.predict(text, 300)
    assert len(set(words(many))) == 300
    assert all(shipped.predict(text, k) == many[:k] for k in (0, 1, 5, 30))


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("Thanks for the fol", "follow"),
        ("I think ill", "I'll"),
        ("dont", "don't"),
        ("see you tomorow", "tomorrow"),
        ("I love teh", "the"),
        ("I am so hapoy", "happy"),
        ("it was a beautifull", "beautiful"),
        ("Zorblat called. I told Z", "Zorblat"),
        ("THANKS FO", "FOR"),
        ("see you Tomor", "Tomorrow"),
        ("I don’", "don’t"),
    ],
)
def test_completions(shipped, text, offered):
    assert offered in words(shipped.complete(text))


def test_links_handles_and_numbers_are_not_completed(shipped):
    assert not any(map(shipped.complete, ["hi @som", "see www.exam", "on the 2n"]))


def test_profanity_is_never_offered(shipped):
    rude = "shit fuck fuuuck bullshit shït. " * 20
    for predictor in (shipped, shipped.adapted_to(rude)):
        asked = [predictor.predict(rude + "shit", 200)]
        asked += [
            predictor.complete(rude + typed, 200)
            for typed in ("sh", "shit", "fcuk", "fuu", "bulls")
        ]
        assert not {w.lower() for some in asked for w in words(some)} & set(rude[:30].split())


def within_one_slip(typed, word):
    """The slow way: try every single edit of every beginning."""
    letters = set(typed)
    for start in (word[:n] for n in range(len(word) + 1)):
        cuts = [(start[:at], start[at:]) for at in range(len(start) + 1)]
        slips = {a + b[1:] for a, b in cuts} | {a + b[1::-1] + b[2:] for a, b in cuts}
        slips |= {a + letter + b[skip:] for a, b in cuts for letter in letters for skip in (0, 1)}
        if typed in slips:
            return True
    return False


@given(
    st.text("abc", min_size=3, max_size=6),
    st.lists(st.text("abcd", min_size=1, max_size=7), min_size=1),
)
def test_the_channel_finds_just_the_words_one_slip_away(typed, vocabulary):
    found, likelihood = Channel(vocabulary).match(typed)
    assert found.tolist() == [n for n, w in enumerate(vocabulary) if within_one_slip(typed, w)]
    assert (likelihood == 1).tolist() == [vocabulary[n].startswith(typed) for n in found]


def test_adapting_changes_only_the_adapted_predictor(shipped):
    before = shipped.predict("I fed my cat")
    mine = shipped.adapted_to("My cat Blorp sleeps all day. " * 8)
    assert mine.predict("I fed my cat")[0].word == "Blorp"
    assert "Blorp" in words(mine.complete("Where is Blor"))
    assert shipped.predict("I fed my cat") == before
    assert words(shipped.adapted_to("").predict("I fed my cat")) == words(before)
    with pytest.raises(NextwordError, match="at most"):
        shipped.adapted_to("word " * 10**6)


def test_the_orders_add_up_to_the_tables_probability(pruned_model):
    for explanation in Predictor.load(pruned_model).explain("Anna waters the"):
        assert sum(explanation.orders) == pytest.approx(explanation.probability)


def test_explanations_credit_the_signal_that_knew(mixed_model):
    explanations = Predictor.load(mixed_model).explain("Zorblat digs the old pond. I told")
    assert explanations[0].word == "Zorblat"
    assert explanations[0].signals["words already typed"] is None


def test_the_command_answers_a_line_with_a_line(pruned_model):
    result = run(
        "predict", "--model", pruned_model, stdin=b"I live in New\r\n\n\xff thanks for the"
    )
    assert [line.split()[0] for line in result.stdout.splitlines()] == ["York", "I", "help"]
    completed = run("predict", "--complete", "--json", "see you tom", "--model", pruned_model)
    assert json.loads(completed.stdout)[0]["word"] == "tomorrow"


def test_the_command_says_which_model_it_uses(pruned_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "shipped" in run("predict", "--tables-only", "hello").stderr
    shutil.copytree(pruned_model, "model")
    assert "the model in model" in run("predict", "hello").stderr
