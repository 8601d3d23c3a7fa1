"""Every format gives the same reviews for the same labels."""

import gzip
import json

import pytest
import spacy
from openpyxl import Workbook
from spacy.tokens import DocBin

from spacy_absa.corpus.docs import parse_reviews, save_docs
from spacy_absa.corpus.readers import read_file, read_reviews
from spacy_absa.corpus.readers.jsonl import as_row
from spacy_absa.corpus.review import Aspect, Review

TEXT, PLAIN = "Bright lamp , flimsy amp cable", "We sat down"
MARKS = [(7, 11, "Positive"), (21, 30, "Negative")]
EXPECTED = [(TEXT, [(7, 11, "positive"), (21, 30, "negative")]), (PLAIN, [])]


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def spans(start="start", end="end", label="label", wrap=str):
    return [{start: s, end: e, label: wrap(name)} for s, e, name in MARKS]


STUDIO = spans(label="labels", wrap=lambda name: [name])
STUDIO_CELL = json.dumps(STUDIO).replace('"', '""')
TABLE = f'text,aspect,label\n"{TEXT}",lamp,Positive\n{PLAIN},,\n"{TEXT}",amp cable,negative\n'

SAMPLES = {
    "jsonl": lines(
        {"id": 1, "text": TEXT, "aspects": spans(label="polarity")}, {"text": PLAIN, "aspects": []}
    ),
    "jsonl without offsets": lines(
        {"Text": TEXT, "Aspects": [{"text": TEXT[s:e], "polarity": p} for s, e, p in MARKS]},
        {"Text": PLAIN, "Aspects": []},
    ),
    "table": TABLE,
    "table as spreadsheets save it": (
        f"\ufeffLamp survey;;\r\n;;\r\nText;ASPECT; Polarity\r\n{TEXT};Lamp;POSITIVE \r\n;;\r\n"
        f"{TEXT};amp cable;Negative\r\n{PLAIN};;\r\n"
    ),
    "table of offsets": (
        f"text\tstart\tend\tpolarity\n{TEXT}\t7.0\t11.0\tpositive\n{TEXT}\t21\t30\tnegative\n{PLAIN}\n"
    ),
    "table in JSON": json.dumps(
        [*({"text": TEXT, "aspect": TEXT[s:e], "label": p} for s, e, p in MARKS), {"text": PLAIN}]
    ),
    "setfit": lines(
        *({"text": TEXT, "span": TEXT[s:e], "label": p, "ordinal": 0} for s, e, p in MARKS),
        {"text": PLAIN},
    ),
    "prodigy": lines(
        {"text": TEXT, "spans": spans(), "answer": "accept"},
        {"text": "Bright lamp", "spans": spans()[:1], "answer": "reject"},
        {"text": PLAIN, "answer": "accept"},
    ),
    "doccano": lines({"text": TEXT, "label": MARKS}, {"text": PLAIN, "label": []}),
    "doccano with relations": lines(
        {"text": TEXT, "entities": spans("start_offset", "end_offset"), "relations": []},
        {"text": PLAIN, "entities": [], "relations": []},
    ),
    "label-studio": json.dumps(
        [
            {
                "data": {"review": TEXT, "stars": 3},
                "annotations": [
                    {"was_cancelled": True, "result": []},
                    {"result": [{"type": "labels", "value": value} for value in STUDIO]},
                ],
            },
            {"data": {"review": "Bright lamp"}, "annotations": [], "predictions": [{"result": []}]},
            {"data": {"review": PLAIN}, "completions": [{"result": []}]},
        ],
        indent=2,
    ),
    "label-studio-min": (
        f'annotation_id,annotator,id,mood,text\n4,1,1,"{STUDIO_CELL}","{TEXT}"\n5,1,2,,{PLAIN}\n'
    ),
    "label-studio-min in JSON": json.dumps(
        [
            {"id": 1, "annotator": 1, "annotation_id": 4, "body": TEXT, "label": STUDIO},
            {"id": 2, "annotator": 1, "annotation_id": 5, "body": PLAIN},
        ]
    ),
    "semeval": f"""<sentences><sentence><text>{TEXT}</text><aspectTerms>
        <aspectTerm term="amp cable" polarity="negative" from="21" to="30"/>
        <aspectTerm term="lamp" polarity="positive" from="7" to="11"/>
        </aspectTerms></sentence><sentence><text>{PLAIN}</text></sentence></sentences>""",
    "semeval 2016": f"""<Reviews><Review><sentences><sentence><text>{TEXT}</text><Opinions>
        <Opinion target="lamp" category="A" polarity="positive" from="7" to="11"/>
        <Opinion target="lamp" category="B" polarity="positive" from="7" to="11"/>
        <Opinion target="NULL" polarity="negative" from="0" to="0"/>
        <Opinion target="Amp cable" polarity="negative" from="21" to="30"/></Opinions></sentence>
        <sentence><text>{PLAIN}</text></sentence></sentences></Review></Reviews>""",
    "aste": f"{TEXT}####[([1], [0], 'POS'), ([4, 5], [3], 'NEG')]\n{PLAIN}####[]\n",
    "aste with domains": (
        f"{TEXT}####[([1], [0], 'POS'), ([4, 5], [3], 'NEG')]####Home\n"
        f"{PLAIN}####[([-1], [1, 2], 'POS')]####Home\n"
    ),
    "word-tags": (
        f"{TEXT}####Bright=O lamp=T-POS ,=O flimsy=O amp=T-NEG cable=T-NEG\n"
        f"{PLAIN}####We=O sat=O down=O\n"
    ),
    "atepc": (
        "Bright O -100\nlamp B-ASP Positive\n, O -100\nflimsy O -100\namp B-ASP -100\n"
        "cable I-ASP -100\n\nBright O -999\nlamp B-ASP -999\n, O -999\nflimsy O -999\n"
        "amp B-ASP Negative\ncable I-ASP Negative\n\nWe O -100\nsat O -100\ndown O -100\n"
    ),
}


