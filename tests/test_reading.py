import bz2
import gzip
import json
import lzma
import textwrap
import unicodedata
import zipfile

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from build_model.corpus import decoding, reader, split
from build_model.corpus.reader import Reader, ReadOptions
from tests.helpers import checksums, documents, refusal, run, run_json, table, write_lines

LINES = [*documents(60), 'She said, "naïve; “très” façade" – didn’t she?']
TEXT = "".join(f"{line}\n" for line in LINES)
FRAME = pd.DataFrame({"id": range(len(LINES)), "user": "someone", "post": LINES})
PACKERS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}
WRAPPED = "\n\n".join(textwrap.fill(line, 50) for line in LINES)
SAME_TEXT = {
    "bom.txt": TEXT.encode("utf-8-sig"),
    "utf16.txt": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "utf16be.txt": ("\ufeff" + TEXT).encode("utf-16-be"),
    "windows.txt": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "mac.txt": TEXT.replace("\n", "\r").encode(),
    "decomposed.txt": unicodedata.normalize("NFD", TEXT).encode(),
    "no-break.txt": TEXT.replace(" ", "\xa0").encode(),
    "gaps.txt": TEXT.replace("\n", " \n\n").strip().encode(),
    "reversed.txt": "\n".join(reversed(LINES)).encode(),
    "book.txt": WRAPPED.encode(),
    **{f"text.txt.{suffix}": pack(TEXT.encode()) for suffix, pack in PACKERS.items()},
    "comma.csv": FRAME.to_csv(index=False).encode(),
    "index.csv": FRAME.rename(columns={"post": "Text"}).to_csv().encode("utf-16"),
    "semicolon.csv": ("sep=;\n" + FRAME.to_csv(index=False, sep=";")).encode("cp1252"),
    "title.csv": ("My posts,,\nSaved today\n\n" + FRAME.to_csv(index=False) + ",,\n").encode(),
    "headless.csv": FRAME.to_csv(index=False, header=False).encode(),
    "one-column.csv": ("text\n" + TEXT).encode(),
    "breaks.csv": FRAME.assign(post=FRAME.post.str.replace(" the ", "\nthe ")).to_csv().encode(),
    "tabs.tsv": FRAME.to_csv(index=False, sep="\t").encode(),
    "unquoted.tsv": "".join(f"{n}\t{line}\n" for n, line in enumerate(LINES)).encode(),
    "packed.csv.gz": gzip.compress(FRAME.to_csv(index=False).encode()),
    "posts.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "array.json": FRAME.to_json(orient="records", indent=2).encode(),
    "nested.jsonl": "\n\n".join(json.dumps({"a": {"b": line}, "n": 1}) for line in LINES).encode(),
    "posts.parquet": FRAME.to_parquet(),
}


def save(path, content):
    path.write_bytes(content)
    return path


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def read(path, **options):
    return [
        d for batch in Reader([path], ReadOptions(**options)).batches() for d in batch.documents
    ]


@pytest.mark.parametrize("name", SAME_TEXT)
def test_one_text_gives_one_model(name, build, tmp_path):
    as_saved = build(save(tmp_path / name, SAME_TEXT[name]), "--test-share", "0.4")
    assert checksums(as_saved) == checksums(build(LINES, "--test-share", "0.4"))


def test_standard_input_and_zip(build, tmp_path):
    clean = checksums(build(LINES))
    assert checksums(build("-", stdin=gzip.compress(TEXT.encode()))) == clean
    assert checksums(build("-", "--column", "post", stdin=SAME_TEXT["comma.csv"])) == clean
    members = {"a/text.txt": TEXT, "__MACOSX/a/._text.txt": "junk words", "a/.notes": "more junk"}
    assert checksums(build(archive(tmp_path / "a.zip", members))) == clean


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_characters_and_line_ends_cut_by_a_block(encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 257)
    lines = ["plain words first"] * 40 + LINES
    assert (
        read(save(tmp_path / "a.txt", "\r\n".join(lines).encode(encoding)), layout="lines") == lines
    )


def test_the_summary_says_what_was_read_and_skipped(tmp_path):
    folder = write_lines(tmp_path / "raw" / "README.md", ["Put your corpus here."]).parent
    for name in ("book.txt", "windows.txt", "comma.csv"):
        save(folder / name, SAME_TEXT[name])
    save(folder / "photo.png", b"\x89PNG\r\n")
    write_lines(folder / ".git" / "config", ["hidden words"])
    run("build", folder, "--out", folder / "old", "--tables-only")
    summary = run("build", folder, "--out", tmp_path / "m", "--tables-only").stdout
    for line in (
        "Read book.txt: 61 documents, by paragraphs, UTF-8",
        "Read windows.txt: 61 documents, by lines, Windows-1252",
        "Read comma.csv: 61 documents, by column 'post', UTF-8",
        "Skipped README.md: a README",
        "Skipped old: a model",
        "Skipped .git: hidden",
        "Skipped photo.png: not plain text",
    ):
        assert line in summary


def test_layout_can_be_overridden(tmp_path):
    book = save(tmp_path / "book.txt", SAME_TEXT["book.txt"])
    assert read(book, layout="lines") == list(filter(None, WRAPPED.split("\n")))


