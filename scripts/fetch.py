"""Get the assets of project.yml and verify them. weasel's own command exits 0 on a bad file."""

import hashlib
import os
import sys
from pathlib import Path
from urllib.request import urlopen

import srsly

DATA = Path("assets/data")
MIRROR_VARIABLE = "SPACY_ABSA_DATA"


def checksum(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def fetch(asset: dict[str, str], mirror: str | None) -> None:
    destination = Path(asset["dest"])
    if destination.exists() and checksum(destination.read_bytes()) == asset["checksum"]:
        return
    source = Path(mirror, destination.relative_to(DATA)).resolve().as_uri() if mirror else None
    source = source or asset.get("url")
    if source is None:
        sys.exit(f"{destination} has no public URL. Set {MIRROR_VARIABLE} to a folder that has it.")
    try:
        with urlopen(source, timeout=60) as response:
            content = response.read()
    except OSError as error:
        sys.exit(f"Cannot get {source}: {error}. {MIRROR_VARIABLE} can name a local mirror.")
    if checksum(content) != asset["checksum"]:
        sys.exit(f"{source} has checksum {checksum(content)}, not {asset['checksum']}.")
    destination.parent.mkdir(parents=True, exist_ok=True)
    destination.write_bytes(content)


def main(*folders: str) -> None:
    """Fetch the assets in the named folders of assets/data."""
    assets = srsly.read_yaml("project.yml")["assets"]
    for folder in folders:
        wanted = [asset for asset in assets if Path(asset["dest"]).is_relative_to(DATA / folder)]
        if not wanted:
            sys.exit(f"project.yml has no assets in {DATA / folder}.")
        for asset in wanted:
            fetch(asset, os.environ.get(MIRROR_VARIABLE))
        print(f"{folder}: {len(wanted)} files verified")


if __name__ == "__main__":
    main(*sys.argv[1:])
