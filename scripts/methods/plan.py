"""Which variants are trained on which data, most important first."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from .corpora import LEAKY

SEMEVAL = ("laptop14", "rest14")
WITH_TWITTER = (*SEMEVAL, "twitter")
ABLATION_SET = "rest14"
SEEDS = 3

WORD_VECTORS = "word vectors"
MINILM, FROZEN_MINILM, BERT, ALBERT = "MiniLM", "frozen MiniLM", "BERT-base", "ALBERT-base"
TRANSFORMERS = {
    MINILM: "sentence-transformers/all-MiniLM-L6-v2",
    FROZEN_MINILM: "sentence-transformers/all-MiniLM-L6-v2",
    BERT: "google-bert/bert-base-uncased",
    ALBERT: "albert/albert-base-v2",
}
# A setting with this value gets the list of terms that recur in the training data.
FROM_TRAINING = "frequent"
# Accuracy on Laptop, Restaurant and Twitter, as reported by each method's authors. DMMN-SDCM's is
# the score of its authors' saved predictions, and LCFS-BERT's is reported by PyABSA.
REPORTED: dict[str, tuple[float | None, ...]] = {
    "td_lstm": (None, None, 70.8),
    "tc_lstm": (None, None, 71.5),
    "atae_lstm": (68.7, 77.2, None),
    "ian": (72.1, 78.6, None),
    "memnet": (72.4, 81.0, None),
    "ram": (74.5, 80.2, 69.4),
    "pban": (74.1, 81.2, None),
    "mgan": (75.4, 81.3, 72.5),
    "asgcn": (75.6, 80.8, 72.2),
    "dmmn_sdcm": (77.6, 81.2, None),
    "bert_spc": (79.0, 84.5, 73.6),
    "lcf_bert": (80.3, 85.5, 76.6),
    "lcfs_bert": (81.0, 86.4, None),
}


@dataclass(frozen=True)
class Variant:
    """A shipped config, on an encoder, with some of its head's settings or its epochs changed.

    `as_published` marks a control: it also trains on dev, and is scored on test every few steps.
    """

    config: str
    encoder: str = WORD_VECTORS
    sets: tuple[str, ...] = WITH_TWITTER
    settings: Mapping[str, Any] = field(default_factory=dict)
    epochs: int | None = None
    as_published: bool = False

    @property
    def change(self) -> str:
        changes = [f"{name} = {str(value).lower()}" for name, value in self.settings.items()]
        return ", ".join(changes + ["as published"] * self.as_published)


class Run(NamedTuple):
    variant: Variant
    data: str
    seed: int

    @property
    def identity(self) -> dict[str, Any]:
        """The fields by which a result line is recognised."""
        variant = self.variant
        names = {"config": variant.config, "encoder": variant.encoder, "change": variant.change}
        return {**names, "data": self.data, "seed": self.seed}

    def gave(self, result: Mapping[str, Any]) -> bool:
        return self.identity.items() <= result.items()


def reported(variant: Variant, data: str) -> float | None:
    return dict(zip(WITH_TWITTER, REPORTED.get(variant.config, ()), strict=False)).get(data)


def _ablations(config: str, encoder: str, *changes: Mapping[str, Any]) -> list[Variant]:
    return [Variant(config, encoder, (ABLATION_SET,), change) for change in changes]


def _off(*switches: str) -> list[dict[str, bool]]:
    return [{switch: False} for switch in switches]


def _sweep(setting: str, *values: Any) -> list[dict[str, Any]]:
    return [{setting: value} for value in values]


HI_ASA = Variant("hi_asa", BERT, (*SEMEVAL, "rest-pooled", LEAKY, "tweets-fold1"))
RNCRF = Variant(
    "rncrf",
    sets=SEMEVAL,
    settings={
        "parts_of_speech": True,
        "sentiment_words": FROM_TRAINING,
        "aspect_words": FROM_TRAINING,
    },
)
RNCRF_ON_MINILM = replace(RNCRF, encoder=MINILM, settings={}, epochs=4)
JUDGES = [
    Variant("albert_dp", ALBERT, SEMEVAL),
    # There are several times as many tweets as sentences in a SemEval set.
    Variant("albert_dp", ALBERT, ("twitter",), epochs=2),
    *(Variant(name, BERT, SEMEVAL) for name in ("iaf_lg", "bert_spc", "lcf_bert", "lcfs_bert")),
    *map(Variant, ("memnet", "dmmn_sdcm", "asgcn", "asgcn_dt", "td_gat", "td_gat_no_lstm")),
    *map(Variant, ("td_lstm", "tc_lstm", "atae_lstm", "ian", "ram", "mgan", "pban")),
]
MAIN = [HI_ASA, RNCRF, RNCRF_ON_MINILM, *JUDGES]
ABLATIONS = [
    *_ablations("hi_asa", MINILM, {}, *_sweep("alpha", 0.0, 0.5), {"beta": 0.0}),
    *_ablations("hi_asa", MINILM, {"extraction_weight": 1.0}),
    *_ablations(
        "iaf_lg",
        MINILM,
        {},
        *_off("negation", "fusion", "inter_aspect", "review_sentiment", "global_layer"),
    ),
    *_ablations("albert_dp", MINILM, {}, *_off("pct"), {"distance": "linear"}, {"cell": "lstm"}),
    *_ablations("albert_dp", BERT, {}),
    *_ablations("albert_dp", WORD_VECTORS, {}),
    *_ablations("memnet", WORD_VECTORS, *_sweep("hops", 1, 3, 9), *_sweep("location", 0, 1, 3, 4)),
    *_ablations(
        "dmmn_sdcm",
        WORD_VECTORS,
        *_off("dependency_mask", "inter_aspect", "moments"),
        *_sweep("hops", 1, 3),
        {"scorer": "additive"},
    ),
    *_ablations(
        "asgcn",
        WORD_VECTORS,
        *_off("position_weights", "aspect_mask"),
        {"layers": 0},
        {"graph": "cnn"},
    ),
    *_ablations("td_gat", WORD_VECTORS, *_sweep("layers", 1, 5)),
    *_ablations("td_gat", FROZEN_MINILM, {}),
    *_ablations("rncrf", WORD_VECTORS, {}, *_off("crf", "opinion_tags")),
]
# The word-vector rows that are more than 3 points under their reported figures.
CONTROLS = [
    Variant("memnet", sets=("rest14",), as_published=True),
    Variant("asgcn", sets=("laptop14", "twitter"), as_published=True),
    *(
        Variant(name, sets=("laptop14",), as_published=True)
        for name in ("dmmn_sdcm", "ram", "mgan")
    ),
]


def all_runs(*, all_seeds: bool = False) -> list[Run]:
    """The main tables, ablations and controls, then more seeds for word vectors on SemEval.

    `all_seeds` ends the list with as many seeds for everything else.
    """
    variants = MAIN + ABLATIONS + CONTROLS
    first = [Run(variant, data, 0) for variant in variants for data in variant.sets]
    repeats = [run._replace(seed=seed) for seed in range(1, SEEDS) for run in first]
    wanted = [
        run
        for run in repeats
        if run.variant in MAIN and run.variant.encoder == WORD_VECTORS and run.data in SEMEVAL
    ]
    return first + wanted + [run for run in repeats if all_seeds and run not in wanted]
