"""What decides the result of an analysis, as plain data that can be sent to another process."""

import hashlib
import json
from dataclasses import asdict, dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from ..host import DEFAULT_HOST
from .topics import Topics

NO_PARSER = f"Running without a parser. Get one with: python -m spacy download {DEFAULT_HOST}"


@dataclass(frozen=True)
class Settings:
    """`model` is a pipeline's folder or package name; None is the bundled model."""

    model: str | None = None
    scope: str | None = None
    topics: Topics | None = None

    @property
    def lacks_parser(self) -> bool:
        return self.model is None and find_spec(DEFAULT_HOST) is None

    def fingerprint(self) -> str:
        """Changes with the settings and with the model's weights."""
        described = [asdict(self), self.lacks_parser, version("spacy-absa")]
        digest = hashlib.sha256(json.dumps(described).encode())
        folder = Path(self.model) if self.model else Path(__file__).parents[1] / "bundled"
        for path in sorted(folder.glob("*/model" if self.model else "*.zip")):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()
