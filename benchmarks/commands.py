"""Wall time of each command, and of Spark, on a small and a larger input, start-up included."""

import os
import sys
import time
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import srsly

from scripts import datasets
from spacy_absa.analysis.rows import Row
from spacy_absa.analysis.writers import write_rows
from spacy_absa.corpus.readers.jsonl import as_row

from . import propagation
from .scale import measure, shuffled_reviews

Figures = dict[str, dict[str, float]]

SIZES = (10, 1000)
# Enough reviews for the start-up to be a small part of the time.
MANY = 5000


def analysis(reviews: list[Row], folder: Path) -> Figures:
    figures = {}
    for n in SIZES:
        for source, output in (
            ("csv", "jsonl"),
            ("xlsx", "csv"),
            ("parquet",) * 2,
            ("jsonl", "xlsx"),
        ):
            path = folder / f"reviews{n}.{source}"
            write_rows(reviews[:n], path, ["source", "date", "text"])
            name = f"analyze {n} reviews, {source} to {output}"
            figures[name] = measure("analyze", path, "-o", folder / f"results{n}.{output}")
        results, page = folder / f"results{n}.jsonl", folder / f"report{n}.html"
        figures[f"report {n} reviews"] = measure("report", results, "-o", page)
    return figures


def second_core(reviews: list[Row], folder: Path) -> Figures:
    path = folder / "many.csv"
    write_rows(reviews[:MANY], path, ["source", "date", "text"])
    return {
        f"analyze {MANY} reviews, --processes {n}": measure(
            "analyze", path, "-o", folder / f"many{n}.jsonl", "--processes", n
        )
        for n in (1, 2)
    }


def spark(reviews: list[Row]) -> Figures:
    from pyspark.sql import SparkSession

    from spacy_absa import add_aspects

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    config = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}
    figures = {}
    with SparkSession.builder.master("local[2]").config(map=dict(config)).getOrCreate() as session:
        for n in SIZES:
            frame = session.createDataFrame([(row["text"],) for row in reviews[:n]], "text string")
            start = time.perf_counter()
            add_aspects(frame, "text").collect()
            figures[f"spark {n} reviews"] = {"seconds": round(time.perf_counter() - start, 1)}
    return figures


def labelled(data: Path, folder: Path) -> Figures:
    reviews = datasets.load(data, datasets.SEMEVAL14).train["laptop14"]
    figures = {}
    for n in (*SIZES, 300):
        srsly.write_jsonl(folder / f"labels{n}.jsonl", map(as_row, reviews[:n]))
    for n in SIZES:
        labels = folder / f"labels{n}.jsonl"
        figures[f"convert {n} sentences"] = measure("convert", labels, "-o", folder / f"{n}.spacy")
        figures[f"evaluate {n} sentences"] = measure("evaluate", labels)
    labels = folder / "labels300.jsonl"
    return {**figures, "train 300 sentences": measure("train", labels, "-o", folder / "model")}


def adaptation(data: Path, folder: Path) -> Figures:
    source, target, output = (folder / f"{name}.csv" for name in ("books", "kitchen", "labelled"))
    for path in (source, target):
        pairs = list(zip(*propagation.reviews(path.stem), strict=True))[::10]
        write_rows([{"text": t, "label": label} for t, label in pairs], path, ["text", "label"])
    vectors = [data / "bilingual" / "es-en" / f"word2vec.{lang}" for lang in ("es", "en")]
    return {
        "propagate 200 to 200 reviews": measure("propagate", source, target, "-o", output),
        "lexicon, one restart": measure(
            "lexicon", *vectors, "--restarts", 1, "--force", "-o", folder / "pairs.tsv"
        ),
    }


def glossary(reviews: list[Row], folder: Path) -> Figures:
    """Each page defines the starting term and twenty others, with review text as the glosses."""
    pairs, figures = folder / "pairs.csv", {}
    pairs.write_text("domain,term,hypernym\nkitchen,whisk,tool\n", encoding="utf-8")
    glosses = iter(escape(" ".join(row["text"].split()[:25])) for row in reviews)
    for n in SIZES:
        (pages := folder / f"pages{n}").mkdir()
        for page in range(n):
            entries = {"whisk": "A tool for beating eggs."}
            entries |= {f"term {page} {i}": next(glosses) for i in range(20)}
            items = "".join(f"<dt>{term}</dt><dd>{gloss}</dd>" for term, gloss in entries.items())
            (pages / f"{page}.html").write_text(f"<h1>Glossary</h1><dl>{items}</dl>", "utf-8")
        output = folder / f"entries{n}.csv"
        figures[f"glossary {n} pages"] = measure("glossary", pairs, pages, "-o", output)
    return figures


def measure_all(data: Path) -> Figures:
    reviews = shuffled_reviews(data / "unlabelled")
    with TemporaryDirectory() as name:
        folder = Path(name)
        return {
            **analysis(reviews, folder),
            **second_core(reviews, folder),
            **spark(reviews),
            **labelled(data, folder),
            **adaptation(data, folder),
            **glossary(reviews, folder),
        }
