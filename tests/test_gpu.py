"""Run these on a machine with a CUDA GPU. The ones about `spacy.prefer_gpu()` also need CuPy."""

import io

import numpy as np
import pytest
import spacy
import torch
from thinc.api import get_current_ops, set_current_ops

from spacy_absa.runtime import device
from spacy_absa.training import api

from . import tiny, tiny_training
from .tiny import REVIEWS, verdicts
from .tiny_training import EXPECTED

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

TEXTS = [
    "The kettle is wonderful, but its handle is terrible.",
    "We loved the terrace. The waiter was rude.",
    "It came in a box.",
]


@pytest.fixture(autouse=True)
def cpu_around_each_test(host, monkeypatch):
    """Both preferences are global. Asking for `host` first keeps that pipeline on the CPU."""
    ops = get_current_ops()
    monkeypatch.setattr(device, "_gpu_preferred", False)
    yield
    set_current_ops(ops)


@pytest.fixture(params=["torch", "cupy"])
def prefer_gpu(request):
    if request.param == "cupy":
        pytest.importorskip("cupy")
    return device.prefer_gpu if request.param == "torch" else spacy.prefer_gpu


def network_device(nlp):
    return nlp.get_pipe("absa_polarity").shim.torch_engine.network.device.type


def bundled():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("absa_polarity")
    return nlp


def scores(docs):
    return np.array([list(a._.polarity_scores.values()) for d in docs for a in d._.aspects])


def test_the_bundled_model_agrees_with_the_cpu(prefer_gpu):
    on_cpu = list(bundled().pipe(TEXTS))
    assert prefer_gpu()
    nlp = bundled()
    on_gpu = list(nlp.pipe(TEXTS))
    shim = nlp.get_pipe("absa_polarity").shim
    assert shim.engine is shim.torch_engine
    assert network_device(nlp) == "cuda"
    assert list(map(verdicts, on_gpu)) == list(map(verdicts, on_cpu))
    np.testing.assert_allclose(scores(on_gpu), scores(on_cpu), atol=0.05)


def test_nothing_moves_to_the_gpu_unasked():
    assert bundled().get_pipe("absa_polarity").shim.device == "cpu"


def test_training_learns_in_mixed_precision(prefer_gpu, host, tiny_transformer):
    examples = tiny.examples(host)
    parsed = [host(review.text) for review in REVIEWS]
    assert prefer_gpu()
    nlp = tiny.train(tiny.transformer_model(tiny_transformer), examples, steps=150)
    assert network_device(nlp) == "cuda"
    assert [verdicts(nlp(doc)) for doc in parsed] == EXPECTED

    pipe, types = nlp.get_pipe("absa_polarity"), []
    encoder = pipe.shim.torch_engine.network.encoder
    linear = next(m for m in encoder.modules() if isinstance(m, torch.nn.Linear))
    linear.register_forward_hook(lambda module, inputs, output: types.append(output.dtype))
    pipe.update(examples)
    native = device.has_bfloat16(torch.device("cuda"))
    assert types == [torch.bfloat16 if native else torch.float32]


@pytest.mark.parametrize("config", ["default", "cnn", "transformer_listener"])
def test_a_config_trains_on_the_gpu_and_then_runs_on_a_cpu(config, tiny_transformer, tmp_path):
    if config != "default":
        pytest.importorskip("cupy")
    cpu_ops = get_current_ops()
    trained = tiny_training.run(tmp_path, config, tiny_transformer)
    assert network_device(trained) == "cuda"
    assert config == "default" or trained.get_pipe("tagger").model.ops.name == "cupy"
    assert [verdicts(trained(review.text)) for review in REVIEWS] == EXPECTED

    set_current_ops(cpu_ops)
    device._gpu_preferred = False
    reloaded = spacy.load(tmp_path / "model")
    assert reloaded.get_pipe("absa_polarity").shim.device == "cpu"
    assert [verdicts(reloaded(review.text)) for review in REVIEWS] == EXPECTED


def test_fine_tuning_resumes_on_the_gpu(tmp_path):
    labels, output = tiny_training.write_labels(tmp_path), tmp_path / "model"
    with pytest.raises(KeyboardInterrupt):
        api.train(
            labels,
            output,
            epochs=3,
            augment=False,
            log=tiny_training.InterruptingLog(after_epoch=1),
        )
    log = io.StringIO()
    nlp = api.train(labels, output, epochs=3, augment=False, log=log)
    assert "Resuming after step 1" in log.getvalue()
    assert network_device(nlp) == "cuda"
    assert verdicts(nlp("The pump is great.")) == [("pump", "positive")]
