"""Aspects in colour, for notebooks."""

from collections.abc import Iterable
from html import escape
from pathlib import Path

from spacy import displacy
from spacy.tokens import Doc

from ..components import records
from ..components.colors import POLARITY_COLORS
from ..corpus.review import ASPECT_TERMS, ASPECTS
from ..errors import AbsaError
from .settings import Settings
from .stance import Stance, usual_stance
from .workers import shared_analyzer

_USUAL_LABELS: dict[Stance | None, str] = {Stance.PRAISE: "POSITIVE", Stance.COMPLAINT: "NEGATIVE"}


class Html(str):
    """Markup that a notebook shows rendered."""

    def _repr_html_(self) -> str:
        return str(self)


def render(reviews: str | Doc | Iterable[str | Doc], *, model: str | Path | None = None) -> Html:
    """displaCy's view of the aspects, coloured by polarity. Texts are analysed first."""
    entries: list[dict] = []
    for review in [reviews] if isinstance(reviews, str | Doc) else reviews:
        if isinstance(review, str):
            settings = Settings(str(model) if model else None)
            review = shared_analyzer(settings, settings.fingerprint()).nlp(review)
        if ASPECTS not in review.spans and ASPECT_TERMS not in review.spans:
            raise AbsaError('The Doc was not analysed. Pass its text, or add "absa_polarity".')
        entries.append({"text": review.text, "ents": _entities(review), "title": None})
    colors = {
        label: POLARITY_COLORS[_USUAL_LABELS.get(usual_stance(label), "NEUTRAL")]
        for entry in entries
        for label in (entity["label"] for entity in entry["ents"])
    }
    options = {"colors": colors}
    return Html(displacy.render(entries, style="ent", manual=True, jupyter=False, options=options))


def _entities(doc: Doc) -> list[dict]:
    """The view cannot overlap marks, so of overlapping aspects it shows the first."""
    entities: list[dict] = []
    for aspect in records.read(doc):
        if not entities or aspect.start >= entities[-1]["end"]:
            label = escape(aspect.polarity or "aspect")
            entities.append({"start": aspect.start, "end": aspect.end, "label": label})
    return entities
