"""The component's cost beside the pipeline that it is added to.

SPACY_ABSA_DATA=DIR python -m benchmarks.component
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from scripts import datasets
from spacy_absa.analysis.rows import open_rows
from spacy_absa.corpus.readers import read_reviews
from spacy_absa.host import DEFAULT_HOST, load_host
from spacy_absa.runtime.device import prefer_gpu

from .files import DATA

REPEATS = 2
ROUNDS = 5

_START_UP = """
import re, sys, time
start = time.perf_counter()
import spacy
nlp = spacy.load("en_core_web_sm")
nlp("Warm up.")
host = time.perf_counter() - start
nlp.add_pipe("absa_polarity")
nlp("The first result is good.")
first = time.perf_counter() - start
for doc in nlp.pipe(sys.stdin):
    doc._.aspects
# Not getrusage, whose peak is inherited from the parent process.
peak_kb = re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]
print(host, first, int(peak_kb) * 1024)
"""


def inputs(data: Path) -> dict[str, list[str]]:
    test = datasets.load_test(data, datasets.SEMEVAL14)
    tweets = read_reviews(data / "twitter-acl14/test.raw")

    def reviews(name: str, n: int) -> list[str]:
        rows = open_rows(data / "unlabelled" / f"{name}.txt.gz", file_format="txt")
        return [row["text"] for row in rows][:n]

    return {
        "sentences": [review.text for review in test["rest14"]],
        "tweets": [review.text for review in tweets][:500],
        "product reviews": reviews("home-amazon", 200),
        "airline reviews": reviews("airlines-skytrax", 80),
    }


def seconds(
    work: Callable[[], object],
    clock: Callable[[], float] = time.process_time,
    repeats: int = REPEATS,
) -> float:
    """The best of a few runs."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def with_component(nlp: Language, **config: Any) -> Language:
    nlp.add_pipe("absa_polarity", config=config)
    nlp("Warm up, which is good.")
    return nlp


def in_turns(
    runs: Mapping[str, Callable[[], object]], clock: Callable[[], float]
) -> dict[str, float]:
    """The median seconds of each. They take turns, so that a slow minute slows all alike."""
    rounds = [[seconds(run, clock, repeats=1) for run in runs.values()] for _ in range(ROUNDS)]
    return dict(zip(runs, map(median, zip(*rounds, strict=True)), strict=True))


def read_aspects(run: Callable[[Any], Iterable[Doc]], texts: Sequence[Any]) -> object:
    return [doc._.aspects for doc in run(texts)]


def costs(host: Language, texts: Sequence[str]) -> dict[str, float]:
    """CPU milliseconds per text, and the batched component as a share of the batched host."""
    finder = with_component(spacy.blank("en", vocab=host.vocab)).get_pipe("absa_polarity")
    judge = with_component(spacy.blank("en", vocab=host.vocab))
    docs = list(host.pipe(texts))
    given = [doc.copy() for doc in finder.pipe(docs)]  # type: ignore[attr-defined]
    for doc in given:
        doc.spans["aspect_terms"] = doc._.aspects
    runs: dict[str, Callable[[], object]] = {
        "host": lambda: list(host.pipe(texts)),
        "component": partial(read_aspects, finder.pipe, docs),  # type: ignore[attr-defined]
        "host_one_by_one": lambda: [host(text) for text in texts],
        "component_one_by_one": lambda: [finder(doc)._.aspects for doc in docs],
        "given_targets": partial(read_aspects, judge.pipe, given),
    }
    ms = {name: 1000 * s / len(texts) for name, s in in_turns(runs, time.process_time).items()}
    return {**ms, "share_of_host": ms["component"] / ms["host"]}


def rate(run: Callable[[Any], Iterable[Doc]], texts: Sequence[Any]) -> float:
    """Texts per second of wall time."""
    return len(texts) / seconds(partial(read_aspects, run, texts), time.perf_counter)


def throughput(sentences: Sequence[str]) -> dict[str, float]:
    """From raw text to aspects, on one thread."""
    hosts = {
        "parser_and_component": load_host(),
        "whole_host_and_component": spacy.load(DEFAULT_HOST),
        "no_parser": spacy.blank("en"),
    }
    return {name: rate(with_component(host).pipe, sentences) for name, host in hosts.items()}


def second_core(texts: Sequence[str]) -> dict[str, float]:
    """The speed on two cores as a multiple of that on one."""
    one, two = with_component(load_host()), with_component(load_host(), threads=2)
    # A second's work would mostly time the starting and stopping of workers.
    docs, stream = list(load_host().pipe(texts)) * 4, list(texts) * 4
    pipes: list[Any] = [nlp.get_pipe("absa_polarity") for nlp in (one, two)]
    processes = partial(one.pipe, n_process=2, batch_size=len(texts) // 4)
    runs = {
        "component": partial(read_aspects, pipes[0].pipe, docs),
        "component_threads": partial(read_aspects, pipes[1].pipe, docs),
        "whole": partial(read_aspects, one.pipe, stream),
        "threads": partial(read_aspects, two.pipe, stream),
        "processes": partial(read_aspects, processes, stream),
    }
    took = in_turns(runs, time.perf_counter)
    return {
        "threads_component": took["component"] / took["component_threads"],
        "threads_with_parser": took["whole"] / took["threads"],
        "processes_with_parser": took["whole"] / took["processes"],
    }


def on_gpu(sentences: Sequence[str]) -> float | None:
    """Sentences per second, with the parser on the CPU. Later models stay on the GPU."""
    return rate(with_component(load_host()).pipe, sentences) if prefer_gpu() else None


def long_documents(data: Path) -> dict[int, float]:
    """The component's CPU seconds for one document, by its length in characters."""
    rows = open_rows(data / "unlabelled/airlines-skytrax.txt.gz", file_format="txt")
    text, host = " ".join(row["text"] for row in rows), load_host()
    component = with_component(spacy.blank("en", vocab=host.vocab))
    docs = {n: host(text[:n]) for n in (5_000, 50_000, 500_000)}
    return {n: seconds(lambda d=doc: component(d)._.aspects, repeats=1) for n, doc in docs.items()}  # type: ignore[misc]


def start_up(python: str, texts: Sequence[str]) -> dict[str, float]:
    """In a new process on Linux: seconds to the first results, and peak memory after `texts`."""
    command = [python, "-c", _START_UP]
    run = subprocess.run(
        command, input="\n".join(texts), capture_output=True, text=True, check=True
    )
    host, first, peak = map(float, run.stdout.split())
    return {"host_s": host, "first_result_s": first, "peak_mb": peak / 1e6}


def measure(data: Path, base_python: str) -> dict[str, Any]:
    texts, host = inputs(data), spacy.load(DEFAULT_HOST)
    return {
        "cpu_ms_per_text": {name: costs(host, own) for name, own in texts.items()},
        "sentences_per_s": throughput(texts["sentences"]),
        "second_core": {
            name: second_core(texts[name]) for name in ("sentences", "product reviews")
        },
        "document_cpu_s": long_documents(data),
        "start_up": {name: start_up(base_python, own) for name, own in texts.items()},
        "gpu_sentences_per_s": on_gpu(texts["sentences"]),
    }


if __name__ == "__main__":
    print(json.dumps(measure(DATA, sys.executable), indent=1))
