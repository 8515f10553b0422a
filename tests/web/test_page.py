"""The page in real Chromium."""

import json
import shutil
import sys

import pytest
from playwright.sync_api import expect

from build_model.deployment.local_server import serving
from tests.helpers import documents, run, run_json, write_lines
from tests.web.conftest import UNDER_SUB_PATH, serve


def offered(page, row="next"):
    return page.locator(f"#{row} .choice:visible .word")


def has_text(page, text):
    expect(page.locator("#text")).to_have_value(text)


def put_caret(page, at):
    page.evaluate("at => document.getElementById('text').setSelectionRange(at, at)", at)


def record_frames(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    expect(offered(page)).to_have_count(5)
    return sent


def test_typing_shows_the_librarys_words(page, shipped):
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.type("I want to go to the")
    expect(offered(page)).to_have_text([s.word for s in shipped.predict("I want to go to the")])
    expect(offered(page, "finish").first).to_have_text("the")
    page.keyboard.type(" ")
    expect(offered(page, "finish")).to_have_count(0)
    expect(offered(page)).to_have_count(5)


def test_little_of_a_novel_is_sent(page):
    sent = record_frames(page)
    page.fill("#text", "It was a long night. " * 20_000)
    page.keyboard.type("I live in New")
    expect(offered(page).first).to_have_text("York")
    assert max(map(len, sent)) < 5000


def test_keys_are_sent_at_once_until_the_server_falls_behind(page):
    sent = record_frames(page)
    # No answer can arrive while one script types the whole phrase.
    page.evaluate("""() => {
        for (const key of "I live in New") document.execCommand("insertText", false, key);
    }""")
    expect(offered(page).first).to_have_text("York")
    queries = [json.loads(frame)["data"]["query"] for frame in sent if '"query"' in frame]
    assert [q["before"] for q in queries if q["before"]] == ["I", "I ", "I l", "I live in New"]


def test_tab_takes_the_ghost_and_undo_takes_it_back(page):
    page.keyboard.type("See you tomor")
    expect(page.locator("#ghost")).to_have_text("row")
    page.keyboard.press("Tab")
    has_text(page, "See you tomorrow ")
    expect(page.locator("#saved")).to_have_text("3")
    page.keyboard.press("Control+z")
    has_text(page, "See you tomor")


def test_a_tab_that_outruns_the_answer_still_gets_the_right_word(page):
    page.evaluate("""() => {
        document.execCommand("insertText", false, "I live in New");
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Tab"}));
    }""")
    has_text(page, "I live in New York ")


def test_clicks_shortcuts_and_punctuation(page):
    page.keyboard.type("I live in New")
    page.locator("#next .choice", has_text="York").click()
    has_text(page, "I live in New York ")
    page.keyboard.type(", see you tomorow")
    page.keyboard.press("Alt+6")
    has_text(page, "I live in New York, see you tomorrow ")
    page.keyboard.type("... Bye")
    has_text(page, "I live in New York, see you tomorrow... Bye")


def test_suggestions_follow_the_caret(page):
    page.keyboard.type("😀 I live in New, you know")
    put_caret(page, len("__ I live in New"))
    expect(offered(page).first).to_have_text("York")
    page.keyboard.press("Alt+1")
    has_text(page, "😀 I live in New York, you know")


def test_a_tap_on_a_phone_during_composition(visit, address):
    page = visit(address, viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    page.keyboard.type("See you ")
    keyboard = page.context.new_cdp_session(page)
    keyboard.send(
        "Input.imeSetComposition", {"text": "tomor", "selectionStart": 5, "selectionEnd": 5}
    )
    expect(offered(page, "finish").first).to_have_text("tomorrow")
    has_text(page, "See you tomor")
    offered(page, "finish").first.tap()
    has_text(page, "See you tomorrow ")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_escape_frees_tab(page):
    page.keyboard.type("Hello ")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("group", name="Next word").get_by_role("button").first).to_be_focused()
    expect(page.locator("#spoken")).to_contain_text("Next:")
    has_text(page, "Hello ")


def test_examples_spare_the_draft_and_copy_copies(page):
    page.context.grant_permissions(["clipboard-read"])
    page.keyboard.type("My draft")
    for example in ("Thanks for the", "I live in New"):
        page.get_by_role("button", name=example).click()
    page.click("#copy")
    assert page.evaluate("navigator.clipboard.readText()") == "My draft\nI live in New"


def test_markup_stays_text(page):
    page.click("#why summary")
    page.fill("#text", "<img src=x onerror=alert(1)>\n<img src=x onerror=alert(1)> I live in New")
    expect(page.locator("#reasons")).to_contain_text("York")
    expect(page.locator("#reasons")).to_contain_text("skip-grams")
    expect(page.locator("img")).to_have_count(0)


def test_sound_like_me_is_private_kept_and_forgettable(page, visit, address):
    page.click("#voice summary")
    page.fill("#sample", "My cat Blorp sleeps all day. " * 8)
    page.click("#learn")
    page.fill("#text", "I fed my cat")
    expect(offered(page).first).to_have_text("Blorp")
    stranger = visit(address)
    stranger.fill("#text", "I fed my cat")
    expect(offered(stranger, "finish").first).to_have_text("cat")
    expect(stranger.locator("#next")).not_to_contain_text("Blorp")
    page.reload()
    expect(offered(page).first).to_have_text("Blorp")
    page.click("#voice summary")
    page.click("#forget")
    expect(offered(page).first).not_to_have_text("Blorp")
    assert page.evaluate("localStorage.length") == 0


def test_a_lost_connection_is_said_and_nothing_typed_is_logged(visit, pruned_model):
    with serve("--model", pruned_model) as (address, server):
        page = visit(address)
        page.keyboard.type("secret thanks for the")
        expect(offered(page).first).to_have_text("help")
        server.terminate()
        assert "secret" not in server.stdout.read()
        expect(page.get_by_role("alert")).to_contain_text("connection was lost")
    page.keyboard.type(" rest")
    with serve("--model", pruned_model, "--port", address.split(":")[2].strip("/")):
        page.click("#reconnect")
        expect(offered(page).first).to_be_enabled()
        has_text(page, "secret thanks for the rest")


def test_the_model_tab_reads_the_folder(visit, tmp_path):
    text = write_lines(tmp_path / "a&amp;b.txt", documents(100))
    run("build", text, "--out", tmp_path / "m")
    shutil.copytree(tmp_path / "m", tmp_path / "unmeasured")
    figures = run_json("evaluate", text, "--model", tmp_path / "m", "--save")
    for model, expected in (("m", f"{figures['top5']:.1%}"), ("unmeasured", "not been evaluated")):
        with serve("--model", tmp_path / model) as (address, _):
            page = visit(address)
            page.get_by_role("tab", name="Model").click()
            expect(page.get_by_role("tabpanel")).to_contain_text(expected)
            expect(page.get_by_role("tabpanel")).to_contain_text("a&amp;b.txt")


def test_app_py_works_under_a_sub_path_and_asks_no_other_host(visit):
    with serving(sys.executable, "-c", UNDER_SUB_PATH) as (address, _):
        page, responses = visit(f"{address}apps/mine/"), []
        page.on("response", lambda response: responses.append(response))
        page.reload()
        page.keyboard.type("I live in New")
        expect(offered(page).first).to_have_text("York")
        assert all(r.url.startswith(f"{address}apps/mine/") and r.status < 400 for r in responses)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_contrast_meets_wcag_aa(visit, address, scheme):
    page = visit(address, color_scheme=scheme)

    def luminance(name):
        digits = page.evaluate(f"getComputedStyle(document.body).getPropertyValue('--{name}')")[1:]
        channels = bytes.fromhex(digits if len(digits) == 6 else "".join(2 * d for d in digits))
        linear = [c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    pairs = [
        (ink, paper) for ink in ("ink", "quiet") for paper in ("page", "card", "tint", "warning")
    ]
    for pair in [*pairs, ("ghost", "card"), ("on-accent", "accent"), ("accent", "page")]:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair
