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

from build_model.deployment.accounts import Account, shinyapps_app_id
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
    unfinished = record / "unfinished-app-id"
    if not any(option.startswith(("--new", "--app-id")) for option in options):
        shutil.copytree(record, folder / _RECORD)
        options = (
            [*options, f"--app-id={unfinished.read_text()}"] if unfinished.exists() else options
        )
    said, succeeded = _run(
        rsconnect_command(folder, account, title, options), bool(account.arguments)
    )
    for written in (folder / _RECORD).glob("*.json"):
        shutil.copy(written, record)
    if not succeeded:
        # A failed build leaves an app on shinyapps.io that rsconnect has no record of.
        was_made = account.host == "shinyapps" and any("Waiting for task" in line for line in said)
        if was_made and (app_id := shinyapps_app_id(account, title)):
            unfinished.write_text(app_id)
        reasons = [line.removeprefix("Error: ") for line in said if line.startswith("Error: ")]
        raise NextwordError(f"The deploy failed: {' '.join(reasons) or 'see above.'}")
    unfinished.unlink(missing_ok=True)
    deployments = json.loads((record / f"{folder.name}.json").read_bytes())
    return list(deployments.values())[-1]["app_url"]


def _run(command: list[str], has_own_server: bool) -> tuple[list[str], bool]:
    """What rsconnect said, which is also shown as it comes, and whether it succeeded."""
    secrets = [
        value for name, value in os.environ.items() if value and _SECRET_VARIABLE.match(name)
    ]
    is_secret = re.compile("|".join(map(re.escape, secrets)) or "(?!)")
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    if has_own_server:
        environment.pop("CONNECT_SERVER", None)
    said = []
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        for line in process.stdout or []:
            said.append(is_secret.sub("[secret]", _COLOUR.sub("", line)).strip())
            if said[-1] and not said[-1].startswith("Error: "):
                logger.info("  %s", said[-1])
    return said, process.returncode == 0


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
