import gzip

import numpy as np
import pytest
import spacy
from scipy.optimize import approx_fprime
from scipy.special import log_expit
from spacy.vectors import Vectors

from spacy_absa.adaptation import alignment
from spacy_absa.adaptation.latent_model import Autoencoder, Discriminator
from spacy_absa.adaptation.lexicon import Lexicon, induce_lexicon
from spacy_absa.adaptation.neighbours import unit
from spacy_absa.adaptation.word_table import WordTable
from spacy_absa.analysis.topics import read_topics
from spacy_absa.cli import lexicon as _command  # noqa: F401
from spacy_absa.errors import AbsaError
from spacy_absa.vectors import read_vectors

from .saved_results import invoke

N_WORDS = 400


def cloud(seed, width=12):
    """Clustered, as word vectors are. A Gaussian would look the same from every side."""
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(12, width)) * np.linspace(1.5, 0.5, width)
    return centres[rng.integers(12, size=N_WORDS)] + 0.5 * rng.normal(size=(N_WORDS, width))


def table(prefix, vectors):
    return WordTable.of((f"{prefix}{row}", vector) for row, vector in enumerate(vectors))


def rotated(vectors):
    """Word n of the source is word n of the target, which is rotated, noisy and shuffled."""
    rng = np.random.default_rng(1)
    rotation = alignment.closest_rotation(rng.normal(size=(vectors.shape[1],) * 2))
    turned = vectors @ rotation + 0.02 * rng.normal(size=vectors.shape)
    target = WordTable.of((f"t{row}", turned[row]) for row in rng.permutation(N_WORDS))
    return table("s", vectors), target, rotation


def precision(lexicon):
    found = lexicon.translate(lexicon.source.words)
    return np.mean([own[0].word[1:] == word[1:] for word, own in found.items()])


def save(words, path):
    lines = [" ".join([w, *map(str, v)]) for w, v in zip(words.words, words.vectors, strict=True)]
    path.write_text("\n".join([f"{len(lines)} {words.vectors.shape[1]}", *lines]))
    return path


def test_a_known_rotation_is_recovered():
    source, target, rotation = rotated(cloud(0))
    lexicon = induce_lexicon(source, target, restarts=1, steps=500, refine=False)
    left, right = lexicon.restarts[0].encoders
    assert alignment.closest_rotation(left @ right.T) == pytest.approx(rotation, abs=0.15)
    assert lexicon.converged
    assert precision(lexicon) > 0.95


def test_the_adversarial_model_alone_recovers_a_rotation():
    source, target, _ = rotated(cloud(0, width=6))
    options = {"restarts": 2, "start": "random", "refine": False}
    assert precision(induce_lexicon(source, target, steps=0, **options)) < 0.1
    assert precision(induce_lexicon(source, target, steps=2000, **options)) > 0.8


def test_procrustes_repairs_a_rough_alignment():
    source, target, rotation = rotated(cloud(0))
    rough = rotation + 0.1 * np.random.default_rng(0).normal(size=rotation.shape)
    refined = alignment.procrustes(unit(source.vectors), unit(target.vectors), [rough, np.eye(12)])
    assert refined == pytest.approx(rotation, abs=0.02)


def test_the_gradients_are_those_of_the_papers_losses():
    rng = np.random.default_rng(0)
    x, noise, is_source = rng.normal(size=(6, 3)), rng.normal(size=(6, 3)), np.arange(6) % 2
    coder, judge = Autoencoder(rng.normal(size=(3, 3)), lambda_kl=0.3), Discriminator(3, rng)
    coder.spread += 0.1 * rng.normal(size=(3, 3))

    def guess_loss(z, truth, weight, bias, output):
        logit = np.maximum(z @ weight + bias, 0) @ output
        return -log_expit(np.where(truth, logit, -logit)).sum()

    def coder_loss(weight, spread, spread_bias):
        mu, sigma = x @ weight, np.exp(x @ spread + spread_bias)
        z = mu + sigma * noise
        kl = (mu**2 + sigma**2 - 1 - np.log(sigma**2)).sum() / 2
        fooled = guess_loss(z, 1 - is_source, *judge.parameters)
        return ((x - z @ weight.T) ** 2).sum() + 0.3 * kl + 2 * fooled

    def check(loss, parameters, gradients):
        edges = np.cumsum([parameter.size for parameter in parameters])[:-1]

        def of_flat(flat):
            parts = zip(np.split(flat, edges), parameters, strict=True)
            return loss(*(part.reshape(parameter.shape) for part, parameter in parts))

        start = np.concatenate(parameters, axis=None).astype(float)
        numeric = approx_fprime(start, of_flat)
        assert np.concatenate(gradients, axis=None) == pytest.approx(numeric, abs=1e-3)

    sample = coder.sample(x, noise)
    own, d_z = judge.gradients(sample.z, is_source)
    check(lambda *weights: guess_loss(sample.z, is_source, *weights), judge.parameters, own)
    check(coder_loss, coder.parameters, coder.gradients(sample, 2 * d_z))


def test_csls_follows_its_definition():
    source, target = unit(cloud(0)[:30]), unit(cloud(1)[:40])
    cosines = source @ target.T
    hubs = np.sort(cosines)[:, -10:].mean(1, keepdims=True) + np.sort(cosines, 0)[-10:].mean(0)
    columns, scores = alignment.best_matches(source, target)
    assert (columns[:, 0] == (2 * cosines - hubs).argmax(axis=1)).all()
    assert scores[:, 0] == pytest.approx((2 * cosines - hubs).max(axis=1), abs=1e-5)


