"""A span group that stays on its words when tokens are merged or split later."""

from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Span, SpanGroup


class AnchoredGroup(SpanGroup):
    """spaCy does not update span groups on retokenization. After `merge_entities` a plain group
    points at the wrong words, or past the end, which makes the Doc impossible to serialise."""

    def __init__(self, doc: Doc, *, name: str, spans: Sequence[Span]) -> None:
        super().__init__(doc, name=name, spans=spans)
        self._n_tokens = len(doc)
        self._anchors = [(span.start_char, span.end_char, span.label) for span in spans]

    def _realign(self) -> None:
        doc = self.doc
        if len(doc) != self._n_tokens:
            self._n_tokens = len(doc)
            spans = [expand(doc, *anchor) for anchor in self._anchors]
            fresh = SpanGroup(doc, name=self.name, attrs=self.attrs, spans=spans)
            self.from_bytes(fresh.to_bytes())

    def __getitem__(self, i: int) -> Span:
        self._realign()
        return super().__getitem__(i)

    def __iter__(self) -> Iterator[Span]:
        self._realign()
        return super().__iter__()

    def to_bytes(self) -> bytes:
        self._realign()
        return super().to_bytes()


def expand(doc: Doc, start_char: int, end_char: int, label: int | str = 0) -> Span:
    """The tokens that cover the characters."""
    span = doc.char_span(start_char, end_char, label, alignment_mode="expand")
    assert span is not None
    return span
