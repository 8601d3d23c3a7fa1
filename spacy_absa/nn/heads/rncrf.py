"""RNCRF."""

from itertools import groupby

import torch
from spacy.parts_of_speech import IDS as PARTS_OF_SPEECH
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from ...errors import AbsaError
from ...features.decoding import BEGIN, INSIDE, OUTSIDE
from ...features.targets import OPINION_LAYER
from ..crf import FORBIDDEN, Crf
from ..head import Head, Targets, Task
from ..inputs import Inputs
from ..lookup import Lookup
from ..settings import Count, CountOrZero, Share, Words
from . import heads

TAGS = NEITHER, BA, IA, BO, IO = range(5)
# Each tag in the aspect layer and in the opinion layer.
AS_BIO = [
    [OUTSIDE, OUTSIDE],
    [BEGIN, OUTSIDE],
    [INSIDE, OUTSIDE],
    [OUTSIDE, BEGIN],
    [OUTSIDE, INSIDE],
]
MAY_FOLLOW = [[tag not in (IA, IO) or last in (tag - 1, tag) for tag in TAGS] for last in TAGS]

# The labels of spaCy's English parsers, less the rare ones.
RELATIONS = (
    *("acl", "acomp", "advcl", "advmod", "amod", "appos", "attr", "aux", "auxpass", "cc", "ccomp"),
    *("compound", "conj", "dep", "det", "dobj", "mark", "neg", "nmod", "npadvmod", "nsubj"),
    *("nsubjpass", "nummod", "pcomp", "pobj", "poss", "prep", "prt", "punct", "relcl", "xcomp"),
)


@heads.register("rncrf")
class Rncrf(Head):
    """Wang, Pan, Dahlmeier and Xiao (2016), Recursive Neural Conditional Random Fields for
    Aspect-based Sentiment Analysis. It finds aspect and opinion terms and judges nothing.

    `TreeRnn` gives h. A CRF over the tags O, BA, IA, BO and IO has the emissions

        W [h_(i-1); h_i; h_(i+1); f_i] + b

    with learned vectors beyond the edges. The optional features f_i are the part of speech and
    whether the word is in `sentiment_words` and in `aspect_words`. The first `pretraining_steps`
    updates, and all of them without `crf`, use a softmax per word instead.
    """

    judges = False
    needs_parse = True
    # Which matrices are applied, and in what order, depends on the trees.
    exportable = False
    steps: Tensor
    has_seen_opinions: Tensor

    def __init__(
        self,
        task: Task,
        *,
        width: Count = 300,
        relations: Words = RELATIONS,
        crf: bool = True,
        opinion_tags: bool = True,
        pretraining_steps: CountOrZero = 0,
        parts_of_speech: bool = False,
        sentiment_words: Words = (),
        aspect_words: Words = (),
        dropout: Share = 0.3,
    ) -> None:
        super().__init__()
        if len(task.scopes) != 1:
            raise AbsaError("rncrf needs texts with every aspect marked, all in the same scope.")
        self.tag_layers = (*task.scopes, *[OPINION_LAYER] * opinion_tags)
        self.needs = ("heads", "heights", "relations", "lower_words")
        self.needs += ("parts_of_speech",) if parts_of_speech else ()
        self.pretraining_steps = pretraining_steps
        self.register_buffer("steps", torch.zeros(1, dtype=torch.int64))
        self.register_buffer("has_seen_opinions", torch.zeros(1, dtype=torch.bool))
        self.dropout = nn.Dropout(dropout)
        self.tree = TreeRnn(task.width, width, relations)
        self.edges = nn.Parameter(torch.zeros(2, width))
        self.word_classes = Lookup(PARTS_OF_SPEECH) if parts_of_speech else None
        lists = [words for words in (sentiment_words, aspect_words) if words]
        self.word_lists = nn.ModuleList(Lookup(map(str.lower, words)) for words in lists)
        n_features = len(lists) + (self.word_classes.size if self.word_classes else 0)
        self.emit = nn.Linear(3 * width + n_features, len(TAGS))
        self.crf = Crf(len(TAGS)) if crf else None

    def tag(self, x: Inputs) -> Tensor:
        emissions = self._emissions(x)
        if self.crf is None:
            path = emissions.argmax(-1)
        else:
            path = self.crf.viterbi(emissions, x.mask, x.mask.new_tensor(MAY_FOLLOW))
        return one_hot(path.new_tensor(AS_BIO)[path][..., : len(self.tag_layers)], 3).float()

    def loss(self, x: Inputs, gold: Targets) -> Tensor:
        self.steps += 1
        self.has_seen_opinions |= gold["tags"][:, :, 1:, BEGIN].any()
        emissions, allowed = self._emissions(x), allowed_tags(gold["tags"])
        if self.crf is None or self.steps.item() <= self.pretraining_steps:
            right = emissions.log_softmax(-1).masked_fill(~allowed, FORBIDDEN).logsumexp(-1)
            return -(right * x.mask).sum(1).mean()
        return self.crf.negative_log_likelihood(emissions, allowed, x.mask).mean()

    def _emissions(self, x: Inputs) -> Tensor:
        """[W, T, 5]. Opinion tags are closed until the training data has shown one."""
        h = self.dropout(self.tree(x, self.dropout(x.tokens)))
        real = x.mask[..., None]
        before = torch.where(pad(real[:, :-1], (0, 0, 1, 0)), h.roll(1, 1), self.edges[0])
        after = torch.where(pad(real[:, 1:], (0, 0, 0, 1)), h.roll(-1, 1), self.edges[1])
        features = [(words(x["lower_words"]) > 0)[..., None] for words in self.word_lists]
        if self.word_classes:
            features.append(
                one_hot(self.word_classes(x["parts_of_speech"]), self.word_classes.size)
            )
        emissions = self.emit(torch.cat([before, h, after, *features], dim=-1))
        closed = (torch.arange(len(TAGS), device=h.device) >= BO) & ~self.has_seen_opinions
        return emissions.masked_fill(closed, FORBIDDEN)


