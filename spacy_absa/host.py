"""Loading the pipeline whose parse the components reuse."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from .errors import AbsaError

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_HOST = "en_core_web_sm"
PARSER = ("tok2vec", "transformer", "parser")


def load_host(name: str = DEFAULT_HOST, keep: Collection[str] = PARSER) -> "Language":
    """An installed pipeline, a folder or "blank:LANG", with only the components in `keep`."""
    # Imported late, as `--help` and `report` need the names above but not spaCy.
    import spacy

    if name.startswith("blank:"):
        try:
            return spacy.load(name)
        except ImportError as error:
            raise AbsaError(f"Cannot make the pipeline {name!r}. {error}") from error
    path = spacy.util.get_package_path(name) if spacy.util.is_package(name) else name
    if not Path(path).exists():
        raise AbsaError(
            f"The pipeline {name!r} is not installed. Get it with: python -m spacy download {name}"
        )
    with loading(name):
        components = spacy.util.get_model_meta(path).get("components", [])
        return spacy.load(name, exclude=[part for part in components if part not in keep])


@contextmanager
def loading(name: str | Path) -> Iterator[None]:
    """Name the pipeline in a failure: a damaged file can raise almost anything inside spaCy."""
    try:
        yield
    except (AbsaError, MemoryError):
        raise
    except Exception as error:
        raise AbsaError(
            f"Cannot open the pipeline {name}. If it is damaged, restore it from a complete copy. "
            f"spaCy says: {str(error).strip() or type(error).__name__}"
        ) from error
