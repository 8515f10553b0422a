"""What `shiny run` and the hosts start: the page, with the model that is beside this file."""

from pathlib import Path

from nextword.web.app import create_app

app = create_app(Path(__file__).parent / "model")
