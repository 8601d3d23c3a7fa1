"""The folder that a trained pipeline goes to. What it held stays until the new one is whole."""

import shutil
from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import AbsaError
from ..host import loading

_META = "meta.json"
_UNFINISHED = "unfinished"


def work_folder(output: Path) -> Path:
    return output / _UNFINISHED


def check_output_folder(output: Path, *, overwrite: bool) -> None:
    if output.exists() and not output.is_dir():
        raise AbsaError(f"{output} is a file. A pipeline needs a folder.")
    if (output / _META).exists() and (output / "config.cfg").exists():
        if not overwrite:
            raise AbsaError(
                f"{output} holds a finished model. Choose another, or train with --overwrite."
            )
    elif output.exists() and not work_folder(output).exists() and any(output.iterdir()):
        raise AbsaError(f"{output} holds other files than a model. Choose a new or empty folder.")


def publish(nlp: Language, output: Path) -> None:
    """Replace the folder's pipeline, but no other file in it, and remove the work folder."""
    new = work_folder(output) / "pipeline"
    shutil.rmtree(new, ignore_errors=True)
    new.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(new)
    names = {path.name for path in new.iterdir()}
    old = (
        spacy.util.get_model_meta(output).get("components", []) if (output / _META).exists() else []
    )
    # spaCy cannot open a folder without its meta, so half of each pipeline is never taken for one.
    (output / _META).unlink(missing_ok=True)
    for path in list(output.iterdir()):
        if path.name in names or path.name in old:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    for name in sorted(names, key=lambda name: name == _META):
        (new / name).rename(output / name)
    shutil.rmtree(work_folder(output))


def load_pipeline(name: str | Path) -> Language:
    if not (Path(name, _META).exists() or spacy.util.is_package(str(name))):
        if work_folder(Path(name)).exists():
            raise AbsaError(f"The training of {name} has not finished. Run its command again.")
        raise AbsaError(f"{name} is neither a pipeline's folder nor an installed pipeline.")
    with loading(name):
        return spacy.load(name)
