import pytest
import torch

from spacy_absa.nn.encoders import build_encoder
from spacy_absa.nn.unpadding import FIRST_POSITION, run_unpadded

SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 50}


@pytest.mark.parametrize("model_type", FIRST_POSITION)
def test_vectors_and_gradients_are_those_of_the_padded_batch(model_type):
    torch.manual_seed(0)
    config = {"model_type": model_type, "intermediate_size": 8, "initializer_range": 0.5, **SIZES}
    encoder = build_encoder({"kind": "transformer", "config": config}).double().eval()
    mask = torch.arange(300) < torch.tensor([[4], [300], [1], [290]])
    ids, types = torch.randint(3, 50, mask.shape) * mask, torch.randint(2, mask.shape) * mask
    weights = torch.randn(int(mask.sum()), 16)

    def with_gradients(vectors):
        return vectors[mask], torch.autograd.grad((vectors[mask] * weights).sum(), parameters)

    parameters = list(encoder.parameters())
    padded = with_gradients(encoder(ids, types, mask.long()))
    unpadded = with_gradients(run_unpadded(encoder.transformer, ids, types, mask.long()))
    torch.testing.assert_close(unpadded, padded)
