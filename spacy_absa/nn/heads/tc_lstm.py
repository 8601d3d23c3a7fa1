"""TC-LSTM."""

from torch import Tensor

from ..inputs import Inputs
from ..layers import append
from . import heads
from .td_lstm import TdLstm


@heads.register("tc_lstm")
class TcLstm(TdLstm):
    """From the same paper as `TdLstm`: every input word has the mean aspect vector appended."""

    vectors_per_word = 2

    def states(self, x: Inputs) -> Tensor:
        return self.lstm(self.dropout(append(x.sentence, x.aspect_mean)), x.sentence_mask)
