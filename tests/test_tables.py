import csv
import gzip
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from spacy_absa.errors import AbsaError
from spacy_absa.tables import open_table

ROWS = [{"id": "007", "text": "Sharp lens, dull menus"}, {"id": "8", "text": "Fine; no more"}]


def read(tmp_path, content, name="in.csv", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [row for _, row in open_table(path, header_names=("text", "reviews"), **options)]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n007,"Sharp lens, dull menus"\n8,Fine; no more',
        '\ufeffid;text\r\n007;Sharp lens, dull menus\r\n8;"Fine; no more"\r\n',
        "id\ttext\r007\tSharp lens, dull menus\r8\tFine; no more\r",
        'sep=;\nid;text\n007;Sharp lens, dull menus\n8;"Fine; no more"\n',
        'Reviews,\n,\nid,text\n\n007,"Sharp lens, dull menus"\n,\n8,Fine; no more\n\n',
        'Reviews\nMade,today\n\nid,text\n007,"Sharp lens, dull menus"\n8,Fine; no more\n',
        'id, text\n007, "Sharp lens, dull menus"\n8, Fine; no more\n',
        'id,text,,\n007,"Sharp lens, dull menus",,\n8,Fine; no more,,\n',
    ],
)
def test_ways_of_saving_give_the_same_rows(tmp_path, content):
    assert read(tmp_path, content) == ROWS


def test_a_header_without_known_names_is_found_under_a_title(tmp_path):
    assert read(tmp_path, "Reviews\n\na;b\n1;x\n2;y\n") == [
        {"a": "1", "b": "x"},
        {"a": "2", "b": "y"},
    ]


def test_a_lone_column_keeps_its_commas_and_empty_cells(tmp_path):
    rows = read(tmp_path, 'text\nGood, but slow\n""\n\nBad, but fast\n')
    assert [row["text"] for row in rows] == ["Good, but slow", "", "Bad, but fast"]


def test_unquoted_tab_separated_text_may_start_with_a_quote(tmp_path):
    rows = read(tmp_path, 'id\ttext\n1\t"Best" lens\n2\t"Never again\n3\tFine\n', "in.tsv")
    assert [row["text"] for row in rows] == ['"Best" lens', '"Never again', "Fine"]


def test_blank_and_repeated_names_lose_no_column(tmp_path):
    assert read(tmp_path, ",text,text\n0,a,b\n") == [
        {"column 1": "0", "text": "a", "text (3)": "b"}
    ]


def test_line_numbers_count_quoted_newlines(tmp_path):
    path = tmp_path / "in.csv.gz"
    path.write_bytes(gzip.compress(b'id,text\n1,"a\nb"\n\n2,c\n'))
    assert [line for line, _ in open_table(path)] == [2, 5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"id,text\n1,caf\xe9\n", "--encoding"),
        ("id,text\n1,a\n".encode("utf-16-le"), "--encoding"),
        ("id,text\n1,a\n2,b, c\n3,d\n", "line 3: 3 cells"),
        ('id,text\n1,"open\n2,b\n', "line 2: a cell's quotes"),
        ("\n\n", "is empty"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, content, message):
    with pytest.raises(AbsaError, match=message):
        read(tmp_path, content)


def test_a_named_encoding_is_used(tmp_path):
    assert read(tmp_path, b"text\ncaf\xe9\n", encoding="cp1252") == [{"text": "café"}]


def test_excel_cells_read_as_they_look(tmp_path):
    book = Workbook()
    book.active.append(["Notes on the export"])
    sheet = book.create_sheet("data")
    for row in [["Reviews"], [], ["id", "day", "text"], [7, datetime(2024, 3, 1), "Nice"], []]:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "in.xlsx")
    table = open_table(tmp_path / "in.xlsx", header_names=["text"])
    assert list(table) == [(4, {"id": "007", "day": "2024-03-01", "text": "Nice"})]

    book.copy_worksheet(sheet)
    book.save(tmp_path / "in.xlsx")
    with pytest.raises(AbsaError, match="several sheets"):
        open_table(tmp_path / "in.xlsx", header_names=["text"])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('ab ,;|\t"\n\r'), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_whatever_the_csv_module_writes_comes_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.mktemp("table") / "in.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert [row["text"] for _, row in open_table(path, header_names=["text"])] == texts