def test_translated_topics_lose_nothing_and_stay_apart():
    source, target, rotation = rotated(cloud(0))
    source.rows |= {"twin": 1, "two_words": 5}
    lexicon = Lexicon(source, target, [rotation, np.eye(12)])
    topics = {"S1": ["s2", "unheard"], "twin": ["two words"]}
    translated, kept = lexicon.translate_topics(topics)
    assert translated == {"t1": ["t2", "unheard"], "twin": ["t5"]}
    assert kept == ["twin", "unheard"]
    assert lexicon.translate(["unheard"]) == {"unheard": []}


def test_the_command_writes_pairs_and_topics(tmp_path):
    source, target, _ = rotated(cloud(0))
    topics, translated, pairs = (tmp_path / name for name in ("a.txt", "b.txt", "pairs.tsv"))
    topics.write_text("s1: s2, unheard\n")
    command = ["lexicon", save(source, tmp_path / "s.vec"), save(target, tmp_path / "t.vec")]
    command += ["--restarts", 1, "--steps", 20]
    invoke(*command, "-o", pairs, "--topics", topics, "--topics-output", translated)
    assert read_topics(translated) == {"t1": ["t2", "unheard"]}
    assert pairs.read_text().splitlines()[1].startswith("s0\tt0\t")
    assert invoke(*command).stdout.startswith("s0\tt0\t")


def test_unrelated_tables_write_nothing(tmp_path):
    files = [save(table("w", cloud(seed, 30)), tmp_path / f"{seed}.vec") for seed in (0, 1)]
    with pytest.raises(AbsaError, match="No restart converged"):
        invoke("lexicon", *files, "--restarts", 1, "--steps", 300, "-o", tmp_path / "pairs.csv")
    assert not (tmp_path / "pairs.csv").exists()


def test_a_score_near_zero_is_no_convergence_even_where_chance_is_negative():
    rng = np.random.default_rng(0)
    clumps = rng.normal(size=(8, 60))[rng.integers(8, size=N_WORDS)]
    source = table("s", rng.normal(size=(N_WORDS, 60)))
    target = table("t", clumps + 0.1 * rng.normal(size=clumps.shape))
    lexicon = induce_lexicon(source, target, restarts=1, steps=200)
    assert lexicon.restarts[0].mean_csls < 0.02
    assert not lexicon.converged


def test_tables_that_cannot_be_aligned():
    with pytest.raises(AbsaError, match="12 values a word and the target vectors 8"):
        induce_lexicon(table("s", cloud(0)), table("t", cloud(0, width=8)))
    with pytest.raises(AbsaError, match="at least 100"):
        induce_lexicon(table("s", cloud(0)[:20]), table("t", cloud(0)))


@pytest.mark.parametrize(
    "text",
    [
        "2 2\nsol 1 2\nmar 3 4\n",
        "sol 1 2\nmar 3 4",
        "\ufeff2 2\r\n\r\nsol\t1.0\t2e0 \r\n mar  3  4\r\n\r\n",
        "sol 1 2\nsol 9 9\nnada 0 0\nmar 3 4\n",
    ],
)
@pytest.mark.parametrize(("name", "pack"), [("v.txt", bytes), ("v.vec.gz", gzip.compress)])
def test_vector_files_as_they_are_saved(tmp_path, text, name, pack):
    (tmp_path / name).write_bytes(pack(text.encode()))
    loaded = WordTable.load(tmp_path / name)
    assert (loaded.words, loaded.vectors.tolist()) == (["sol", "mar"], [[1, 2], [3, 4]])


def test_words_may_hold_spaces(tmp_path):
    (tmp_path / "v.txt").write_text("a 1 2\n. . . 3 4\n\xa0 5 6\n7 7 8\n", encoding="utf-8")
    assert [word for word, _ in read_vectors(str(tmp_path / "v.txt"))] == [
        "a",
        ". . .",
        "\xa0",
        "7",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sol 1 2\nmar 3\n", "line 2"),
        ("sol 1 2\nmar 3 4 5\n", "line 2"),
        ("2 3\nsol 1 2\n", "line 2"),
        ("My vectors\nsol 1 2\n", "line 1"),
        ("sol 0,5 0,25\n", "line 1"),
        ("sol 1 nan\n", "'sol' must be finite"),
        ("", "must hold word vectors"),
    ],
)
def test_bad_vector_files(tmp_path, text, message):
    (tmp_path / "v.txt").write_text(text)
    with pytest.raises(AbsaError, match=message):
        WordTable.load(tmp_path / "v.txt")


def test_vectors_from_a_pipeline(tmp_path):
    nlp = spacy.blank("es")
    nlp.to_disk(tmp_path / "without")
    nlp.vocab.vectors = Vectors(data=np.array([[5, 6], [3, 4], [1, 2]], dtype="float32"))
    for word, row in [("sol", 2), ("mar", 1), ("soles", 2), ("pan", 0)]:
        nlp.vocab.vectors.add(nlp.vocab.strings.add(word), row=row)
    nlp.to_disk(tmp_path / "with")
    loaded = WordTable.load(tmp_path / "with", max_words=2)
    assert (loaded.words, loaded.row("Soles"), loaded.row("pan")) == (["sol", "mar"], 0, None)
    with pytest.raises(AbsaError, match="no table of word vectors"):
        WordTable.load(tmp_path / "without")
    with pytest.raises(AbsaError, match="no vectors file"):
        WordTable.load(tmp_path / "missing.vec")
