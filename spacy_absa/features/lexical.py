"""Token attributes as spaCy's string ids, which a head compares with lists in its settings."""

from collections.abc import Iterable

import numpy as np
from spacy.strings import get_string_id

from ..errors import AbsaError
from .batch import Batch, feature, pad


def string_ids(strings: Iterable[str]) -> np.ndarray:
    """Signed, because torch and ONNX Runtime cannot compare unsigned 64-bit numbers."""
    return np.array([get_string_id(text) for text in strings], dtype=np.uint64).view(np.int64)


def _column(batch: Batch, attribute: str) -> np.ndarray:
    docs = {id(window.reading): window.reading.doc for window in batch.windows}
    columns = {key: doc.to_array(attribute).view(np.int64) for key, doc in docs.items()}
    return pad([columns[id(w.reading)][w.start : w.end] for w in batch.windows])


@feature
def lower_words(batch: Batch) -> np.ndarray:
    """[W, T] each token in lower case."""
    return _column(batch, "LOWER")


@feature
def relations(batch: Batch) -> np.ndarray:
    """[W, T] each token's dependency label; 0 without a parse."""
    return _column(batch, "DEP")


@feature
def parts_of_speech(batch: Batch) -> np.ndarray:
    """[W, T] each token's universal part of speech."""
    column = _column(batch, "POS")
    if not column.any(axis=1).all():
        raise AbsaError(
            "This model reads parts of speech, and a Doc has none. Add the component to a "
            "pipeline that sets token.pos, such as the whole of en_core_web_sm."
        )
    return column
