"""The factories behind `nlp.add_pipe`. spaCy imports this for every pipeline, so keep it light."""

from spacy.language import Language
from thinc.api import Model

from .aspects import AspectsPipe
from .polarity import PolarityPipe
from .records import register_extensions

_SHARED_DEFAULTS = {
    "model": {"@architectures": "spacy_absa.Pretrained.v1"},
    "scope": None,
    "threads": 1,
}

# Docs read from a DocBin have their extensions even if no component was added.
register_extensions(force=False)


@Language.factory(
    "absa_polarity",
    default_config={**_SHARED_DEFAULTS, "targets": None, "min_score": 0.0},
    assigns=["doc.spans", "doc._.aspects"],
    default_score_weights={
        "absa_f": 0.5,
        "absa_acc": 0.5,
        "absa_macro_f": 0.0,
        "absa_span_f": 0.0,
    },
)
def make_polarity(
    nlp: Language,
    name: str,
    model: Model,
    scope: str | None,
    targets: str | None,
    min_score: float,
    threads: int,
) -> PolarityPipe:
    return PolarityPipe(
        nlp.vocab, model, name, scope=scope, targets=targets, min_score=min_score, threads=threads
    )


@Language.factory(
    "absa_aspects",
    default_config=_SHARED_DEFAULTS,
    assigns=["doc.spans", "doc._.aspects"],
    default_score_weights={"absa_terms_f": 1.0, "absa_opinion_terms_f": 0.0},
)
def make_aspects(
    nlp: Language, name: str, model: Model, scope: str | None, threads: int
) -> AspectsPipe:
    return AspectsPipe(nlp.vocab, model, name, scope=scope, threads=threads)
