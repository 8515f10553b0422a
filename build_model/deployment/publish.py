"""Upload a staged folder with rsconnect, and ask the published address for the page."""

import json
import logging
import os
import re
import shutil
import subprocess
import sys
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import HTTPCookieProcessor, build_opener

from build_model.deployment.accounts import Account
from nextword.errors import NextwordError

logger = logging.getLogger(__name__)

_RECORD = "rsconnect-python"  # where rsconnect notes which app a folder was deployed to
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_SECRET_VARIABLE = re.compile(r"(SHINYAPPS|RSCLOUD|CONNECT)_\w*(TOKEN|SECRET|KEY)")


def rsconnect_command(folder: Path, account: Account, title: str, options: list[str]) -> list[str]:
    """No secret is in it. rsconnect's own check of the result does nothing on shinyapps.io."""
    program = [sys.executable, "-m", "rsconnect.main", "deploy", "shiny", str(folder)]
    return [*program, *account.arguments, "--title", title, "--no-verify", *options]


def publish(folder: Path, account: Account, title: str, options: list[str], records: Path) -> str:
    """Returns the app's address. `records` keeps each app's id, for a later deploy to update."""
    record = records / quote(f"{account.host} {account.name} {title.lower()}", safe=" ")
    record.mkdir(parents=True, exist_ok=True)
    if "--new" not in options:
        shutil.copytree(record, folder / _RECORD)
    try:
        _run(rsconnect_command(folder, account, title, options), "--name" in account.arguments)
    finally:
        # A failed build has made an app too, and the next try must go to that one.
        for written in (folder / _RECORD).glob("*.json"):
            shutil.copy(written, record)
    deployments = json.loads((record / f"{folder.name}.json").read_bytes())
    return list(deployments.values())[-1]["app_url"]


def _run(command: list[str], is_saved_account: bool) -> None:
    secrets = [
        value for name, value in os.environ.items() if value and _SECRET_VARIABLE.match(name)
    ]
    is_secret = re.compile("|".join(map(re.escape, secrets)) or "(?!)")
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    if is_saved_account:
        environment.pop("CONNECT_SERVER", None)  # a saved account has its own server
    reason = "rsconnect's own words are above."
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        for line in process.stdout or []:
            shown = is_secret.sub("[secret]", _COLOUR.sub("", line)).strip()
            if shown.startswith("Error: "):
                reason = shown.removeprefix("Error: ")
            elif shown:
                logger.info("  %s", shown)
    if process.returncode:
        raise NextwordError(f"The deploy failed: {reason}")


def describe_page(address: str) -> str:
    """What the address answers with. An error from the app itself is raised."""
    try:
        with build_opener(HTTPCookieProcessor).open(address, timeout=90) as response:
            is_ours = b"<title>nextword</title>" in response.read(1 << 20)
            what = "the nextword page" if is_ours else "another page, such as a login or a wait"
            return f"It answered {response.status} with {what}."
    except HTTPError as error:
        if error.code >= 500:
            raise NextwordError(
                f"The app was published, but {address} answered {error.code} {error.reason}. "
                "The host's log for the app will say why."
            ) from error
        return f"It answered {error.code} {error.reason}, not the page."
    except (OSError, HTTPException, ValueError) as error:
        return f"It could not be reached from here: {getattr(error, 'reason', error)}."
