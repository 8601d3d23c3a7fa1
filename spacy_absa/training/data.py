"""Labelled files as one set of reviews: reading, telling what was read, and splitting."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TextIO

from spacy.language import Language

from ..corpus.docs import token_range
from ..corpus.editing import fingerprint
from ..corpus.readers import LabelledFile, list_problems, read_file
from ..corpus.review import SCOPES, Review
from ..errors import AbsaError
from ..tables import DEFAULT_ENCODING

Files = str | Path | Sequence[str | Path]

MAX_DEV_DOCS = 2000


@dataclass(frozen=True)
class ReadOptions:
    """`read_file`'s options, and two that say how the data was labelled.

    scope: the convention that the labels follow, in place of the one that the format implies.
    polarity_only: only some aspects are marked, so the data must not teach finding them.
    """

    format: str | None = None
    skip_bad: bool = False
    encoding: str = DEFAULT_ENCODING
    offsets: str | None = None
    scope: str | None = None
    polarity_only: bool = False

    def __post_init__(self) -> None:
        if self.scope is not None and self.scope not in SCOPES:
            raise AbsaError(f"The scope must be {' or '.join(SCOPES)}, not {self.scope!r}.")


def as_paths(files: Files) -> list[Path]:
    return [Path(files)] if isinstance(files, str | Path) else list(map(Path, files))


def read_files(files: Files, options: ReadOptions, nlp: Language, log: TextIO) -> list[Review]:
    """The reviews that have a text. What each file held is printed, counted in `nlp`'s tokens."""
    reviews = []
    for path in as_paths(files):
        file = read_file(
            path,
            options.format,
            skip_bad=options.skip_bad,
            encoding=options.encoding,
            offsets=options.offsets,
        )
        kept = [
            replace(
                r, scope=options.scope or r.scope, complete=r.complete and not options.polarity_only
            )
            for r in file.reviews
            if r.text.strip()
        ]
        file.notes["empty texts left out"] += len(file.reviews) - len(kept)
        print(describe(replace(file, reviews=kept), nlp), file=log, flush=True)
        reviews += kept
    if not any(review.aspects for review in reviews):
        raise AbsaError(f"No aspect is marked in {', '.join(map(str, as_paths(files)))}.")
    return reviews


def describe(file: LabelledFile, nlp: Language) -> str:
    reviews = file.reviews
    labels = Counter(aspect.polarity for review in reviews for aspect in review.aspects)
    counts = {
        "documents without aspects": sum(not review.aspects for review in reviews),
        "documents that teach polarity only": sum(not review.complete for review in reviews),
        "spans widened to token boundaries": sum(_n_widened(nlp, review) for review in reviews),
        "spans with more than one label": sum(
            len(r.aspects) - len({aspect.chars for aspect in r.aspects}) for r in reviews
        ),
        **file.notes,
        "bad records skipped": len(file.skipped),
    }
    per_label = ", ".join(f"{name or 'no label'} {n:,}" for name, n in labels.most_common())
    lines = [
        f"{file.path} ({file.format})",
        f"  documents: {len(reviews):,}",
        f"  aspects: {labels.total():,}" + (f" ({per_label})" if labels else ""),
        *(f"  {what}: {n:,}" for what, n in counts.items() if n),
        *(f"  {line}" for line in list_problems(file.skipped).splitlines()),
    ]
    return "\n".join(lines)


def _n_widened(nlp: Language, review: Review) -> int:
    if not review.aspects:
        return 0
    doc = nlp.make_doc(review.text)
    spans = ((aspect, doc[slice(*token_range(doc, aspect.chars))]) for aspect in review.aspects)
    return sum(aspect.chars != (span.start_char, span.end_char) for aspect, span in spans)


def labels_of(reviews: Iterable[Review]) -> set[str]:
    return {a.polarity for review in reviews for a in review.aspects if a.polarity is not None}


def hold_out(
    reviews: Sequence[Review], share: float, seed: int
) -> tuple[list[Review], list[Review]]:
    """Train and dev. Copies of a text stay on one side, and training keeps every label."""
    if not 0 <= share < 1:
        raise AbsaError(f"The dev share must be at least 0 and below 1, not {share}.")
    groups: dict[str, list[Review]] = {}
    for review in reviews:
        groups.setdefault(fingerprint(review.text), []).append(review)
    shuffled = random.Random(seed).sample(list(groups.values()), len(groups))
    wanted = min(round(len(groups) * share), MAX_DEV_DOCS)
    train = [review for group in shuffled[wanted:] for review in group]
    taught, dev = labels_of(train), []
    for group in shuffled[:wanted]:
        if labels_of(group) <= taught:
            dev += group
        else:
            train += group
            taught |= labels_of(group)
    return train, dev
