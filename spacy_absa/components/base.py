"""What the two pipes share: the model, training, scoring and saving."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..corpus.docs import gold_review, token_gold
from ..corpus.review import SCOPES, Aspect, CharRange
from ..errors import AbsaError
from ..features.windows import TokenRange
from ..pools import submit_ahead
from ..runtime.archive import damaged
from ..runtime.inference import Analysis, Finding
from ..runtime.model import Exercise, Query, shim_of
from ..runtime.shim import NetworkShim
from .records import register_extensions

# Docs that a thread takes at a time: few enough that no thread is left to finish alone.
THREAD_SHARE = 64


class AbsaPipe(TrainablePipe):
    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, scope: str | None, threads: int
    ) -> None:
        if scope is not None and scope not in SCOPES:
            raise AbsaError(f"scope must be one of {', '.join(SCOPES)}, not {scope!r}.")
        if threads < 1:
            raise AbsaError(f"threads must be at least 1, not {threads}.")
        self.vocab, self.model, self.name = vocab, model, name
        self.cfg: dict[str, object] = {}
        self.scope, self.threads = scope, threads
        self._check_language(vocab.lang)
        register_extensions(force=True)

    @property
    def shim(self) -> NetworkShim:
        return shim_of(self.model)

    @property
    def labels(self) -> tuple[str, ...]:
        judges = self.shim.has_weights and self.shim.spec.judges
        return tuple(self.shim.spec.labels) if judges else ()

    @property
    def scopes(self) -> list[str]:
        """The conventions by which the model can find aspects, its default first."""
        return [layer for layer in self.shim.spec.tag_layers if layer in SCOPES]

    @property
    def active_scope(self) -> str | None:
        """None if the model cannot find aspects."""
        scopes = self.scopes
        if self.scope is not None and scopes and self.scope not in scopes:
            raise AbsaError(
                f"This model was not trained for scope={self.scope!r}. Use {scopes[0]!r}."
            )
        return (self.scope or scopes[0]) if scopes else None

    def _check_language(self, lang: str) -> None:
        trained_for = self.model.attrs.get("lang")
        if trained_for and lang not in (trained_for, "xx", ""):
            raise AbsaError(
                f"The bundled model reads English, but this pipeline's language is {lang!r}. Train "
                "a model for it with: spacy-absa train FILE -o DIR --config multilingual"
            )

    def analyse(
        self,
        docs: Sequence[Doc],
        given: Sequence[list[TokenRange] | None],
        scope: str | None = None,
    ) -> list[Analysis]:
        """Judge each Doc's given token ranges or, where that is None, find its aspects."""
        scope = (scope or self.active_scope) if None in given else None
        if scope is None and None in given:
            raise AbsaError(
                f"{self.name} has a model that judges aspects but cannot find them. Add "
                '"absa_aspects" before it, or name your own spans with config={"targets": KEY}.'
            )
        if docs:
            self._check_language(docs[0].lang_)
        return self.model.predict(Query(docs, given, scope))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """With several threads, these analyse one batch while the host prepares the next."""
        if self.threads == 1:
            yield from super().pipe(stream, batch_size=batch_size)
            return
        share = max(min(THREAD_SHARE, batch_size // self.threads), 1)
        ahead = max(batch_size // share, self.threads)
        with ThreadPoolExecutor(self.threads) as pool:
            for docs, analyses in submit_ahead(pool, self.predict, minibatch(stream, share), ahead):
                try:
                    self.set_annotations(docs, analyses.result())
                except Exception as error:
                    self.get_error_handler()(self.name, self, docs, error)
                else:
                    yield from docs

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Fit the model's outputs to the labels and conventions in the data."""
        labels: set[str] = set()
        scopes: set[str] = set()
        has_aspects = has_opinions = False
        for example in get_examples():
            review = gold_review(example.reference)
            if review is None:
                continue
            labels.update(a.polarity for a in review.aspects if a.polarity is not None)
            has_aspects |= bool(review.aspects)
            has_opinions |= any(aspect.opinions for aspect in review.aspects)
            if review.complete:
                scopes.add(review.scope or self._unnamed_scope())
        pretrained = self.shim.has_weights
        if not has_aspects:
            # `nlp.initialize()` without data passes one dummy example.
            if pretrained:
                return
            raise AbsaError('The training data has no aspects in doc.spans["aspects"].')
        if pretrained:
            labels, scopes = labels or set(self.labels), scopes or set(self.scopes)
        self.shim.prepare(
            (example.predicted for example in get_examples()),
            labels=self._checked_labels(sorted(labels)),
            scopes=[scope for scope in SCOPES if scope in scopes],
            opinions=has_opinions,
        )

    def _checked_labels(self, labels: list[str]) -> list[str]:
        # A pipe that only finds aspects can learn from spans without polarity.
        return labels or ["aspect"]

    def _unnamed_scope(self) -> str:
        """The scope that data trains when it does not name its convention."""
        return self.scope or (self.shim.has_weights and self.active_scope) or SCOPES[0]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        docs = [example.predicted for example in examples]
        if not any(map(len, docs)):
            return losses
        labels, scope = self.shim.spec.labels, self._unnamed_scope()
        gold = [
            token_gold(doc, gold_review(example.reference), labels, scope)
            for doc, example in zip(docs, examples, strict=True)
        ]
        set_dropout_rate(self.model, drop)
        loss, backprop = self.model.begin_update(Exercise(docs, gold))
        backprop(None)
        if sgd not in (None, False):
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def export(self, *, int8: bool = True) -> bool:
        """Compile the current weights for ONNX Runtime, after which a CPU needs no torch.

        Returns False if this head cannot be exported.
        """
        return self.shim.export(int8=int8)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        try:
            return super().from_disk(path, exclude=exclude)
        except AbsaError:
            raise
        except (OSError, ValueError, KeyError) as error:
            raise damaged(error) from error


def absa_pipes(nlp: Language) -> list[AbsaPipe]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, AbsaPipe)]


def as_aspect(doc: Doc, finding: Finding, labels: Sequence[str] = ()) -> Aspect:
    """The finding in characters, with its verdict if `labels` are given."""
    scores = dict(zip(labels, finding.scores or (), strict=True)) if labels else None
    polarity = max(scores, key=scores.__getitem__) if scores else None
    opinions = tuple(_char_range(doc, opinion) for opinion in finding.opinions)
    return Aspect(*_char_range(doc, finding.span), polarity, opinions, scores)


def _char_range(doc: Doc, span: TokenRange) -> CharRange:
    last = doc[span[1] - 1]
    return doc[span[0]].idx, last.idx + len(last)
