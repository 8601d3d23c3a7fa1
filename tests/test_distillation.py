from dataclasses import replace

import pytest
import spacy
import torch

from spacy_absa.errors import AbsaError
from spacy_absa.nn.compression import ACTIVATION_LIMIT, outlier_losses
from spacy_absa.nn.layers import kernel_alignment
from spacy_absa.training.distillation import labelling, student
from spacy_absa.training.distillation.launcher import distill
from spacy_absa.training.distillation.pool import Source, write_pool

from . import tiny
from .tiny import REVIEWS, verdicts
from .tiny_training import TEXTS

NAMES = {"positive": "good", "negative": "bad", "neutral": "meh"}


@pytest.fixture(scope="module")
def teacher(host, tiny_transformer, tmp_path_factory):
    renamed = [
        replace(r, aspects=tuple(replace(a, polarity=NAMES[a.polarity]) for a in r.aspects))
        for r in REVIEWS
    ]
    folder = tmp_path_factory.mktemp("teacher")
    tiny.train(tiny.transformer_model(tiny_transformer), tiny.examples(host, renamed)).to_disk(
        folder
    )
    return folder


def test_a_shrunken_student_learns_what_its_teacher_says(teacher, host, tiny_transformer, tmp_path):
    taught = spacy.load(teacher).get_pipe("absa_polarity").shim.spec
    nlp = spacy.blank("en")
    model = tiny.transformer_model(tiny_transformer)
    shim = nlp.add_pipe("absa_polarity", config={"model": model}).shim
    shim.prepare((), labels=taught.labels, scopes=taught.scopes, opinions=True)
    nlp.to_disk(tmp_path / "untrained")
    unlabelled = [replace(review, aspects=(), complete=False) for review in REVIEWS]
    write_pool([Source(unlabelled, variations=0)], tmp_path / "pool", "en_core_web_sm")
    labelling.label_pool(
        tmp_path / "pool",
        tmp_path / "soft",
        [teacher] * 2,
        tmp_path / "untrained",
        batch_tokens=999,
    )
    schedule = student.Schedule(epochs=200, learn_rate=5e-3, layers=1, feed_forward=32)
    student.train_student(shim, tmp_path / "soft", schedule, tmp_path / "step")
    nlp.to_disk(tmp_path / "trained")
    reloaded = spacy.load(tmp_path / "trained")
    config = reloaded.get_pipe("absa_polarity").shim.spec.encoder["config"]
    assert (config["num_hidden_layers"], config["intermediate_size"]) == (1, 32)
    assert verdicts(reloaded(host(TEXTS[3]))) == [("pump", "bad"), ("lid", "good")]


def test_distill_resumes_without_labelling_again(teacher, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    output = tmp_path / "model"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(student, "train_student", interrupt)
        distill(TEXTS, [teacher], output, epochs=1)
    with pytest.raises(AbsaError, match="other inputs"):
        distill(TEXTS[:3], [teacher], output, epochs=1)
    monkeypatch.setattr(labelling, "_label_shard", interrupt)
    distill(TEXTS, [teacher], output, epochs=1)
    nlp = spacy.load(output)
    assert nlp.get_pipe("absa_polarity").shim.is_exported
    assert set(nlp(TEXTS[0])._.aspects[0]._.polarity_scores) == set(NAMES.values())


def test_a_pipeline_without_our_component_cannot_teach(tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(AbsaError, match="cannot teach"):
        distill(TEXTS, [tmp_path / "blank"], tmp_path / "model")


def test_only_inputs_above_the_limit_count_as_outliers():
    layer, x = torch.nn.Linear(4, 2), torch.ones(2, 3, 4)
    x[0, 1, 2] = -ACTIVATION_LIMIT * torch.e
    with outlier_losses(layer) as losses:
        layer(x)
    layer(x)
    assert losses == [pytest.approx(0.5)]


def test_kernel_alignment_ignores_rotation_scale_and_offset():
    torch.manual_seed(0)
    vectors, rotation = torch.randn(200, 8), torch.linalg.qr(torch.randn(8, 8)).Q
    assert kernel_alignment(vectors, 3 * vectors @ rotation + 1) == pytest.approx(1, abs=1e-4)
    assert kernel_alignment(vectors, torch.randn(200, 5)) < 0.1