def write(folder, content, name="labels"):
    (folder / name).write_bytes(content.encode())
    return folder / name


def plain(reviews):
    return [(r.text, [(a.start, a.end, a.polarity) for a in r.aspects]) for r in reviews]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_format_is_recognised_from_its_content(name, tmp_path):
    file = read_file(write(tmp_path, SAMPLES[name]))
    assert (file.format, plain(file.reviews)) == (name.split()[0], EXPECTED)
    assert all(review.complete for review in file.reviews)


@pytest.mark.parametrize("name", SAMPLES)
def test_as_windows_saves_it(name, tmp_path):
    content = SAMPLES[name].removeprefix("\ufeff").replace("\r", "").replace("\n", "\r\n")
    assert plain(read_reviews(write(tmp_path, f"\ufeff{content}\r\n\r\n"))) == EXPECTED


def test_a_workbook_with_a_title(tmp_path):
    book = Workbook()
    rows = [(TEXT, TEXT[start:end], label, start, end) for start, end, label in MARKS]
    for row in (["Survey"], [], ["Text", "Aspect", "Label", "Start", "End"], *rows, [PLAIN]):
        book.active.append(row)
    book.save(tmp_path / "labels.xlsx")
    assert plain(read_reviews(tmp_path / "labels.xlsx")) == EXPECTED


def test_gzip_and_other_encodings(tmp_path):
    (tmp_path / "labels.gz").write_bytes(gzip.compress(SAMPLES["jsonl"].encode()))
    assert plain(read_reviews(tmp_path / "labels.gz")) == EXPECTED
    (tmp_path / "a.csv").write_bytes("text;aspect;label\nBon café;café;bon\n".encode("cp1252"))
    file = read_file(tmp_path / "a.csv", "csv", encoding="cp1252")
    assert plain(file.reviews) == [("Bon café", [(4, 8, "bon")])]


@pytest.mark.parametrize("where", ["aspects", "sc", "ents"])
def test_a_docbin_of_plain_spans(where, tmp_path):
    docs = list(spacy.blank("en").pipe([TEXT, PLAIN]))
    for doc, marks in zip(docs, (MARKS, []), strict=True):
        marked = [doc.char_span(*mark) for mark in marks]
        if where == "ents":
            doc.set_ents(marked)
        else:
            doc.spans[where] = marked
    DocBin(docs=docs).to_disk(tmp_path / "labels")
    assert plain(read_reviews(tmp_path / "labels")) == EXPECTED


def test_our_own_formats_keep_everything(tmp_path):
    reviews = [
        Review("Fine rice.the end", (Aspect(5, 9, "good", ((0, 4),)),), scope="mentions"),
        Review("😀 Odd\u2028tea", (Aspect(6, 9),), complete=False),
    ]
    save_docs(parse_reviews(spacy.blank("en"), reviews), tmp_path / "labels.spacy")
    assert read_reviews(tmp_path / "labels.spacy") == reviews
    content = "\n".join(json.dumps(as_row(review), ensure_ascii=False) for review in reviews)
    assert read_reviews(write(tmp_path, content)) == reviews


def test_the_output_of_analyze(tmp_path):
    aspect = {"start": 7, "end": 11, "text": "lamp", "polarity": "positive", "score": 0.9}
    file = read_file(
        write(
            tmp_path,
            lines(
                {"label": [1], "text": TEXT, "aspects": [aspect]},
                {"text": None, "aspects": [], "error": "not a text"},
                {"text": TEXT, "aspects": [aspect], "not_mentioned": []},
            ),
        )
    )
    assert [review.complete for review in file.reviews] == [True, False]
    assert file.notes.total() == 1


