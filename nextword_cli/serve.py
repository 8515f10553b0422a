"""`nextword serve`."""

import socket
from pathlib import Path

import click

from nextword import NextwordError
from nextword_cli.options import choose_model, model_option


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@click.option("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in.")
@model_option
def serve(port: int, host: str, model: Path | None) -> None:
    """Serve the web page."""
    import uvicorn

    from nextword.web.app import create_app
    from nextword.web.frames import LARGEST_MESSAGE

    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise NextwordError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(choose_model(model))
        click.echo(f"Open http://{host}:{listener.getsockname()[1]}/ (Ctrl-C stops it).", err=True)
        config = uvicorn.Config(
            app, log_level="warning", ws_max_size=LARGEST_MESSAGE, ws_per_message_deflate=False
        )
        uvicorn.Server(config).run([listener])
