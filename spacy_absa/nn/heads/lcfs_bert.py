"""LCFS-BERT."""

from torch import Tensor

from ..inputs import Inputs
from . import heads
from .lcf_bert import LcfBert


@heads.register("lcfs_bert")
class LcfsBert(LcfBert):
    """Phan and Ogunbona (2020), Modelling Context and Syntactical Features for Aspect-based
    Sentiment Analysis.

    `LcfBert` with d the distance in the dependency tree, averaged over the aspect's words.
    """

    needs = ("mean_tree_distance",)
    needs_parse = True

    def distance(self, x: Inputs) -> Tensor:
        return x["mean_tree_distance"]
