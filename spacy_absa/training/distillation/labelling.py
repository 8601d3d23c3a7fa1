"""The teachers' soft labels, stored as batches that are ready for the student."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save_file
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ...components.base import absa_pipes
from ...corpus.docs import gold_review, token_gold
from ...errors import AbsaError
from ...features.batch import Batch, pad
from ...features.decoding import OUTSIDE, decode_bio
from ...features.targets import Lesson, collate, make_lessons
from ...features.windows import MAX_WINDOW, Reading, TokenRange, Window, similar_lengths
from ...files import whole_file
from ...runtime.device import fast_arithmetic, prefer_gpu
from ...runtime.inference import softmax
from ...runtime.shim import NetworkShim
from ..output import load_pipeline
from .shards import run_missing

# The student also practises on spans that the teachers find this likely, and now and then on any
# noun, since users name their own targets.
MIN_CANDIDATE_ODDS = 0.3
EXTRA_NOUN_CHANCE = 0.3
# Text without sentence boundaries fills the largest window, so that needs practice too.
LONG_WINDOW_CHANCE = 0.15
_NOUN_RELATIONS = {"nsubj", "nsubjpass", "dobj", "obj", "pobj", "attr"}
TARGET_PREFIX = "target:"
SKETCH_WIDTH = 128


class Taught(NamedTuple):
    """Soft labels, and the teachers' token vectors cut down to [T, SKETCH_WIDTH]."""

    lesson: Lesson
    tokens: np.ndarray


def open_teachers(paths: Sequence[Path]) -> list[NetworkShim]:
    teachers = [_open_model(path) for path in paths]
    if len({(tuple(t.spec.labels), tuple(t.spec.tag_layers)) for t in teachers}) != 1:
        raise AbsaError("Distillation needs one or more teachers with the same labels and scopes.")
    return teachers


def _open_model(path: Path) -> NetworkShim:
    prefer_gpu()
    pipes = absa_pipes(load_pipeline(path))
    pipe = pipes[-1] if pipes else None
    if not (pipe and pipe.scopes and pipe.labels and pipe.shim.spec.decoder == "bio") or (
        pipe.model.layers
    ):
        raise AbsaError(
            f"{path} cannot teach. Train a model that finds and judges aspects with its own "
            "encoder, such as the config `accurate`."
        )
    return pipe.shim


@lru_cache(maxsize=1)
def _models(teachers: tuple[Path, ...], student: Path) -> tuple[list[NetworkShim], NetworkShim]:
    """Loaded once in each process."""
    return open_teachers(teachers), _open_model(student)


def label_pool(
    pool: Path,
    folder: Path,
    teachers: Sequence[Path],
    student: Path,
    *,
    batch_tokens: int,
    processes: int = 1,
) -> None:
    """Average the teachers' probabilities, and those in turn with any gold labels."""
    folder.mkdir(parents=True, exist_ok=True)
    shards = {folder / f"{path.stem}.safetensors": path for path in sorted(pool.glob("*.spacy"))}
    job = partial(_label_shard, teachers, student, batch_tokens)
    run_missing(job, shards, processes, "Labelling")
    _models.cache_clear()


def _label_shard(
    teacher_paths: Sequence[Path], student_path: Path, batch_tokens: int, output: Path, shard: Path
) -> None:
    teachers, student = _models(tuple(teacher_paths), student_path)
    spec = student.spec
    for teacher in teachers:
        teacher.torch_engine.mixed_precision_inference = True
    chance = random.Random(shard.name)
    lessons: list[Lesson] = []
    # Each teacher has its own pieces, but reads the windows that the student will.
    windows: list[list[Window]] = []
    for doc in DocBin().from_disk(shard).get_docs(Vocab()):
        gold = token_gold(doc, gold_review(doc), spec.labels, spec.tag_layers[0])
        own = make_lessons(
            Reading(doc, student.pieces),
            gold,
            context=MAX_WINDOW if chance.random() < LONG_WINDOW_CHANCE else spec.context,
            tag_layers=spec.tag_layers,
            n_labels=len(spec.labels),
        )
        lessons += own
        readings = [Reading(doc, teacher.pieces) for teacher in teachers]
        windows += [[replace(x.window, reading=reading) for reading in readings] for x in own]

    taught: list[Taught] = []
    for group in similar_lengths([own[0].n_pieces for own in windows], batch_tokens):
        batches = [
            Batch([windows[i][t] for i in group], teacher.pieces)
            for t, teacher in enumerate(teachers)
        ]
        with fast_arithmetic():
            taught += _teach([lessons[i] for i in group], teachers, batches, chance)
    with whole_file(output) as unfinished:
        save_file(_student_batches(taught, student, batch_tokens), unfinished)


