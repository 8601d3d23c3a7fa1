"""Results as `analyze` writes them, made without a model."""

import json
import subprocess
import sys

from spacy_absa.analysis.rows import Rows

COMMAND = [sys.executable, "-m", "spacy_absa"]


def record(text, *verdicts, **columns):
    """Each verdict is (aspect, polarity) or (aspect, polarity, opinion), all found in the text."""

    def span(words):
        return {"start": text.index(words), "end": text.index(words) + len(words), "text": words}

    aspects = [
        {**span(words), "polarity": polarity, "score": 0.9, "opinions": list(map(span, opinions))}
        for words, polarity, *opinions in verdicts
    ]
    return {**columns, "text": text, "aspects": aspects}


def praise(topic, n=1, **columns):
    return [record(f"The {topic} is great.", (topic, "positive", "great"), **columns)] * n


def complaints(topic, n=1, **columns):
    return [record(f"The {topic} is awful.", (topic, "negative", "awful"), **columns)] * n


def as_rows(records):
    columns = dict.fromkeys(name for entry in records for name in entry)
    return Rows("results", list(columns), lambda: records)


def save(records, path):
    path.write_text("".join(json.dumps(entry) + "\n" for entry in records))
    return path


def load(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def start(*arguments, **options):
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **options)


def invoke(*arguments, stdin=None):
    """Run a command in this process, where the model loads only once. Errors are raised."""
    from typer.testing import CliRunner

    from spacy_absa.cli import analyze, app, report  # noqa: F401

    return CliRunner().invoke(app, list(map(str, arguments)), stdin, catch_exceptions=False)
