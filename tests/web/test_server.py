import json
from contextlib import contextmanager, suppress

import pytest
from websockets import ConnectionClosed
from websockets.sync.client import connect

from nextword.web.editing import completion_edit, next_word_edit
from tests.helpers import refusal


def update(**data):
    return json.dumps({"method": "update", "data": data})


@contextmanager
def visitor(address):
    with connect(address.replace("http", "ws") + "websocket/", proxy=None) as socket:
        socket.send('{"method":"init","data":{}}')
        assert "config" in socket.recv(10)
        yield socket


def ask(socket, text):
    socket.send(update(query={"number": 1, "before": text, "after": ""}))
    return json.loads(socket.recv(10))["custom"]["suggestions"]["next"][0]["word"]


@pytest.mark.parametrize(
    "message",
    [
        "not json",
        "[]",
        update(query=None),
        update(query={"number": "x", "before": 1}),
        update(query={"number": 1, "before": "\ud83d", "after": "\ude00"}),
        update(sample={"a": 1}),
        update(sample="\ud83d ok"),
        update(query={"number": 1, "before": "a" * 900_000, "after": "b" * 1000}),
        update(sample="a " * 10**6),
    ],
    ids=range(9),
)
def test_a_bad_message_harms_no_one_else(address, message):
    with visitor(address) as polite, visitor(address) as careless:
        with suppress(ConnectionClosed):
            careless.send(message)
        # The first frame that comes is the answer: no frame was sent for anyone else's message.
        assert ask(polite, "I live in New") == "York"


def test_visitors_cannot_upload_files(address):
    with visitor(address) as socket:
        files = [{"name": "a.txt", "size": 1, "type": "text/plain"}]
        socket.send(json.dumps({"method": "uploadInit", "tag": 1, "args": [files]}))
        assert "Unknown method" in socket.recv(10)


def test_a_port_in_use_is_named(address):
    assert "another --port" in refusal("serve", "--port", address.split(":")[2].strip("/"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("|", "X |"),
        ("go to|", "go to X |"),
        ("go to |", "go to X |"),
        ("Done.|", "Done. X |"),
        ("a\n|", "a\nX |"),
        ("see (|)", "see (X|)"),
        ('he said "|', 'he said "X |'),
        ('"no,"|', '"no," X |'),
        ("well-|", "well-X |"),
        ("go| home", "go X |home"),
        ("go |home", "go X |home"),
        ("go|, then", "go X|, then"),
    ],
)
def test_spacing_of_a_next_word(text, expected):
    before, after = text.split("|")
    edit = next_word_edit("X", before, "", after)
    assert before + edit["insert"] + "|" + after.removeprefix(edit["after"]) == expected


def test_a_completion_replaces_the_whole_word_around_the_caret():
    edit = completion_edit("hello", "he", "lo", "lo there")
    assert edit == {"before": "he", "after": "lo ", "insert": "hello "}
