import json
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
import spacy

from spacy_absa.analysis import analyzer, job, settings
from spacy_absa.analysis.analyzer import Analyzer, load_pipeline
from spacy_absa.analysis.journal import Journal, open_journal
from spacy_absa.analysis.matching import TopicMatcher
from spacy_absa.analysis.rows import open_rows
from spacy_absa.analysis.settings import Settings
from spacy_absa.corpus.review import MAX_REVIEW_CHARS
from spacy_absa.errors import AbsaError

from .saved_results import invoke, load, save, start

REVIEW = "The screen is great but the batteries are terrible."
VERDICTS = [("screen", "positive"), ("battery", "negative")]


def verdicts(result):
    return [(aspect["topic"], aspect["polarity"]) for aspect in result["aspects"]]


def numbered(tmp_path, n, text="Great food."):
    return save([{"id": i, "text": f"{text} {i}"} for i in range(n)], tmp_path / "in.jsonl")


def test_dirty_rows_give_one_result_each(tmp_path):
    texts = [REVIEW, REVIEW, "", "   ", "N/A", "42", f"Hm.\n{REVIEW}", "a " * MAX_REVIEW_CHARS]
    lines = "".join(f'00{i};"{text}";x\r\n' for i, text in enumerate(texts))
    (tmp_path / "in.csv").write_bytes(f"\ufeffExport\r\n\r\nid;Review;error\r\n{lines}".encode())
    run = invoke("analyze", tmp_path / "in.csv", "-o", tmp_path / "out.jsonl")
    results = load(tmp_path / "out.jsonl")
    assert [(r["id"], r["text"], r["input_error"]) for r in results] == [
        (f"00{i}", text, "x") for i, text in enumerate(texts)
    ]
    assert [verdicts(results[i]) for i in (0, 1, 2, 3, 6)] == [VERDICTS, VERDICTS, [], [], VERDICTS]
    for result in results:
        assert all(result["text"][a["start"] : a["end"]] == a["text"] for a in result["aspects"])
    assert ["error" in result for result in results] == [False] * 7 + [True]
    assert "8 reviews" in run.stderr and "1 review over 100,000 characters" in run.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.jsonl"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_flat_output_has_a_row_per_aspect_and_gives_the_same_report(tmp_path, suffix):
    rows = [{"score": "5", "body": f"= {REVIEW}"}, {"score": "1", "body": "It came on Tuesday."}]
    source, flat = save(rows, tmp_path / "in.jsonl"), tmp_path / f"out.{suffix}"
    invoke("analyze", source, "-o", flat)
    assert [(r["score"], int(r["row"]), r["aspect"] or None) for r in open_rows(flat)] == [
        ("5", 1, "screen"),
        ("5", 1, "batteries"),
        ("1", 2, None),
    ]
    assert float(next(iter(open_rows(flat)))["absa_score"]) > 0.5
    invoke("analyze", source, "-o", tmp_path / "out.jsonl")
    reports = [invoke("report", path, "--by", "score") for path in (flat, tmp_path / "out.jsonl")]
    assert reports[0].stdout == reports[1].stdout


def test_stdin_to_stdout_survives_a_lone_surrogate():
    line = json.dumps({"text": f"\ud83d {REVIEW}"})
    result = json.loads(invoke("analyze", "--format", "jsonl", "-o", "-", stdin=line).stdout)
    assert (result["text"], verdicts(result)) == (f"\ud83d {REVIEW}", VERDICTS)


def test_the_terminal_view_shows_text_as_text():
    shown = invoke("analyze", stdin=f"{REVIEW} [bold]:smile: \x1b[2J\n").stdout
    assert "[bold]:smile:  [2J" in shown and "\x1b" not in shown
    assert "+ screen     positive" in shown and "- batteries  negative" in shown


def test_without_a_parser_it_says_so_once(monkeypatch):
    monkeypatch.setattr(settings, "find_spec", lambda name: None)
    assert load_pipeline(Settings()).pipe_names == ["absa_polarity"]
    assert invoke("analyze", stdin="Good food.\nBad food.\n").stderr.count("without a parser") == 1


