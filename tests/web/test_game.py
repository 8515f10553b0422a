import math

import pytest
from playwright.sync_api import expect

from nextword import Predictor
from nextword.web.game import Game

PASSAGE = "I live in New York, <b>mostly</b>."


@pytest.fixture(scope="module")
def predictor(pruned_model):
    return Predictor.load(pruned_model)


def test_both_players_see_the_same_bounded_history(predictor):
    game = Game(predictor, PASSAGE, by_letter=False, history=2)
    for guess in ("i", "LIVE", "at", "at", "on", "in", None):
        game.guess(guess)
    assert game.yours == [1, 1, 3, 6]
    assert game.visible() == ("… in New ", "")
    game.guess("york")
    assert game.models[-1] == 1 + [s.word for s in predictor.predict("… in New ")].index("York")


def test_the_model_guesses_letters_from_the_words_that_fit(predictor):
    game = Game(predictor, PASSAGE, by_letter=True, history=99)
    while not game.is_over:
        game.guess(None)
    assert "".join(answer for *_, answer in game.turns).startswith("i live in new york ")
    assert game.models[14:19] == [1] * 5


def test_entropy_bounds_worked_on_paper(predictor):
    game = Game(predictor, PASSAGE, by_letter=True, history=0)
    # q = (3/4, 1/4): below, 1·(1/2)·0 + 2·(1/4)·1; above, the entropy of q.
    assert game.entropy_bounds([1, 1, 1, 2]) == pytest.approx((0.5, 2 - 0.75 * math.log2(3)))


def test_playing_in_the_browser(page):
    page.get_by_role("tab", name="Play").click()
    page.fill("#own-passage", "too short")
    page.get_by_role("button", name="New game").click()
    expect(page.locator("#setup-problem")).to_contain_text("at least 5 words")
    page.fill("#own-passage", PASSAGE)
    page.get_by_role("button", name="New game").click()
    expect(page.locator("#guess")).to_be_focused()
    expect(page.locator("#own-passage")).to_have_value("")
    page.keyboard.type("we\nI\n")
    expect(page.locator("#game-status")).to_contain_text("You took 2 guesses")
    for _ in range(7):
        page.click("#give-up")
    expect(page.locator("#visible")).to_have_text(PASSAGE)
    expect(page.locator("#game-charts figure")).to_have_count(2)

    page.select_option("#unit", "letter")
    page.get_by_role("button", name="New game").click()
    expect(page.locator("#game-progress")).to_contain_text("0 of")
    page.keyboard.type("q")
    expect(page.locator("#game-status")).to_contain_text("Not “q”")
