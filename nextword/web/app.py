"""The Shiny app. The browser sends the text around the caret, and gets suggestions back."""

from pathlib import Path
from string import Template
from typing import Any

from shiny import App, Inputs, Outputs, Session, reactive, ui

from nextword.context import LONGEST_TEXT
from nextword.predictor import Predictor
from nextword.tokenizer import LONGEST_WORD
from nextword.web.frames import ANSWER, filter_frames
from nextword.web.game import LONGEST_PASSAGE
from nextword.web.model_tab import model_tab
from nextword.web.play_tab import PlayTab
from nextword.web.replies import reply

LONGEST_SAMPLE = 200_000  # characters of a visitor's own writing
_FOLDER = Path(__file__).parent


def create_app(model: Path) -> App:
    """Load the model once, for all visitors."""
    shared = Predictor.load(model)
    shared.complete("a")  # builds the search for completions before the first visitor waits for it

    def server(input: Inputs, _output: Outputs, session: Session) -> None:
        predictor, play_tab = shared, PlayTab(shared)
        session.set_message_handler("uploadInit", None)  # Shiny would let anyone write to disk

        @reactive.effect(priority=1)
        def listen() -> None:
            nonlocal predictor
            sample = input.sample()
            is_usable = isinstance(sample, str) and sample.strip()
            predictor = shared.adapted_to(sample[:LONGEST_SAMPLE]) if is_usable else shared

        async def answer(query: Any) -> None:
            match query:
                case {"number": int(number), "before": str(before), "after": str(after)}:
                    message = reply(predictor, before, after, explain=query.get("why") is True)
                    await session.send_custom_message("suggestions", message | {"number": number})

        session.http_conn.scope[ANSWER] = answer  # type: ignore[attr-defined]

        @reactive.effect
        async def answer_with_other_input() -> None:
            await answer(input.query())

        @reactive.effect
        async def play() -> None:
            if view := play_tab.move(input.move()):
                await session.send_custom_message("game", view)

    page = Template((_FOLDER / "index.html").read_text("utf-8")).substitute(
        model_tab=model_tab(shared.model.folder),
        longest_text=LONGEST_TEXT,
        longest_passage=LONGEST_PASSAGE,
        longest_word=LONGEST_WORD,
        longest_sample=LONGEST_SAMPLE,
    )
    app = App(ui.page_html(page), server, static_assets={"/static": _FOLDER / "static"})
    app.starlette_app.add_middleware(filter_frames)
    return app