def test_nul_and_ctrl_z_end_nothing(build):
    assert "later" in set(table(build(["a\0b", "c\x1ad", "later"]), "vocabulary")["word"])


def test_languages_are_never_blended_silently(build, tmp_path):
    members = {f"final/{tag}/{tag}.blogs.txt": f"hello {tag[:2]}" for tag in ("de_DE", "en_US")}
    both = archive(tmp_path / "Coursera-SwiftKey.zip", members)
    for include in ([], ["--include", "blogs"]):
        assert "de_DE, en_US. Choose with --include" in refusal(
            "build", both, "--out", tmp_path, *include
        )
    assert set(table(build(both, "--include", "en_US"), "vocabulary")["word"][3:]) == {
        "hello",
        "en",
    }


def test_other_encodings_are_named(tmp_path):
    line = "Это обычный русский текст."
    assert read(save(tmp_path / "a.txt", line.encode("cp1251")), encoding="cp1251") == [line]


BAD = {
    "empty.txt": (b"", "is empty"),
    "blank.csv": (b" \n\n", "is empty"),
    "paper.pdf": (b"%PDF-1.7\n", "not plain text"),
    "renamed.txt": (b"%PDF-1.7\n1 0 obj", "not plain text"),
    "program": (bytes(range(256)) * 9, "not text"),
    **{f"cut.{s}": (pack(TEXT.encode())[:-30], "cut off") for s, pack in PACKERS.items()},
    "cut.zip": (b"PK\x03\x04abc", "cut off"),
    "cut.parquet": (SAME_TEXT["posts.parquet"][:-30], "cut off"),
    "damaged.txt": ("café\nfine\nbad ".encode() + b"\xff\n", "line 3: these bytes are not UTF-8"),
    "russian.txt": ("ok\nЭто русский текст".encode("cp1251"), "line 2: these bytes are not"),
    "no-bom.txt": (TEXT.encode("utf-16-le"), "--encoding utf-16-le"),
    "two.csv": (b"ask,say\nhow are you,I am very well\n", "--column. It has: 'ask', 'say'"),
    "no-prose.csv": (b"id,user\n1,anna\n2,boris\n", "--column. It has: 'id', 'user'"),
    "czech.txt": ("Naše žena už šla.".encode("iso-8859-2"), "--encoding"),
    "quote.csv": (b'id,text\n1,all is well\n2,"never closed\n3,lost\n', "line 3: a quotation mark"),
    "ragged.csv": (b"id,text\n1,all is well\n2,well, nearly\n", "line 3: 3 cells"),
    "broken.jsonl": (b'{"text": "a b"}\n{"text": \n', "line 2: not valid JSON"),
    "chinese.txt": ("今天天气很好，我们去公园散步吧。\n".encode() * 9, "must be segmented"),
    "thai.txt": ("วันนี้อากาศดีมากเราไปเดินเล่นกัน\n".encode(), "must be segmented"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_is_named_and_the_old_model_stays(name, build, tmp_path):
    model = build(LINES)
    before = checksums(model)
    message = refusal("build", save(tmp_path / name, BAD[name][0]), "--out", model, "--force")
    assert name in message
    assert BAD[name][1] in message
    assert checksums(model) == before


def test_missing_and_textless_paths(tmp_path):
    (tmp_path / "nothing").mkdir()
    assert "no text to read in" in refusal("build", tmp_path / "nothing", "--out", tmp_path / "m")
    assert "gone.txt does not exist" in refusal(
        "build", tmp_path / "gone.txt", "--out", tmp_path / "m"
    )


def test_limits(tmp_path, monkeypatch):
    bomb = archive(tmp_path / "bomb.zip", {"a.txt": b"a" * 101 * 10**6})
    assert "bomb.zip/a.txt is too large" in refusal("build", bomb, "--out", tmp_path / "m")
    monkeypatch.setattr(decoding, "LONGEST_LINE", 1000)
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 500)
    long = write_lines(tmp_path / "long.txt", ["short", "word " * 500])
    assert "long.txt, line 2: the line is longer" in refusal("build", long, "--out", tmp_path / "m")


def test_one_long_line_is_cut_at_sentence_ends_and_feeds_both_sides(tmp_path):
    whole = " ".join(documents(2000))
    path = write_lines(tmp_path / "line.txt", [whole])
    pieces = read(path)
    assert " ".join(pieces) == whole
    assert all(piece[-1] in ".!" for piece in pieces)
    figures = run_json("build", path, "--out", tmp_path / "m", "--tables-only")["corpus"]
    assert 0.45 < figures["training_documents"] / figures["documents"] < 0.75


def test_places_are_fixed_for_all_time():
    # Every saved model's test split depends on these.
    assert split.places(["Hello, world!", "Grüße"]).round(6).tolist() == [0.723364, 0.688433]


@given(st.text("abcé ß,’'", min_size=1))
def test_a_place_ignores_how_text_was_typed(text):
    retyped = unicodedata.normalize("NFD", text.upper()).replace(" ", "\xa0 ").replace("’", "'")
    assert len(set(split.places([text, retyped]))) == 1
