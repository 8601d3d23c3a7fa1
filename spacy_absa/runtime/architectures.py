"""The builders that configs name. pyproject.toml registers them; none imports torch."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc
from thinc.api import Model

from ..errors import AbsaError
from .model import FROZEN_EMBEDDINGS, wrap
from .shim import EncoderSource, NetworkShim, Plan

if TYPE_CHECKING:
    from ..nn.encoders import Encoder

BUNDLED = Path(__file__).parent.parent / "bundled" / "en.zip"


@dataclass
class EncoderChoice:
    make: EncoderSource
    frozen: bool = False
    layer: Model | None = None
    frozen_embeddings: bool = False


def pretrained(head_rate: float = 1.0, frozen_embeddings: bool = False) -> Model:
    """The bundled model. Its file is not opened if saved weights are loaded over it."""
    model = wrap(NetworkShim(BUNDLED, head_rate))
    model.attrs.update({"lang": "en", FROZEN_EMBEDDINGS: frozen_embeddings})
    return model


def network(encoder: Any, head: dict[str, Any], context: int = 64, head_rate: float = 1.0) -> Model:
    """A new network.

    head: the head's `name` and its settings.
    context: neighbouring sentences are read together while they fit in this many pieces.
    head_rate: the head's learning rate as a multiple of the optimizer's.
    """
    if not isinstance(encoder, EncoderChoice) or "name" not in head:
        raise AbsaError("A network needs one of the spacy_absa encoders, and a head with a name.")
    plan = Plan(encoder.make, encoder.frozen, dict(head), context)
    model = wrap(NetworkShim(plan, head_rate), encoder.layer)
    model.attrs[FROZEN_EMBEDDINGS] = encoder.frozen_embeddings
    return model


def transformer_encoder(
    name: str, frozen: bool = False, frozen_embeddings: bool = False
) -> EncoderChoice:
    """A Hugging Face model, by name or path.

    frozen_embeddings: leave its table of word pieces as it is, which is most of a small model.
    """
    return EncoderChoice(partial(_transformer, name), frozen, frozen_embeddings=frozen_embeddings)


def static_encoder(vectors: str, frozen: bool = True, n_frequent: int = 50_000) -> EncoderChoice:
    """Word vectors from a spaCy pipeline or a GloVe file: the frequent ones and those in use."""
    return EncoderChoice(partial(_static, vectors, n_frequent), frozen)


def tok2vec_encoder(tok2vec: Model) -> EncoderChoice:
    """Any spaCy layer from Docs to token vectors, a listener included."""
    return EncoderChoice(partial(_tok2vec, tok2vec), layer=tok2vec)


def _transformer(name: str, docs: Iterable[Doc]) -> tuple["Encoder", dict[str, bytes]]:
    from .sources import load_transformer

    return load_transformer(name)


def _static(source: str, n: int, docs: Iterable[Doc]) -> tuple["Encoder", dict[str, bytes]]:
    from .sources import load_word_vectors

    return load_word_vectors(source, docs, n)


def _tok2vec(layer: Model, docs: Iterable[Doc]) -> tuple["Encoder", dict[str, bytes]]:
    from ..nn.encoders import Tok2VecEncoder

    layer.initialize(X=list(islice(docs, 10)))
    # A transformer listener knows its width only as an inner node.
    widths = (node.get_dim("nO") for node in layer.walk() if node.has_dim("nO"))
    return Tok2VecEncoder(next(widths)), {}
