"""A bilingual lexicon from two tables of word vectors and no dictionary."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import AbsaError
from . import alignment
from .latent_model import Training, train_encoders
from .neighbours import unit
from .word_table import WordTable

# From a random rotation the encoders have much further to go.
STARTS = {"skew": Training(), "random": Training(steps=40_000, rate=2e-3)}
TRAINING_WORDS = 4000
MIN_WORDS = 100
MAX_WIDTH = 2048
# A restart has converged once its mean CSLS is this far along from chance to a perfect match.
CONVERGED_SHARE = 0.1


class Translation(NamedTuple):
    word: str
    score: float


@dataclass
class Restart:
    """One training run. Each encoder is a matrix from a language's vectors to latent means."""

    encoders: list[np.ndarray]
    mean_csls: float
    converged: bool


class Lexicon:
    """Translates by the nearest latent mean under CSLS."""

    def __init__(
        self,
        source: WordTable,
        target: WordTable,
        encoders: Sequence[np.ndarray],
        restarts: Sequence[Restart] = (),
    ) -> None:
        self.source, self.target, self.restarts = source, target, list(restarts)
        self._source = unit(_normalised(source) @ encoders[0])
        self._target = unit(_normalised(target) @ encoders[1])

    @property
    def converged(self) -> bool:
        return any(restart.converged for restart in self.restarts)

    @cached_property
    def _target_hubness(self) -> np.ndarray:
        return alignment.hubness(self._target, self._source)

    def translate(self, words: Iterable[str], top: int = 1) -> dict[str, list[Translation]]:
        """Each word's best translations. A word that has no vector gets none."""
        if isinstance(words, str) or top < 1:
            raise AbsaError("translate takes a list of words, and a top of at least 1.")
        rows = {word: self.source.row(word) for word in words}
        known = {word: row for word, row in rows.items() if row is not None}
        columns, scores = alignment.csls_neighbours(
            self._source[list(known.values())], self._target, self._target_hubness, top
        )
        translations: dict[str, list[Translation]] = {word: [] for word in rows}
        for word, own, own_scores in zip(known, columns.tolist(), scores.tolist(), strict=True):
            candidates = (self.target.words[column] for column in own)
            translations[word] = list(map(Translation, candidates, own_scores))
        return translations

    def translate_topics(
        self, topics: Mapping[str, Sequence[str]]
    ) -> tuple[dict[str, list[str]], list[str]]:
        """The topics in the target language, and the wordings that were kept as they are.

        A wording is kept if it has no vector, or if its translation belongs to another topic.
        """
        wordings = [(name, name) for name in topics]
        wordings += [(name, wording) for name, own in topics.items() for wording in own]
        found = self.translate(wording for _, wording in wordings)
        owners = {name.casefold(): name for name in topics}
        translated: dict[str, list[str]] = {name: [] for name in topics}
        kept = []
        for name, wording in wordings:
            best = found[wording][0].word.replace("_", " ") if found[wording] else None
            if best is None or owners.setdefault(best.casefold(), name) != name:
                kept.append(wording)
                best = wording
            if best not in translated[name]:
                translated[name].append(best)
        return {own[0]: own[1:] for own in translated.values()}, kept


def induce_lexicon(
    source: WordTable,
    target: WordTable,
    *,
    restarts: int = 5,
    start: str = "skew",
    refine: bool = True,
    steps: int | None = None,
    seed: int = 0,
    on_restart: Callable[[Restart], None] | None = None,
) -> Lexicon:
    """Train the latent-variable model several times and keep the run with the best mean CSLS.

    start: "random" rotations, or "skew", ours, which first matches the tables' third moments.
    refine: finish with Procrustes refinement, also an extension.
    steps: training steps in each restart, in place of the start's own number.

    Check `converged` on the result: without it the translations are arbitrary.
    """
    _check(source, target, restarts, start)
    training = STARTS[start] if steps is None else replace(STARTS[start], steps=steps)
    tables = [_normalised(table)[:TRAINING_WORDS] for table in (source, target)]
    axes = [alignment.principal_axes(table) for table in tables]
    principal = [table @ own for table, own in zip(tables, axes, strict=True)]
    width = len(axes[0])
    bar = _converged_csls(*principal)
    runs = []
    for rng in np.random.default_rng(seed).spawn(restarts):
        if start == "skew":
            rotation = alignment.match_skews(principal[0], principal[1], rng)
        else:
            rotation = alignment.closest_rotation(rng.standard_normal((width, width), np.float32))
        starts = [axes[0] @ rotation, axes[1]]
        encoders = train_encoders(tables, starts, training, rng)
        score = alignment.mean_csls(tables[0] @ encoders[0], tables[1] @ encoders[1])
        runs.append(Restart(encoders, score, score >= bar))
        if on_restart:
            on_restart(runs[-1])
    encoders = max(runs, key=lambda run: run.mean_csls).encoders
    if refine:
        rotation = alignment.procrustes(tables[0], tables[1], encoders)
        encoders = [rotation, np.eye(width, dtype=np.float32)]
    return Lexicon(source, target, encoders, runs)


def _normalised(table: WordTable) -> np.ndarray:
    vectors = unit(table.vectors)
    return unit(vectors - vectors[:TRAINING_WORDS].mean(axis=0))


def _converged_csls(source: np.ndarray, target: np.ndarray) -> float:
    """The mean CSLS that counts as converged, for tables in their principal axes.

    Chance is the axes matched, as in any trained model, but with arbitrary signs. It can be
    negative where hubs do not line up, which training repairs without translating anything.
    """
    signs = np.random.default_rng(0).choice([-1, 1], (3, source.shape[1])).astype(np.float32)
    chance = max(0, min(alignment.mean_csls(source * own, target) for own in signs))
    return chance + CONVERGED_SHARE * (alignment.mean_csls(source, source) - chance)


def _check(source: WordTable, target: WordTable, restarts: int, start: str) -> None:
    if restarts < 1 or start not in STARTS:
        raise AbsaError(f"restarts must be at least 1, and start one of {', '.join(STARTS)}.")
    (n_source, source_width), (n_target, target_width) = source.vectors.shape, target.vectors.shape
    if source_width != target_width:
        raise AbsaError(
            f"The source vectors have {source_width} values a word and the target vectors "
            f"{target_width}. Use two tables of one width, trained in the same way."
        )
    if source_width > MAX_WIDTH:
        raise AbsaError(f"Vectors can have at most {MAX_WIDTH} values, not {source_width}.")
    if min(n_source, n_target) < MIN_WORDS:
        raise AbsaError(
            f"The tables have {n_source} and {n_target} distinct vectors. Each needs at least "
            f"{MIN_WORDS}, and in practice some thousands."
        )