def test_the_table_of_analyze(tmp_path):
    file = read_file(
        write(
            tmp_path,
            "review,polarity,row,aspect,topic,absa_polarity,score,start,end,opinions,error\n"
            "'@shop fine tea,5,1,tea,tea,positive,0.9,11,14,fine,\n"
            "Too long,1,2,,,,,,,,Not analysed\n"
            f"{PLAIN},3,3,,,,,,,,\n",
        )
    )
    assert plain(file.reviews) == [("@shop fine tea", [(11, 14, "positive")]), (PLAIN, [])]
    assert (file.format, file.notes.total()) == ("analyzed", 1)


def test_three_lines_teach_polarity_only(tmp_path):
    content = "Bright $T$ , flimsy amp cable\nlamp\n1\nBright lamp , flimsy $T$\namp cable\n-1\n"
    file = read_file(write(tmp_path, content + "这 个 $T$ 很 亮\n台 灯\n0\n"))
    assert plain(file.reviews) == [EXPECTED[0], ("这个台灯很亮", [(2, 4, "neutral")])]
    assert not any(review.complete for review in file.reviews)


def test_numbers_that_could_mean_anything_are_kept(tmp_path):
    reviews = read_reviews(write(tmp_path, "Dim $T$\nlamp\n0\nBright $T$\nlamp\n1\n"))
    assert [review.aspects[0].polarity for review in reviews] == ["0", "1"]


def test_arts_offsets_move_to_their_term(tmp_path):
    case = {"sentence": TEXT, "term": "lamp", "polarity": "positive", "from": 9, "to": 13}
    file = read_file(write(tmp_path, json.dumps({"a_adv1": case}, indent=1)))
    assert (file.format, file.reviews[0].aspects) == ("arts", (Aspect(7, 11, "positive"),))
    assert file.notes.total() == 1


def test_triplets_merge_their_opinions(tmp_path):
    path = write(tmp_path, "Hot , fresh tea####[([3], [2], 'POS'), ([3], [0], 'POS')]")
    assert read_reviews(path)[0].aspects == (Aspect(12, 15, "positive", ((0, 3), (6, 11))),)


def test_begin_tags_keep_neighbours_apart(tmp_path):
    path = write(tmp_path, "tea a=b jam####tea=B-POS a=b=I-POS jam=B-POS")
    assert plain(read_reviews(path))[0][1] == [(0, 7, "positive"), (8, 11, "positive")]


def test_setfit_ordinals_count_inside_words(tmp_path):
    path = write(tmp_path, f"text;span;label;ordinal\n{TEXT};amp;bad;1\n")
    assert read_reviews(path)[0].aspects == (Aspect(21, 24, "bad"),)


def test_label_studio_choices_and_ground_truth(tmp_path):
    region = {"start": 7, "end": 11}
    chosen = [{"value": region | {"labels": ["Aspect"]}}, {"value": region | {"choices": ["Good"]}}]
    annotations = [{"result": []}, {"result": chosen, "ground_truth": True}]
    path = write(tmp_path, json.dumps([{"data": {"text": TEXT}, "annotations": annotations}]))
    assert read_reviews(path)[0].aspects == (Aspect(7, 11, "good"),)


@pytest.mark.parametrize(
    ("name", "format", "n_aspects"),
    [
        ("semeval14/Restaurants_Test_Gold.xml", "semeval", 1134),
        ("mams/MAMS-ATSA/test.xml", "semeval", 1336),
        ("aste-v2/14lap/test_triplets.txt", "aste", 463),
        ("arts/rest_test_enriched.json", "arts", 3530),
        ("twitter-acl14/test.raw", "three-line", 692),
        ("chinese/car.test.txt", "three-line", 285),
        ("device/device_test.txt", "word-tags", 697),
    ],
)
def test_public_files(data_mirror, name, format, n_aspects):
    file = read_file(data_mirror / name)
    n_spans = sum(len({aspect.chars for aspect in review.aspects}) for review in file.reviews)
    assert (file.format, n_spans) == (format, n_aspects)


def test_a_yes_or_no_task_of_prodigy_does_not_mark_every_aspect(tmp_path):
    path = tmp_path / "labels.jsonl"
    task = {"text": TEXT, "spans": spans()[:1], "answer": "accept"}
    path.write_text(lines(task | {"_view_id": "ner"}, task | {"_view_id": "ner_manual"}))
    assert [review.complete for review in read_reviews(path)] == [False, True]