def test_own_topics_are_judged_and_absence_is_not_neutral(tmp_path):
    (tmp_path / "topics.txt").write_text("fabric\ndelivery: courier\nring\n")
    (tmp_path / "in.txt").write_text("The fabric is awful and the spring is noisy.\nOk.\n")
    for name in ("out.jsonl", "out.csv"):
        options = "--aspects", tmp_path / "topics.txt", "-o", tmp_path / name
        invoke("analyze", tmp_path / "in.txt", *options)
        assert invoke("report", tmp_path / name).stdout.count("not mentioned") == 2
    first, second = load(tmp_path / "out.jsonl")
    assert verdicts(first) == [("fabric", "negative")]
    assert first["not_mentioned"] == ["delivery", "ring"]
    assert second["not_mentioned"] == ["fabric", "delivery", "ring"]
    flat = [row["polarity"] for row in open_rows(tmp_path / "out.csv")]
    assert flat == ["negative"] + ["not mentioned"] * 5


def test_topics_match_whole_words_in_any_form():
    nlp = spacy.blank("en")
    topics = {"battery": [], "stamina": ["battery life"], "check-in": [], "ring": [], "A/C": []}
    text = "BATTERIES, battery  life, a spring, ringed, a/c, check in.the battery. Life"
    found = TopicMatcher(topics, nlp)(nlp(text))
    assert [(text[start:end], topic) for (start, end), topic in found] == [
        ("BATTERIES", "battery"),
        ("battery  life", "stamina"),
        ("a/c", "A/C"),
        ("check in", "check-in"),
        ("battery", "battery"),
    ]


def test_only_the_parser_is_loaded_and_the_vocabulary_stops_growing(monkeypatch):
    monkeypatch.setattr(analyzer, "_CACHED_WORDS", 0)
    run = Analyzer.load(Settings("en_core_web_sm"))
    assert run.nlp.pipe_names == ["tok2vec", "parser", "absa_polarity"]
    size = len(run.nlp.vocab.strings)
    for batch in range(3):
        results = run([f"{REVIEW} Order x{batch}y{i}z." for i in range(5)])
        assert [verdicts(result)[:2] for result in results] == [VERDICTS] * 5
    assert len(run.nlp.vocab.strings) == size


def test_a_bad_model_leaves_nothing_behind(tmp_path):
    source = numbered(tmp_path, 1)
    with pytest.raises(AbsaError, match="is not a pipeline"):
        invoke("analyze", source, "--model", tmp_path / "none", "-o", tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == [source]


def test_a_full_disk_loses_no_work(tmp_path, monkeypatch):
    source, output = numbered(tmp_path, 300), tmp_path / "out.jsonl"
    append = Journal.append

    def append_until_full(journal, results):
        if len(journal):
            journal._database.execute("PRAGMA max_page_count = 1")
        append(journal, results)

    with monkeypatch.context() as patch, pytest.raises(AbsaError, match="is full.*resume"):
        patch.setattr(Journal, "append", append_until_full)
        invoke("analyze", source, "-o", output)
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(job, "write_rows", lambda *_: tmp_path.write_text("no room"))
        invoke("analyze", source, "-o", output)
    assert not output.exists()
    assert "Resuming after 300 of 300" in invoke("analyze", source, "-o", output).stderr
    assert [result["id"] for result in load(output)] == list(range(300))


def test_progress_on_other_reviews_is_not_reused(tmp_path):
    output = tmp_path / "out.jsonl"
    with pytest.raises(KeyboardInterrupt), open_journal(output, "another job") as journal:
        journal.append([{"aspects": []}])
        with pytest.raises(AbsaError, match="Another run"):
            invoke("analyze", numbered(tmp_path, 1), "-o", output)
        raise KeyboardInterrupt
    assert "starting again" in invoke("analyze", tmp_path / "in.jsonl", "-o", output).stderr
    assert verdicts(load(output)[0]) == [("food", "positive")]


def test_a_killed_run_on_two_processes_resumes_to_the_same_result(tmp_path):
    source, output = numbered(tmp_path, 2000), tmp_path / "out.jsonl"
    journal = tmp_path / "out.jsonl.progress"
    with start("analyze", source, "-o", output, "--processes", 2, stderr=subprocess.PIPE) as run:
        # Two batches fill this much, so at least one is committed.
        while run.poll() is None and not (journal.exists() and journal.stat().st_size > 70_000):
            time.sleep(0.01)
        run.kill()
        # The workers hold the pipe open, so this ends only when they have gone too.
        run.communicate(timeout=60)
    assert not output.exists()
    with closing(sqlite3.connect(journal)) as database:
        assert 0 < database.execute("SELECT SUM(size) FROM batches").fetchone()[0] < 2000
    assert "Resuming after" in invoke("analyze", source, "-o", output).stderr
    invoke("analyze", source, "-o", tmp_path / "whole.jsonl")
    assert output.read_bytes() == (tmp_path / "whole.jsonl").read_bytes()
