import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from build_model.corpus.encode import Batch, encode
from build_model.language import Language
from nextword.context import TailReader
from nextword.tokenizer import END, SpaceTokenizer, Tokenizer

ENGLISH = Tokenizer(frozenset(Language.load("en").abbreviations))
PIECES = [
    *" \t\xa0\x85\x00\x1a.!?,'’\"“-@#:/&é\u0301😀",
    "Dr",
    "a",
    "I",
    "U.S",
    "it",
    "&amp;",
    "1",
    "x.com",
]
TEXT = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def words_of(text):
    return [token for token in ENGLISH.tokens(text) if ENGLISH.is_word(token)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("don't don’t don\x92t", "don't don't don't"),
        ("'hello' “hello” (hello) ‘hello’", "hello hello hello hello"),
        ("wait...what now—later and/or done.Next", "wait what now later and or done Next"),
        ("well-known", "well known"),
        ("write to a.b@example.com or @someone, see https://example.com/x", "write to or see"),
        ("on www.example.org, Example.com and bit.ly/x #tag", "on and"),
        ("It costs $3.50, up 4% on the 2nd", "It costs up on the"),
        ("a &amp; b &lt; c &amp;amp; don&#39;t R&copy", "a b c don't R copy"),
        ("<s> </s> <unk>", "s s unk"),
        ("<b>bold</b>.<br /><br />Next \x1b[31mred\x1b[0m", "bold Next red"),
        ("one\x00two\x1athree", "one two three"),
        ("café cafe\u0301 Straße İstanbul हिन्दी", "café café Straße İstanbul हिन्दी"),
        ("soft\xadly ﬁne Brand™ no\xa0break", "softly fine Brand no break"),
    ],
)
def test_words(text, expected):
    assert words_of(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Dr. Lee met J. Park in the U.S. on Friday.", 1),
        ("It costs $3.50, up 4%.", 1),
        ("Bring pens, ink, etc., and wait... then go.", 1),
        ('He said "Go." So did I. Why?! done.Next!', 5),
        ("A literal </s> ends nothing.", 1),
    ],
)
def test_sentences(text, sentences):
    assert ENGLISH.tokens(text).count(END) == sentences


@pytest.mark.parametrize("unit", ["a.", "a-", "a'", "@", "1,", "&amp;", "a", '"', "www.", "\u0301"])
def test_long_chunks_are_read_to_their_end(unit):
    assert words_of(unit * 50_000 + " end")[-1] == "end"


@settings(max_examples=400)
@given(TEXT)
def test_no_rule_looks_across_a_space(text):
    assert ENGLISH.tokens(text) == [t for chunk in text.split(" ") for t in ENGLISH.tokens(chunk)]


@given(TEXT)
def test_tokens_hold_no_ascii_space(text):
    for tokenizer in (ENGLISH, SpaceTokenizer()):
        assert all(len(token.encode().split()) == 1 for token in tokenizer.tokens(text))


@settings(max_examples=200)
@given(st.lists(TEXT.map(lambda text: " ".join(text.splitlines())), min_size=1, max_size=4))
def test_the_build_and_the_page_read_the_same_tokens(lines):
    corpus = encode([Batch(lines, np.zeros(len(lines)), np.zeros(len(lines), int))], ENGLISH)
    on_the_page = [token for line in lines for token in TailReader(ENGLISH).tokens(line + "\n")]
    assert [corpus.forms[number] for number in corpus.joined().tokens] == on_the_page


@pytest.mark.parametrize(
    ("text", "unfinished"),
    [
        ("the fol", "fol"),
        ("I don’", "don’"),
        ("'hel", "hel"),
        ("well-kn", "kn"),
        ("a @bo", ""),
        ("a ", ""),
    ],
)
def test_unfinished_word(text, unfinished):
    assert ENGLISH.unfinished_word(text) == unfinished
