"""Kills, damage and oversized input, through the commands."""

import gzip
import json
import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import spacy

from spacy_absa.analysis.analyzer import Analyzer
from spacy_absa.analysis.settings import Settings
from spacy_absa.corpus.readers.source import MAX_FILE_SIZE
from spacy_absa.corpus.review import MAX_REVIEW_CHARS
from spacy_absa.errors import AbsaError
from spacy_absa.tables import MAX_CELL_CHARS, MAX_LINE_CHARS, read_lines
from spacy_absa.training.output import load_pipeline

from . import tiny_training
from .saved_results import load, start
from .tiny import REVIEWS, verdicts

STORED = Path(__file__).parent / "fixtures/format-1/pipeline"
STORED_FILES = sorted(str(p.relative_to(STORED)) for p in STORED.rglob("*") if p.is_file())
MEMORY_CAP = 1_500_000_000
DAMAGE = {
    "missing": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "halved": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "garbage": lambda path: path.write_bytes(b"\xc1\xff" * 9),
}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="relies on Linux's RLIMIT_DATA")


@pytest.mark.parametrize("name", STORED_FILES)
def test_a_damaged_folder_gives_our_error_or_the_same_results(name, tmp_path):
    def through_analyze(folder):
        return Analyzer.load(Settings(str(folder)))(tiny_training.TEXTS)

    def through_evaluate(folder):
        return list(map(verdicts, load_pipeline(folder).pipe(tiny_training.TEXTS)))

    for run in (through_analyze, through_evaluate):
        expected = run(STORED)
        for kind, damage in DAMAGE.items():
            folder = shutil.copytree(STORED, tmp_path / run.__name__ / kind)
            damage(folder / name)
            try:
                assert run(folder) == expected
            except AbsaError as error:
                assert "damaged" in str(error) or "pipeline" in str(error)


def test_a_damaged_gzip_file_is_named(tmp_path):
    whole, path = gzip.compress(b"Good food.\n" * 999), tmp_path / "reviews.txt.gz"
    for content in (whole[:30], whole[:12] + b"\xff" * 9 + whole[21:], b"Not packed."):
        path.write_bytes(content)
        with pytest.raises(AbsaError, match="reviews.txt.gz is cut short or damaged"):
            list(read_lines(path))


def test_distillation_workers_end_with_a_killed_parent(tmp_path):
    script = tmp_path / "shards.py"
    script.write_text("""
import os, time
from pathlib import Path
from spacy_absa.training.distillation.shards import run_missing
def job(output, seconds):
    os.write(1, b"started\\n")
    time.sleep(seconds)
if __name__ == "__main__":
    run_missing(job, {Path("first"): 90, Path("second"): 90}, 2, "Waiting")
""")
    with subprocess.Popen([sys.executable, script], cwd=tmp_path, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"started\n"
        run.kill()
        # The workers hold the pipe open, so this ends only when they have gone too.
        run.communicate(timeout=60)


def test_train_resumes_after_sigkill(tiny_transformer, tmp_path):
    output = tmp_path / "model"
    settings = tiny_training.overrides("default", tiny_transformer)
    labels = tiny_training.write_labels(tmp_path, REVIEWS * tiny_training.COPIES)
    command = ["train", labels, "-o", output, "--config", "default", "--host", "blank:en"]
    command += ["--epochs", 4, "--dev-share", 0, "--no-augment"]
    command += [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    with start(*command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None and not any(output.glob("unfinished/checkpoints/[0-9]*")):
            time.sleep(0.005)
        run.kill()
    with pytest.raises(AbsaError, match="has not finished"):
        load_pipeline(output)
    with start(*command, stdout=subprocess.PIPE, text=True) as run:
        assert "Resuming after step" in run.communicate()[0]
    found = map(verdicts, spacy.load(output).pipe(tiny_training.TEXTS))
    assert list(found) == tiny_training.EXPECTED


def capped(*arguments):
    """The exit status and the messages of a command that may use `MEMORY_CAP` bytes."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    # Each thread of a maths library reserves memory that it never touches.
    env = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with start(*arguments, stderr=subprocess.PIPE, text=True, preexec_fn=cap, env=env) as run:
        messages = run.communicate()[1]
    return run.returncode, messages


def packed(path, head, n_chars):
    """A small file that unpacks to `head` and then one line of at least `n_chars` characters."""
    path.write_bytes(gzip.compress(head) + gzip.compress(b"a" * 10**6) * (n_chars // 10**6 + 1))
    return path


@linux_only
@pytest.mark.parametrize(
    ("name", "head", "n_chars", "message"),
    [
        ("reviews.txt.gz", b"Good.\n", 20 * MAX_LINE_CHARS, "a line of over"),
        ("reviews.jsonl.gz", b'{"text": "', 20 * MAX_LINE_CHARS, "a line of over"),
        ("reviews.csv.gz", b"id,text\n1,", MAX_CELL_CHARS, "a cell of over"),
    ],
)
def test_analyze_refuses_oversized_input_within_the_cap(name, head, n_chars, message, tmp_path):
    output = tmp_path / "out.jsonl"
    status, messages = capped("analyze", packed(tmp_path / name, head, n_chars), "-o", output)
    assert status == 1 and message in messages and not output.exists()


@linux_only
def test_an_oversized_review_costs_only_its_own_row(tmp_path):
    source, output = tmp_path / "reviews.txt", tmp_path / "out.jsonl"
    source.write_text(f"{'Good food. ' * 10 * MAX_REVIEW_CHARS}\nThe screen is great.\n")
    assert capped("analyze", source, "-o", output, "--processes", 1)[0] == 0
    too_long, short = load(output)
    assert "over the limit" in too_long["error"] and short["aspects"][0]["text"] == "screen"


@linux_only
def test_oversized_labels_are_refused_within_the_cap(tmp_path):
    with (tmp_path / "labels.jsonl").open("wb") as file:
        file.truncate(MAX_FILE_SIZE + 1)
    status, messages = capped("convert", tmp_path / "labels.jsonl", "-o", tmp_path / "out.spacy")
    assert status == 1 and "GB. Split it up" in messages
