"""Fetch a table by URL, once, and check it."""

import hashlib
import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

from clusterline.errors import InputError


def fetch(url: str, sha256: str) -> Path:
    """The file's place in the folder that CLUSTERLINE_DATA names, or else in the user's cache."""
    import pooch  # slow to import, and most tables are local

    folder = Path(os.environ.get("CLUSTERLINE_DATA") or pooch.os_cache("clusterline"))
    name = Path(unquote(urlsplit(url).path)).name or "table.csv"
    if (folder / name).exists():
        with (folder / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == sha256:
                return folder / name
        folder /= sha256[:16]  # another file has that name, and pooch would overwrite it
    try:
        return Path(pooch.retrieve(url, f"sha256:{sha256}", name, folder, downloader=pooch.HTTPDownloader(timeout=30)))
    except ValueError as error:
        raise InputError(f"{url} does not have the sha256 that the config gives, so it was not used.") from error
    except OSError as error:
        cause = getattr(getattr(error, "response", None), "status_code", None) or type(error).__name__
        raise InputError(
            f"could not download {url} ({cause}). Try again, or put a copy named {name} in a folder and set "
            "CLUSTERLINE_DATA to that folder."
        ) from error
