"""Finding and judging the aspects of many Docs with one encoder pass per window."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ..features.batch import Batch
from ..features.decoding import DECODERS, decode_bio, trim
from ..features.targets import OPINION_LAYER
from ..features.unmerging import Unmerged, unmerge
from ..features.windows import Reading, TokenRange, Window, cut, owners, similar_lengths
from .archive import Spec
from .shim import NetworkShim

# Padded tokens per batch: on a CPU, few enough for the arrays to stay in the cache.
CPU_BATCH = 1024
GPU_BATCH = 16384


class Pass(Protocol):
    """An engine at work on one batch. Each view is encoded at most once."""

    def encode(self, view: str) -> np.ndarray: ...
    def tag(self) -> np.ndarray: ...
    def judge(self) -> tuple[np.ndarray, np.ndarray | None]: ...


@dataclass(slots=True)
class Finding:
    """An aspect in Doc-level tokens, with a probability per label if it was judged."""

    span: TokenRange
    scores: list[float] | None = None
    opinions: list[TokenRange] = field(default_factory=list)


@dataclass(slots=True)
class Analysis:
    """A Doc's aspects in text order, and the opinion words that are linked to none."""

    aspects: list[Finding] = field(default_factory=list)
    opinion_terms: list[TokenRange] = field(default_factory=list)


@dataclass(slots=True)
class _Job:
    window: Window
    result: Analysis
    given: list[TokenRange] | None


def analyse(
    shim: NetworkShim,
    readings: Sequence[Reading],
    given: Sequence[list[TokenRange] | None],
    *,
    scope: str | None,
    rows: np.ndarray | None = None,
) -> list[Analysis]:
    """Judge each Doc's `given` spans or, where that is None, the aspects found in `scope`."""
    spec, engine = shim.spec, shim.engine
    results = [Analysis() for _ in readings]
    jobs = []
    unmerged: list[tuple[Analysis, Unmerged]] = []
    for reading, spans, result in zip(readings, given, results, strict=True):
        # A spaCy layer's rows belong to the tokens as they are.
        if rows is None and reading.has_merged_tokens():
            words = unmerge(reading.doc)
            unmerged.append((result, words))
            reading = Reading(words.doc, shim.pieces)
            spans = spans and [words.to_words(span) for span in spans]
        jobs += _jobs(reading, spans, result, spec.context)

    lengths = [len(job.window) for job in jobs]
    for group in similar_lengths(lengths, CPU_BATCH if shim.device == "cpu" else GPU_BATCH):
        members = [jobs[index] for index in group]
        batch = Batch([job.window for job in members], shim.pieces)
        _run(engine.start(batch, rows), batch, members, spec, scope)
    for result, words in unmerged:
        _to_tokens(result, words)
    for result, spans in zip(results, given, strict=True):
        result.aspects.sort(key=lambda finding: finding.span)
        result.opinion_terms.sort()
        if spans is None:
            result.aspects = _without_overlaps(result.aspects)
    return results


def _to_tokens(result: Analysis, words: Unmerged) -> None:
    result.opinion_terms = list(set(map(words.to_tokens, result.opinion_terms)))
    for finding in result.aspects:
        finding.span = words.to_tokens(finding.span)
        finding.opinions = sorted(set(map(words.to_tokens, finding.opinions)))


def _jobs(
    reading: Reading, given: list[TokenRange] | None, result: Analysis, context: int
) -> list[_Job]:
    windows = cut(reading, context, given or ())
    if given is None:
        return [_Job(window, result, None) for window in windows]
    owned: dict[int, list[TokenRange]] = {}
    for owner, span in zip(owners(windows, given), given, strict=True):
        owned.setdefault(owner, []).append(span)
    return [_Job(windows[owner], result, spans) for owner, spans in owned.items()]


def _run(run: Pass, batch: Batch, jobs: list[_Job], spec: Spec, scope: str | None) -> None:
    spans = [job.given or [] for job in jobs]
    if any(job.given is None for job in jobs):
        assert scope is not None
        scores = run.tag()
        found = _decode_layer(scores, batch, spec, scope)
        spans = [own or tagged for own, tagged in zip(spans, found, strict=True)]
        if OPINION_LAYER in spec.tag_layers:
            terms = _decode_layer(scores, batch, spec, OPINION_LAYER)
            for job, own_terms in zip(jobs, terms, strict=True):
                job.result.opinion_terms += own_terms
    findings = []
    for job, own in zip(jobs, spans, strict=True):
        own_findings = [Finding(span) for span in own]
        job.result.aspects += own_findings
        findings += own_findings
    if findings and spec.judges:
        batch.set_aspects(
            [[job.window.clip(span) for span in own] for job, own in zip(jobs, spans, strict=True)]
        )
        _judge(run, batch, findings)


def _decode_layer(
    scores: np.ndarray, batch: Batch, spec: Spec, layer: str
) -> list[list[TokenRange]]:
    """Each window's own spans of one tag layer, in Doc-level tokens."""
    layer_scores = scores[:, :, spec.tag_layers.index(layer)]
    spans: list[list[TokenRange]] = [[] for _ in batch.windows]
    for row, start, end in DECODERS[spec.decoder](layer_scores, batch["mask"], batch["blank"]):
        window = batch.windows[row]
        span = trim(window, start, end)
        if span and window.own_start <= span[0] < window.own_end:
            spans[row].append(span)
    return spans


def _judge(run: Pass, batch: Batch, findings: list[Finding]) -> None:
    polarity, opinions = run.judge()
    for finding, scores in zip(findings, softmax(polarity).tolist(), strict=True):
        finding.scores = scores
    if opinions is not None:
        owner = batch.aspects[:, 0]
        for row, start, end in decode_bio(opinions, batch["mask"][owner], batch["blank"][owner]):
            if span := trim(batch.windows[owner[row]], start, end):
                findings[row].opinions.append(span)


def softmax(logits: np.ndarray) -> np.ndarray:
    exponentials = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def _without_overlaps(findings: list[Finding]) -> list[Finding]:
    """Overlapping windows can claim the same words, and a merged token can hold two aspects."""
    kept: list[Finding] = []
    for finding in findings:
        if not kept or finding.span[0] >= kept[-1].span[1]:
            kept.append(finding)
    return kept
