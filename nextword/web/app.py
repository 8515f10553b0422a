"""The Shiny app. The browser sends the text before the caret, and gets suggestions back."""

from pathlib import Path

from shiny import App, Inputs, Outputs, Session, reactive

from nextword import Predictor

LARGEST_MESSAGE = 1 << 20  # bytes
_FOLDER = Path(__file__).parent


def create_app(model: Path) -> App:
    """Load the model once, for all visitors."""
    predictor = Predictor.load(model)

    def server(input: Inputs, _output: Outputs, session: Session) -> None:
        @reactive.effect
        async def answer() -> None:
            match input.query():
                case {"number": int(number), "text": str(text)}:
                    reply = {"number": number, "next": predictor.predict(text)}
                    await session.send_custom_message("suggestions", reply)

    return App(_FOLDER / "index.html", server, static_assets={"/static": _FOLDER / "static"})
