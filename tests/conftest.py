import os
from pathlib import Path

import pytest
import spacy

from .tiny import save_tiny_transformer

os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


@pytest.fixture(scope="session", autouse=True)
def one_torch_thread():
    """Tiny networks gain nothing from threads, and lose much on a busy machine."""
    import torch

    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def nlp():
    """en_core_web_sm with the bundled model. Shared: do not change it."""
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("absa_polarity")
    return pipeline


@pytest.fixture(scope="session")
def host():
    """en_core_web_sm alone. Shared: do not change it."""
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def tiny_transformer(tmp_path_factory):
    """The path of a small untrained BERT, so that no test downloads a model."""
    return save_tiny_transformer(tmp_path_factory.mktemp("tiny-bert"))


@pytest.fixture(scope="session")
def data_mirror():
    folder = os.environ.get("SPACY_ABSA_DATA")
    if not folder:
        pytest.skip("SPACY_ABSA_DATA does not name a mirror of the public data")
    return Path(folder)
