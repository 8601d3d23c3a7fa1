import subprocess
import sys

import pandas as pd
import pytest

import spacy_absa
from spacy_absa.components.colors import POLARITY_COLORS
from spacy_absa.errors import AbsaError

REVIEW = "The screen is great but the batteries are terrible."


def test_importing_the_package_imports_nothing_heavy():
    code = "import sys, spacy_absa; print({'spacy', 'pandas', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_list_becomes_a_row_per_aspect():
    results = spacy_absa.analyze([REVIEW, None, "It came on Tuesday."])
    assert results["row"].tolist() == [1, 1, 2, 3]
    assert results["topic"].dropna().tolist() == ["screen", "battery"]
    assert results["polarity"].dropna().tolist() == ["positive", "negative"]
    assert spacy_absa.analyze([]).columns.tolist() == results.columns.tolist()


def test_a_frame_keeps_its_columns_types_and_index(tmp_path):
    columns = {"id": ["007", "8"], "score": [5, 1], "Review": [REVIEW, pd.NA]}
    frame = pd.DataFrame(columns, index=["a", "a"]).assign(day=pd.Timestamp("2024-03-01"))
    results = spacy_absa.analyze(frame)
    pd.testing.assert_frame_equal(results[frame.columns], frame.iloc[[0, 0, 1]])
    topics = spacy_absa.summarize(results, by="id")
    assert topics[["id", "topic", "praise", "complaints"]].to_numpy().tolist() == [
        ["007", "screen", 1, 0],
        ["007", "batteries", 0, 1],
    ]
    spacy_absa.report(results, tmp_path / "report.html", date="day")
    assert "id 007 · 2024-03-01" in (tmp_path / "report.html").read_text("utf-8")


def test_own_topics_with_a_loaded_pipeline(nlp):
    results = spacy_absa.analyze(REVIEW, model=nlp, aspects={"power": "battery", "price": []})
    assert results[["topic", "polarity"]].to_numpy().tolist() == [
        ["power", "negative"],
        ["price", "not mentioned"],
    ]


def test_joined_results_are_summed_under_the_users_topic():
    texts = ["The courier was rude.", "The courier was great."]
    joined = pd.concat(spacy_absa.analyze(t, aspects={"delivery": ["courier"]}) for t in texts)
    topics = spacy_absa.summarize(joined)
    assert topics[["topic", "praise", "complaints"]].to_numpy().tolist() == [["delivery", 1, 1]]


def test_rendering_colours_aspects_and_escapes_text(nlp, host):
    html = spacy_absa.render(f"{REVIEW} <b>")
    assert POLARITY_COLORS["POSITIVE"] in html and POLARITY_COLORS["NEGATIVE"] in html
    assert "&lt;b&gt;" in html._repr_html_()
    assert spacy_absa.render([nlp(REVIEW)]) == spacy_absa.render(REVIEW)
    with pytest.raises(AbsaError, match="not analysed"):
        spacy_absa.render(host(REVIEW))
