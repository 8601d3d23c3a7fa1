"""Texts in, JSON-ready results out, in one process."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..components import records
from ..components.base import AbsaPipe, absa_pipes
from ..components.polarity import PolarityPipe
from ..corpus.review import MAX_REVIEW_CHARS, SURROGATE, Aspect, CharRange, Review
from ..errors import AbsaError
from ..host import DEFAULT_HOST, PARSER, load_host, loading
from .matching import TopicMatcher
from .results import Result
from .settings import Settings
from .terms import lemma
from .topics import Topics

# The common words stay cached, which is faster. Later ones are freed after each batch.
_CACHED_WORDS = 10_000
_NEEDLESS_FACTORIES = ("tagger", "morphologizer", "attribute_ruler", "lemmatizer", "ner", "textcat")


class Analyzer:
    """Finds and judges the aspects of texts or, given `topics`, judges the mentions of those."""

    def __init__(
        self, nlp: Language, topics: Topics | None = None, *, owns_vocab: bool = False
    ) -> None:
        judges = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, PolarityPipe)]
        if not judges:
            raise AbsaError('The pipeline cannot judge aspects. Run nlp.add_pipe("absa_polarity").')
        self.nlp, self._judge, self._topics = nlp, judges[-1], topics or {}
        self._matcher = TopicMatcher(topics, nlp) if topics else None
        self._owns_vocab = owns_vocab

    @classmethod
    def load(cls, settings: Settings) -> "Analyzer":
        return cls(load_pipeline(settings), settings.topics, owns_vocab=True)

    def __call__(self, texts: Sequence[str]) -> list[Result]:
        # The stand-in is one character too, so offsets hold.
        readable = [SURROGATE.sub("\ufffd", t) for t in texts if len(t) <= MAX_REVIEW_CHARS]
        frees_words = self._owns_vocab and len(self.nlp.vocab) > _CACHED_WORDS
        with self.nlp.memory_zone() if frees_words else nullcontext():
            analysed = self._judge_topics(readable) if self._matcher else self._find(readable)
            found = iter(list(analysed))
        return [
            self._result(text, next(found)) if len(text) <= MAX_REVIEW_CHARS else _too_long(text)
            for text in texts
        ]

    def _find(self, texts: Sequence[str]) -> Iterator[list[tuple[Aspect, str]]]:
        for text, doc in zip(texts, self.nlp.pipe(texts, batch_size=256), strict=True):
            yield [(a, lemma(text[a.start : a.end], doc.lang_)) for a in records.read(doc)]

    def _judge_topics(self, texts: Sequence[str]) -> Iterator[list[tuple[Aspect, str]]]:
        assert self._matcher is not None
        tokenized = [self.nlp.make_doc(text) for text in texts]
        mentions = [self._matcher(doc) for doc in tokenized]
        relevant = [index for index, own in enumerate(mentions) if own]
        ours = [name for name, pipe in self.nlp.pipeline if isinstance(pipe, AbsaPipe)]
        docs = list(self.nlp.pipe((tokenized[i] for i in relevant), disable=ours, batch_size=256))
        asked = [
            Review(texts[i], tuple(Aspect(*chars) for chars, _ in mentions[i])) for i in relevant
        ]
        verdicts = dict(zip(relevant, self._judge.judge(docs, asked) if docs else (), strict=True))
        for index, own in enumerate(mentions):
            yield list(zip(verdicts.get(index, ()), (topic for _, topic in own), strict=True))

    def _result(self, text: str, found: list[tuple[Aspect, str]]) -> Result:
        result: Result = {
            "aspects": [
                {
                    **_span(text, aspect.chars),
                    "topic": topic,
                    "polarity": aspect.polarity,
                    "score": round(max((aspect.scores or {}).values(), default=0.0), 4),
                    "opinions": [_span(text, chars) for chars in aspect.opinions or ()],
                }
                for aspect, topic in found
            ]
        }
        if self._topics:
            mentioned = {topic for _, topic in found}
            result["not_mentioned"] = [name for name in self._topics if name not in mentioned]
        return result


def _span(text: str, chars: CharRange) -> dict[str, Any]:
    return {"start": chars[0], "end": chars[1], "text": text[chars[0] : chars[1]]}


def _too_long(text: str) -> Result:
    error = f"Not analysed: {len(text):,} characters, over the limit of {MAX_REVIEW_CHARS:,}."
    return {"aspects": [], "error": error}


def load_pipeline(settings: Settings) -> Language:
    """The parser and the model, without the parts that the analysis has no use for."""
    name = settings.model or ("blank:en" if settings.lacks_parser else DEFAULT_HOST)
    nlp = load_host(name, _needed_parts(name) if settings.model else PARSER)
    pipes = absa_pipes(nlp)
    if not any(isinstance(pipe, PolarityPipe) for pipe in pipes):
        nlp.add_pipe("absa_polarity", config={"scope": settings.scope})
    for pipe in pipes:
        pipe.scope = settings.scope or pipe.scope
    return nlp


def _needed_parts(name: str) -> list[str]:
    if spacy.util.is_package(name):
        folder = next(spacy.util.get_package_path(name).glob("*/config.cfg"), Path(name)).parent
    else:
        folder = Path(name)
    if not (folder / "config.cfg").is_file():
        raise AbsaError(
            f"{name} is not a pipeline. Give the folder that `spacy-absa train` wrote, or the "
            "name of an installed spaCy pipeline."
        )
    with loading(name):
        parts = spacy.util.load_config(folder / "config.cfg")["components"]
    # Entities or a ruler's spans can depend on any other part.
    if any(part.get("targets") or part.get("factory") == "span_ruler" for part in parts.values()):
        return list(parts)
    return [key for key, part in parts.items() if part.get("factory") not in _NEEDLESS_FACTORIES]