def _student_batches(
    taught: list[Taught], student: NetworkShim, batch_tokens: int
) -> dict[str, np.ndarray]:
    arrays: dict[str, np.ndarray] = {}
    names = student.torch_engine.network.feature_names()
    lengths = [one.lesson.window.n_pieces for one in taught]
    for number, group in enumerate(similar_lengths(lengths, batch_tokens)):
        batch, targets = collate([taught[i].lesson for i in group], student.pieces)
        targets["tokens"] = pad([taught[i].tokens for i in group])
        if len(batch.aspects):
            arrays |= {f"{number}/{name}": np.ascontiguousarray(batch[name]) for name in names}
            for name, target in targets.items():
                arrays[f"{number}/{TARGET_PREFIX}{name}"] = target.astype(np.float16)
    return arrays


def _teach(
    lessons: list[Lesson], teachers: list[NetworkShim], batches: list[Batch], chance: random.Random
) -> list[Taught]:
    runs = [t.torch_engine.start(b) for t, b in zip(teachers, batches, strict=True)]
    tags = np.mean([softmax(run.tag()) for run in runs], axis=0)
    spans = _candidates(lessons, tags, batches[0], chance)
    if not any(spans):
        return []
    for batch in batches:
        batch.set_aspects(spans)
    verdicts = [run.judge() for run in runs]
    polarity = np.mean([softmax(logits) for logits, _ in verdicts], axis=0)
    opinions = np.zeros((len(polarity), tags.shape[1], 3), dtype=np.float32)
    if linked := [softmax(logits) for _, logits in verdicts if logits is not None]:
        opinions = np.mean(linked, axis=0)

    vectors = np.concatenate([run.tokens() for run in runs], axis=-1)
    sketches = vectors @ _projection(vectors.shape[-1])
    taught, row = [], 0
    for lesson, own_tags, own_spans, sketch in zip(lessons, tags, spans, sketches, strict=True):
        n_tokens, n_gold = len(lesson.window), len(lesson.spans)
        own_polarity = polarity[row : row + len(own_spans)]
        own_opinions = opinions[row : row + len(own_spans), :n_tokens].swapaxes(0, 1)
        row += len(own_spans)
        _blend(own_tags[:n_tokens], lesson.tags)
        if n_gold:
            _blend(own_polarity[:n_gold], lesson.polarity)
            _blend(own_opinions[:, :n_gold], lesson.opinions)
        soft = Lesson(lesson.window, own_spans, own_tags[:n_tokens], own_polarity, own_opinions)
        taught.append(Taught(soft, sketch[:n_tokens]))
    return taught


@cache
def _projection(width: int) -> np.ndarray:
    """Random directions keep the vectors' distances, which is all that the student copies."""
    return np.random.default_rng(0).normal(0, width**-0.5, (width, SKETCH_WIDTH)).astype(np.float32)


def _blend(soft: np.ndarray, gold: np.ndarray) -> None:
    """Move `soft` halfway to `gold` where that is labelled."""
    soft += (gold - soft) * gold.sum(axis=-1, keepdims=True) / 2


def _candidates(
    lessons: list[Lesson], tags: np.ndarray, batch: Batch, chance: random.Random
) -> list[list[TokenRange]]:
    """Each window's gold spans, followed by the others to be judged."""
    found: list[set[TokenRange]] = [set() for _ in lessons]
    lenient = tags.copy()
    lenient[..., OUTSIDE] *= MIN_CANDIDATE_ODDS
    for layer in range(tags.shape[2]):
        for row, start, end in decode_bio(lenient[:, :, layer], batch["mask"], batch["blank"]):
            found[row].add((start, end))
    for lesson, own in zip(lessons, found, strict=True):
        window = lesson.window
        if chance.random() < EXTRA_NOUN_CHANCE:
            nouns = _nouns(window.reading.doc, window.start, window.end)
            own.update((i, i + 1) for i in chance.sample(nouns, min(len(nouns), 1)))
    return [x.spans + sorted(own - set(x.spans)) for x, own in zip(lessons, found, strict=True)]


def _nouns(doc: Doc, start: int, end: int) -> list[int]:
    nominal = (token for token in doc[start:end] if token.dep_ in _NOUN_RELATIONS)
    return [token.i - start for token in nominal if token.is_alpha]
