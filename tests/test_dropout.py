import pytest
import torch

from spacy_absa.nn.dropout import drop


@pytest.mark.parametrize("p", [0, 0.1, 0.7])
def test_drops_its_share_in_every_position_and_keeps_the_mean(p):
    torch.manual_seed(0)
    dropped = drop(torch.ones(20_001, 8), p)
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([p] * 8, abs=0.015)
    assert dropped.mean() == pytest.approx(1, abs=0.015)
