import csv
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest
from openpyxl import load_workbook

from spacy_absa.analysis.rows import open_rows
from spacy_absa.analysis.writers import check_output, json_line, write_rows
from spacy_absa.errors import AbsaError


def rows_of(tmp_path, name, content, **options):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return open_rows(tmp_path / name, **options)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_what_is_written_is_read_back(tmp_path, suffix):
    rows = [{"id": "007", "text": 'Café "A",\nB 🙂'}, {"id": "-5", "text": "N/A"}]
    write_rows(rows, tmp_path / f"out.{suffix}", ["id", "text"])
    assert list(open_rows(tmp_path / f"out.{suffix}")) == rows
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("id,Review_Text\n1,Fine\n", "Review_Text"),
        ("id,Meinung\n1,Das Essen war sehr gut\n", "Meinung"),
        ("review,words\n17,The soup was very good\n", "words"),
        ("title,TEXT\nThe best thing ever made,Good\n", "TEXT"),
        ("avis\nBien\n", "avis"),
    ],
)
def test_an_unambiguous_text_column_is_found(tmp_path, content, column):
    assert rows_of(tmp_path, "in.csv", content).text_column() == column


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("review,comment\nGood,Bad\n", "one of: 'review', 'comment'"),
        ("pros,cons\nThe lid is very good,The jug is very bad\n", "one of: 'pros', 'cons'"),
        ("1,The lid is very good\n2,The jug is very bad\n", "not a header"),
    ],
)
def test_an_unclear_text_column_is_asked_for(tmp_path, content, message):
    with pytest.raises(AbsaError, match=message):
        rows_of(tmp_path, "in.csv", content).text_column()


def test_a_named_column_is_found_in_any_case(tmp_path):
    rows = rows_of(tmp_path, "in.csv", "My Notes,b\nx,y\n")
    assert rows.text_column("my_notes") == "My Notes"
    with pytest.raises(AbsaError, match="no column 'c'"):
        rows.text_column("c")


def test_plain_text_has_a_row_per_line(tmp_path):
    rows = rows_of(tmp_path, "in.txt", "\ufeffa, b\r\n\r\nc\u2028d")
    assert [row["text"] for row in rows] == ["a, b", "", "c\u2028d"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.jsonl", '{"text": "a"}\n{"text": "b', "line 2"),
        ("in.json", '[{"text": "a"}]', "one whole JSON object a line"),
        ("in.txt", "id\ttext\n1\ta\n", "--format csv"),
        ("in", '{"text": "a"}\n', "--format jsonl"),
        ("in.xls", "", "Save the reviews as"),
        ("in.xlsx", "text", "not an Excel workbook"),
        ("in.parquet", "text", "not a whole Parquet file"),
    ],
)
def test_unreadable_files_name_the_fix(tmp_path, name, content, message):
    with pytest.raises(AbsaError, match=message):
        rows_of(tmp_path, name, content)


def test_formulas_stay_text_in_a_spreadsheet(tmp_path):
    texts = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "-2.5", "a=b"]
    rows = [{"=name": text} for text in texts]
    write_rows(rows, tmp_path / "out.csv", ["=name"])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'=name", *(f"'{text}" for text in texts[:5]), "-2.5", "a=b"]
    write_rows(rows, tmp_path / "out.xlsx", ["=name"])
    column = load_workbook(tmp_path / "out.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in column[1:]] == [(t, "s") for t in texts]


def test_parquet_columns_keep_their_types(tmp_path):
    types = {"day": pa.date32(), "price": pa.decimal128(5, 2), "tags": pa.list_(pa.string())}
    row = {"day": date(2024, 3, 1), "price": Decimal("1.10"), "tags": ["a"]}
    write_rows([row], tmp_path / "out.parquet", list(types), types)
    rows = open_rows(tmp_path / "out.parquet")
    assert (list(rows), rows.types) == ([row], types)


def test_json_numbers_stay_numbers_in_parquet(tmp_path):
    lines = '{"n": 1, "x": 1, "ok": true, "id": 1}\n{"x": 2.5, "id": 12345678901234567890}\n'
    rows = rows_of(tmp_path, "in.jsonl", lines)
    write_rows(rows, tmp_path / "out.parquet", rows.columns, rows.types)
    assert list(open_rows(tmp_path / "out.parquet")) == [
        {"n": 1, "x": 1.0, "ok": True, "id": "1"},
        {"n": None, "x": 2.5, "ok": None, "id": "12345678901234567890"},
    ]


def test_json_is_valid_whatever_the_values():
    row = {"a": float("nan"), "b": date(2024, 3, 1), "c": "\ud83d"}
    assert json_line(row) == b'{"a": null, "b": "2024-03-01", "c": "\\ud83d"}\n'


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.xlsx"
    path.write_text("old")
    with pytest.raises(AbsaError, match="Excel's limits"):
        write_rows([{"text": "a" * 40_000}], path, ["text"])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_input_is_never_the_output(tmp_path):
    (tmp_path / "in.csv").write_text("text\na\n")
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    with pytest.raises(AbsaError, match="is an input"):
        check_output(tmp_path / "link.csv", [None, tmp_path / "in.csv"])
