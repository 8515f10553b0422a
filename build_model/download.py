"""Fetch the capstone corpus."""

import shutil
import zipfile
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from urllib.request import urlopen

from tqdm import tqdm

from nextword.errors import NextwordError


def download(url: str, path: Path) -> None:
    """Save the zip archive at `url`. Only a whole one ever gets the name `path`."""
    if urlsplit(url).scheme not in ("http", "https"):
        raise NextwordError(f"{url} is not a web address: it must begin with https:// or http://.")
    path.parent.mkdir(parents=True, exist_ok=True)
    # A hidden folder, so that what a killed download leaves is never read as corpus text.
    with TemporaryDirectory(prefix=".download-", dir=path.parent) as staging:
        unfinished = Path(staging) / path.name
        try:
            with urlopen(url, timeout=60) as response, unfinished.open("wb") as file:
                size = response.length
                with tqdm.wrapattr(file, "write", total=size, desc=path.name) as counted:
                    shutil.copyfileobj(response, counted)
        except (OSError, HTTPException, ValueError) as error:
            reason = getattr(error, "reason", error)
            raise NextwordError(f"The download of {url} failed: {reason}.") from error
        if unfinished.stat().st_size < (size or 0) or not zipfile.is_zipfile(unfinished):
            raise NextwordError(f"What came from {url} is cut off or is not a zip archive.")
        unfinished.replace(path)
