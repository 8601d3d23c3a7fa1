"""An evaluation as JSON, as text, and as a list of mistakes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..corpus.review import Aspect, Review
from ..corpus.scoring import Counts
from .evaluation import Evaluation


def as_json(result: Evaluation) -> dict[str, Any]:
    """Scores from 0 to 1. A part is None where the model or the data cannot support it."""
    report: dict[str, Any] = {
        "documents": len(result.reviews),
        "aspects": sum(len(review.aspects) for review in result.reviews),
        "given_spans": None,
        "from_text": None,
    }
    if (judged := result.given_spans) and judged.confusion:
        labels = list(judged.per_label)
        report["given_spans"] = {
            "accuracy": judged.accuracy,
            "macro_f1": judged.macro_f1,
            "calibration_error": judged.calibration_error,
            "per_label": {label: _scores(counts) for label, counts in judged.per_label.items()},
            "confusion": {gold: {p: judged.confusion[gold, p] for p in labels} for gold in labels},
        }
    if found := result.from_text:
        has_verdicts = report["given_spans"] is not None
        report["from_text"] = {
            "spans": _scores(found.spans),
            "end_to_end": _scores(found.end_to_end) if has_verdicts else None,
            "triplets": _scores(found.triplets) if has_verdicts and found.triplets.gold else None,
            "per_label": {
                k: _scores(v) for k, v in sorted(found.per_label.items()) if has_verdicts
            },
        }
    return report


def _scores(counts: Counts) -> dict[str, float]:
    return {
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
        "gold": counts.gold,
    }


def as_text(result: Evaluation) -> str:
    report, parts = as_json(result), []
    if judged := report["given_spans"]:
        confusion = judged["confusion"]
        parts += [
            f"Given the gold spans: accuracy {100 * judged['accuracy']:.1f}, "
            f"macro-F1 {100 * judged['macro_f1']:.1f}",
            _score_table(judged["per_label"].items()),
            _table(
                ["gold \\ predicted", *confusion],
                [[gold, *row.values()] for gold, row in confusion.items()],
            ),
        ]
    if found := report["from_text"]:
        rows = [
            ("spans", found["spans"]),
            ("end to end", found["end_to_end"]),
            *((f"  {label}", scores) for label, scores in found["per_label"].items()),
            ("with opinion words", found["triplets"]),
        ]
        parts += ["From the text alone:", _score_table(row for row in rows if row[1])]
    else:
        parts.append("Finding aspects is not scored: the data or the model covers polarity only.")
    return "\n\n".join(parts)


def _score_table(rows: Iterable[tuple[str, dict[str, float]]]) -> str:
    keys = ("precision", "recall", "f1")
    cells = [[name, *(f"{100 * own[key]:.1f}" for key in keys), own["gold"]] for name, own in rows]
    return _table(["", "precision", "recall", "F1", "gold"], cells)


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [list(map(str, row)) for row in (header, *rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        "  " + "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])
        for name, *cells in lines
    )


MISTAKE_COLUMNS = ("error", "aspect", "start", "end", "gold", "predicted", "score", "text")


def mistakes(result: Evaluation) -> Iterator[dict[str, Any]]:
    """Wrong verdicts on the gold spans, then the spans that were missed or wrongly found."""
    for review, verdicts in zip(result.reviews, result.judged, strict=False):
        for gold, verdict in zip(review.aspects, verdicts, strict=True):
            if gold.polarity not in (None, verdict.polarity):
                yield _mistake("polarity", review, gold, verdict)
    for review, found in zip(result.reviews, result.found, strict=False):
        if review.complete:
            gold_spans, found_spans = ({a.chars: a for a in own} for own in (review.aspects, found))
            for span in sorted(gold_spans.keys() ^ found_spans.keys()):
                kind = "missed" if span in gold_spans else "spurious"
                yield _mistake(kind, review, gold_spans.get(span), found_spans.get(span))


def _mistake(
    kind: str, review: Review, gold: Aspect | None, found: Aspect | None
) -> dict[str, Any]:
    aspect = gold or found
    assert aspect is not None
    score = round(max(found.scores.values()), 4) if found and found.scores else None
    verdicts = gold and gold.polarity, found and found.polarity, score
    values = kind, review.text[aspect.start : aspect.end], *aspect.chars, *verdicts, review.text
    return dict(zip(MISTAKE_COLUMNS, values, strict=True))
