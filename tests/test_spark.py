import os
import shutil
import sys

import pytest
import spacy

import spacy_absa
from spacy_absa.analysis.analyzer import Analyzer
from spacy_absa.analysis.settings import Settings
from spacy_absa.corpus.review import MAX_REVIEW_CHARS
from spacy_absa.errors import AbsaError

TEXTS = [
    "The screen is great but the batteries are terrible.",
    "🙂 Lovely soup.",
    None,
    "",
    "It came on Tuesday.",
    "a" * (MAX_REVIEW_CHARS + 1),
]


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        pytest.skip("Spark needs Java")
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        config = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.sql.execution.arrow.maxRecordsPerBatch": "2",
            "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
        }
        with SparkSession.builder.master("local[2]").config(map=config).getOrCreate() as spark:
            yield spark.createDataFrame(list(enumerate(TEXTS)), "id int, `review.body` string")


def on_one_process(settings):
    results = Analyzer.load(settings)([text or "" for text in TEXTS])
    return [None if "error" in result else result["aspects"] for result in results]


def collected(frame):
    assert frame.rdd.getNumPartitions() == 2
    return [row.asDict(recursive=True)["aspects"] for row in frame.collect()]


def test_spark_equals_one_process(reviews):
    found = collected(spacy_absa.add_aspects(reviews, "review.body"))
    assert found == on_one_process(Settings()) and len(found[0]) == 2


def test_a_model_folder_is_sent_to_the_workers(reviews, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("absa_polarity")
    nlp.to_disk(tmp_path / "model")
    topics = {"power": ["battery"]}
    expected = on_one_process(Settings(str(tmp_path / "model"), topics=topics))
    frame = spacy_absa.add_aspects(reviews, "review.body", model=tmp_path / "model", aspects=topics)
    shutil.rmtree(tmp_path / "model")
    assert collected(frame) == expected and expected[0][0]["topic"] == "power"


def test_a_query_on_the_aspects_runs_the_model_once(reviews, capsys):
    judged = spacy_absa.add_aspects(reviews, "review.body")
    for query in (judged.selectExpr("id", "inline(aspects)"), judged.filter("size(aspects) > 0")):
        query.explain()
        assert capsys.readouterr().out.count("ArrowEvalPython") == 1


def test_without_a_context_a_folder_is_refused_with_the_way_out(reviews, tmp_path, monkeypatch):
    nlp = spacy.blank("en")
    nlp.add_pipe("absa_polarity")
    nlp.to_disk(tmp_path)
    monkeypatch.delattr(type(reviews.sparkSession), "sparkContext")
    with pytest.raises(AbsaError, match="Spark Connect.*spacy package"):
        spacy_absa.add_aspects(reviews, "review.body", model=tmp_path)


def test_mistakes_fail_on_the_driver(reviews):
    with pytest.raises(AbsaError, match="one of: 'id', 'review.body'"):
        spacy_absa.add_aspects(reviews)
    with pytest.raises(AbsaError, match="output_column"):
        spacy_absa.add_aspects(reviews, "review.body", output_column="ID")
