"""The saved form of a model: a zip archive that describes itself. Nothing in it is a pickle."""

import io
import json
import zipfile
from dataclasses import asdict, dataclass, field
from typing import Any

from ..errors import AbsaError

FORMAT_VERSION = 1

SPEC = "model.json"
TOKENIZER = "tokenizer.json"
WORDS = "words.json"
WEIGHTS = "weights.safetensors"
ENCODER_GRAPH = "encoder.onnx"
TAG_GRAPH = "tag.onnx"
JUDGE_GRAPH = "judge.onnx"
GRAPHS = (ENCODER_GRAPH, TAG_GRAPH, JUDGE_GRAPH)
# Stands in for WEIGHTS in a compact archive: where in the graphs each parameter is.
WEIGHT_PLACES = "weight_places.json"


@dataclass
class Spec:
    """How to rebuild the network, and all that inference must know of it without torch."""

    encoder: dict[str, Any]
    head: dict[str, Any]
    frozen_encoder: bool
    context: int
    labels: list[str]
    scopes: list[str]
    opinions: bool
    # Copied from the head.
    views: list[str] = field(default_factory=list)
    tag_layers: list[str] = field(default_factory=list)
    decoder: str = "bio"
    judges: bool = True
    links_opinions: bool = False
    needs_parse: bool = False


def pack(spec: Spec, files: dict[str, bytes]) -> bytes:
    description = json.dumps({"format": FORMAT_VERSION, **asdict(spec)}, indent=1).encode()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in {SPEC: description, **files}.items():
            # ZipInfo's fixed date makes equal models equal bytes.
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def unpack(data: bytes) -> tuple[Spec, dict[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        description = json.loads(files.pop(SPEC))
    except (zipfile.BadZipFile, KeyError, ValueError, NotImplementedError) as error:
        raise damaged(error) from error
    version = description.pop("format")
    if version > FORMAT_VERSION:
        raise AbsaError(
            f"This model is saved in format {version}, and this spacy-absa reads up to "
            f"{FORMAT_VERSION}. Upgrade spacy-absa."
        )
    return Spec(**description), files


def damaged(cause: Exception) -> AbsaError:
    return AbsaError(f"The saved model is damaged ({cause}). Restore it from a complete copy.")
