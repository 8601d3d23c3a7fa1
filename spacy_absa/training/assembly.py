"""From trained components to a pipeline that reads raw text, and that can be packaged."""

import warnings

from spacy.language import Language
from spacy.ty import ListenedToComponent

from ..components.base import absa_pipes
from ..errors import AbsaError
from ..host import load_host

ABSA_FACTORIES = {"absa_polarity", "absa_aspects"}
_TRAIN_EXTRA = "spacy-absa[train]"


def has_parser(nlp: Language) -> bool:
    return "parser" in nlp.pipe_factories.values()


def assemble(trained: Language, host: str | None) -> Language:
    """The host's parser followed by the trained components, exported for ONNX Runtime.

    A pipeline that has a parser of its own gets no host.
    """
    if not absa_pipes(trained):
        raise AbsaError("The pipeline has neither absa_polarity nor absa_aspects.")
    exported = [pipe.export() for pipe in absa_pipes(trained)]
    nlp = trained if host is None or has_parser(trained) else _behind_parser(trained, host)
    if not all(exported) or "transformer" in nlp.pipe_factories.values():
        nlp.meta["requirements"] = sorted({*nlp.meta.get("requirements", ()), _TRAIN_EXTRA})
    return nlp


def _behind_parser(trained: Language, host: str) -> Language:
    nlp = load_host(host)
    if trained.lang not in (nlp.lang, "xx"):
        raise AbsaError(f"The model's language is {trained.lang!r}, but {host} is {nlp.lang!r}.")
    if any(isinstance(pipe, ListenedToComponent) for _, pipe in trained.pipeline):
        _absorb_encoders(nlp)
    if len(trained.vocab.vectors):
        if len(nlp.vocab.vectors) and nlp.vocab.vectors != trained.vocab.vectors:
            raise AbsaError(f"{host} has other word vectors than the model. Choose another host.")
        nlp.vocab.vectors = trained.vocab.vectors
    with warnings.catch_warnings():
        # That the host has word vectors is nothing to a model that was trained without any.
        warnings.filterwarnings("ignore", r"\[W113\]")
        for name in trained.pipe_names:
            nlp.add_pipe(name, source=trained)
    # Under the host's name, a package of this pipeline would replace the host when installed.
    credits = {key: own for key, own in nlp.meta.items() if key in ("sources", "requirements")}
    nlp.meta = {
        **credits,
        "name": "absa",
        "description": f"Aspect-based sentiment analysis, on the tokens and parse of {host}.",
        "performance": trained.meta.get("performance", {}),
    }
    return nlp


def _absorb_encoders(host: Language) -> None:
    """Move the host's encoder into its parser, out of the way of the trained encoder."""
    for name, pipe in host.pipeline:
        if isinstance(pipe, ListenedToComponent):
            # The copy must not refer to settings in the section that is about to go.
            host.get_pipe_config(name).update(host.config.interpolate()["components"][name])
            for listener in list(pipe.listening_components):
                host.replace_listeners(name, listener, ["model.tok2vec"])
            host.remove_pipe(name)