def allowed_tags(tags: Tensor) -> Tensor:
    """BIO layers [W, T, K, 3] to the five tags that agree with them, [W, T, 5].

    An unlabelled layer agrees with anything. A word that is both aspect and opinion is an aspect.
    """
    layers = pad(tags, (0, 0, 0, 2 - tags.shape[2]))
    aspect, opinion = ((layers > 0) | (layers.sum(-1, keepdim=True) == 0)).unbind(2)
    opinion = opinion & aspect[..., OUTSIDE, None]
    return torch.cat([opinion[..., :BEGIN], aspect[..., BEGIN:], opinion[..., BEGIN:]], dim=-1)


class TreeRnn(nn.Module):
    """h_i = tanh(W_v x_i + b + sum over children c of W_rel(c) h_c), from the leaves up.

    All nodes of one height are computed together. Relations outside the list share matrix 0.
    """

    def __init__(self, input_width: int, width: int, relations: Words) -> None:
        super().__init__()
        self.relations = Lookup(relations)
        self.word = nn.Linear(input_width, width)
        self.by_relation = nn.ModuleList(
            nn.Linear(width, width, bias=False) for _ in range(self.relations.size)
        )

    def forward(self, x: Inputs, tokens: Tensor) -> Tensor:
        """[W, T, D] to [W, T, width]."""
        n_windows, n_tokens = x.mask.shape
        first_node = torch.arange(n_windows, device=tokens.device)[:, None] * n_tokens
        parents = (x["heads"] + first_node).flatten()
        heights, relations = x["heights"].flatten(), self.relations(x["relations"]).flatten()
        order = (heights * self.relations.size + relations).argsort(stable=True)

        total = self.word(tokens).flatten(0, 1)  # the argument of each node's tanh, so far
        order = order[parents[order] != order]  # roots and padding send nothing
        for nodes in order.split(_run_lengths(heights[order].tolist())) if len(order) else ():
            own = relations[nodes].tolist()
            groups = zip(
                dict.fromkeys(own), total[nodes].tanh().split(_run_lengths(own)), strict=True
            )
            messages = torch.cat([self.by_relation[relation](h) for relation, h in groups])
            total = total.index_add(0, parents[nodes], messages)
        return total.tanh().reshape(n_windows, n_tokens, -1)


def _run_lengths(values: list[int]) -> list[int]:
    return [len(list(run)) for _, run in groupby(values)]
