import csv
import socket

import pytest
import spacy
import srsly

from spacy_absa.adaptation.glossary import Entry, grow_glossaries, term_topics
from spacy_absa.adaptation.pages import Page
from spacy_absa.adaptation.retrieval import PageFolder
from spacy_absa.adaptation.topic_model import Gloss, TopicModel
from spacy_absa.analysis.topics import read_topics
from spacy_absa.cli.glossary import read_pairs
from spacy_absa.errors import AbsaError

from .saved_results import invoke

CAMERA = {
    "aperture": "An opening in the lens that lets light reach the sensor.",
    "shutter": "A curtain that times how long light falls on the sensor.",
    "prime lens": "A lens of one focal length, which lets in much light.",
    "bokeh": "The blur that a lens gives to light outside the focus.",
}
MORE_CAMERA = {
    "shutter": "The curtain in front of the sensor.",
    "hot shoe": "A mount above the lens for a flash or another light.",
}
BAKING = {
    "starter": "A culture of flour and water that makes dough rise.",
    "crumb": "The texture inside a loaf after the dough is baked.",
    "proofing": "The rest in which dough made of flour and water rises.",
}
CAMERA_PAIRS = {"camera": [("aperture", "opening")]}
BOTH_PAIRS = CAMERA_PAIRS | {"baking": [("starter", "culture"), ("crumb", "texture")]}
DEFINITION_LIST = "<dl>{}</dl>", "<dt>{term}</dt><dd>{gloss}</dd>"
HTML_LAYOUTS = [
    DEFINITION_LIST,
    ("<dl>{}</dl>", "<DT id='{term}'>{term}<a>¶</a><DD><p>{gloss}</p><p>See more there.</p>"),
    ("<table>{}</table>", "<tr><td><p>{term}</p></td><td>{gloss}</td><td>New in 2020</td></tr>"),
    ("<ul>{}</ul>", "<li><b>{term}:</b> {gloss}</li>"),
    ("<ul>{}</ul>", "<li>{term} &ndash; {gloss}</li>"),
    ("<p>{}</p>", "<strong>{term}</strong> {gloss}<br>"),
    ("{}", "<h3>{term}</h3><!-- note --><p>{gloss}</p><script>var a = 1;</script>"),
    ("{}", "<p><b>{term}</b></p><p>{gloss}</p>"),
    ("{}", "<p><b>{term}</b><br>{gloss}</p>"),
    ("{}", "<p>{term}</p><p>{gloss}</p>"),
    ("{}", "<div><div class='term'>{term}</div><div class='text'>{gloss}</div></div>"),
    ("{}", "<p><span class='term'>{term}</span><span>{gloss}</span></p>"),
]
TEXT_LAYOUTS = [
    "{term}: {gloss}\n",
    "{term} - {gloss}\r\n\r\n",
    "{term}\t{gloss}\n",
    "{term}\xa0-\xa0{gloss}\n",
    "``{term}``\n  {gloss}\n\n",
    "- **{term}**: {gloss}\n",
    "## {term}\n\n{gloss}\n\n",
    "{term}\n    {wrapped}\n",
    "{term}: {wrapped}\n",
    "{term}\n{gloss}\n\n",
    "{term}\n\n{gloss}\n\n",
]


def html_page(entries, layout=DEFINITION_LIST):
    frame, item = layout
    items = "".join(item.format(term=term, gloss=gloss) for term, gloss in entries.items())
    return f"<h1>Glossary</h1><ul><li>Home</li><li>About us</li></ul>{frame.format(items)}"


class Pages:
    """A retriever that is not a folder."""

    def __init__(self, *contents, is_html=True):
        self.pages = [Page(str(n), content, is_html) for n, content in enumerate(contents)]

    def search(self, term, hypernym):
        return [page for page in self.pages if term in page.content and hypernym in page.content]


@pytest.fixture(scope="module")
def grow(host):
    def glosses(pairs, retriever, **options):
        found = grow_glossaries(pairs, retriever, nlp=host, **options)
        return {name: {e.term: e.gloss for e in own} for name, own in found.items()}

    return glosses


@pytest.mark.parametrize("layout", HTML_LAYOUTS)
def test_html_patterns_are_learned_from_one_pair(grow, layout):
    assert grow(CAMERA_PAIRS, Pages(html_page(CAMERA, layout))) == {"camera": CAMERA}


@pytest.mark.parametrize("layout", TEXT_LAYOUTS)
def test_text_patterns_are_learned_from_one_pair(grow, layout):
    page = "Glossary\n========\n\n" + "".join(
        layout.format(term=term, gloss=gloss, wrapped=gloss.replace(" light", "\n    light"))
        for term, gloss in CAMERA.items()
    )
    assert grow(CAMERA_PAIRS, Pages(page, is_html=False)) == {"camera": CAMERA}


def test_synonyms_share_a_gloss_and_inner_lists_are_left(grow):
    page = (
        "<dl><dt>aperture</dt><dt>iris</dt><dd>An <a>opening</a> for light."
        "<dl><dt>wide</dt><dd>More of the light.</dd></dl></dd></dl>"
    )
    expected = dict.fromkeys(["aperture", "iris"], "An opening for light.")
    assert grow(CAMERA_PAIRS, Pages(page)) == {"camera": expected}


def test_harvested_pairs_lead_to_further_pages(host):
    pages = Pages(html_page(CAMERA), html_page(MORE_CAMERA, HTML_LAYOUTS[3]))
    first, later = (grow_glossaries(CAMERA_PAIRS, pages, rounds=n, nlp=host) for n in (1, 2))
    assert {entry.term for entry in first["camera"]} == set(CAMERA)
    entries = {entry.term: entry for entry in later["camera"]}
    assert (entries["shutter"].hypernym, entries["shutter"].page) == ("curtain", "0")
    assert (entries["hot shoe"].hypernym, entries["hot shoe"].page) == ("mount", "1")


def test_one_learned_pair_does_not_vouch_for_a_long_list(grow):
    options = MORE_CAMERA | {f"option{n}": "Sets a value in the menu." for n in range(30)}
    pages = Pages(html_page(CAMERA), html_page(options))
    assert grow(CAMERA_PAIRS, pages) == {"camera": CAMERA}
    assert len(grow(CAMERA_PAIRS, pages, min_known=0)["camera"]) == 35


def test_the_topic_filter_stops_an_ambiguous_term_from_mixing_domains(grow):
    baking = BAKING | {"aperture": "An opening cut in the dough of a loaf before it is baked."}
    pages = Pages(html_page(CAMERA), html_page(baking))
    assert grow(BOTH_PAIRS, pages) == {"camera": CAMERA, "baking": baking}
    assert "crumb" in grow(BOTH_PAIRS, pages, topic_filter=False)["camera"]


def test_a_single_domain_is_told_from_a_background(grow):
    pages = Pages(html_page(CAMERA | {"cookies": "We store cookies under our privacy policy."}))
    background = [Page("legal", "<p>Our privacy policy says which cookies we store.</p>" * 5)]
    assert grow(CAMERA_PAIRS, pages, background=background) == {"camera": CAMERA}


def test_words_of_one_domain_are_fixed_to_its_topic():
    model = TopicModel([Gloss(["lens", "lens", "light"], [0]), Gloss(["dough"], [1])], 2)
    assert model.phi("lens", 0) == pytest.approx((2 + 0.01) / (3 + 3 * 0.01))
    assert model.phi("lens", 1) == pytest.approx(0.01 / (1 + 3 * 0.01))
    assert sum(model.scores(["lens", "dough"])) == pytest.approx(1)


def test_sampling_moves_shared_words_to_the_topic_that_uses_them():
    glosses = [Gloss(["lens", "light"], [0])] * 9 + [Gloss(["dough", "flour", "rise"], [1])] * 9
    model = TopicModel([*glosses, Gloss(["dough", "flour"], [0])], 2)
    assert model.phi("dough", 0) < 0.001


def test_a_shared_term_is_exported_once():
    def entry(term, score):
        return Entry(term, "", "", score, "")

    found = {"a": [entry("Index (relation)", 0.9), entry("...", 0.9)], "b": [entry("index", 0.6)]}
    assert term_topics(found) == {"a": ["Index"], "b": []}


def test_a_folder_prefers_pages_that_say_glossary_and_reports_what_it_skips(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "A.HTM").write_text(
        "<?xml version='1.0' encoding='utf-8'?>" + html_page(CAMERA)
    )
    (tmp_path / "news.txt").write_text("The aperture is an opening. A tripod is one of the stands.")
    (tmp_path / "api.txt").write_text("Options\naperture: an opening. Tripod stand: see glossary.")
    (tmp_path / "empty.html").write_text("")
    (tmp_path / "old.txt").write_bytes("café".encode("cp1252"))
    folder = PageFolder(tmp_path)
    assert [page.address for page in folder.search("Aperture", "opening")] == ["deep/A.HTM"]
    assert [page.address for page in folder.search("tripod", "stand")] == ["api.txt"]
    assert [page.address for page in folder.search("tripod", "one")] == ["news.txt"]
    assert len(folder.skipped) == 1 and "old.txt" in folder.skipped[0]


def test_bad_input(grow, tmp_path):
    with pytest.raises(AbsaError, match="No page found in"):
        PageFolder(tmp_path)
    with pytest.raises(AbsaError, match="no folder"):
        PageFolder(tmp_path / "missing")
    with pytest.raises(AbsaError, match="No page found for the domain 'baking'"):
        grow(BOTH_PAIRS, Pages(html_page(CAMERA)))
    with pytest.raises(AbsaError, match="none defines one"):
        grow(CAMERA_PAIRS, Pages("<p>The aperture is an opening.</p>"))
    with pytest.raises(AbsaError, match="not a term and its hypernym"):
        grow({"camera": ["aperture"]}, Pages())


def test_starting_pairs_as_people_type_them(tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text(
        "My pairs\n\nTerm;Hypernym;DOMAIN\niris; opening ;Camera\n;;\nb;c;\nd;e;camera.\n"
    )
    assert read_pairs(path) == {"Camera": [("iris", "opening"), ("b", "c"), ("d", "e")]}
    path.write_text("camera,iris,opening\n")
    with pytest.raises(AbsaError, match="needs a header"):
        read_pairs(path)
    path.write_text("domain,term,hypernym\ncamera,iris,\n")
    with pytest.raises(AbsaError, match="pair 1 needs"):
        read_pairs(path)


def test_the_commands_terms_become_the_targets_of_a_pipeline(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(socket, "socket")
    (pages := tmp_path / "pages").mkdir()
    (pages / "camera.html").write_text(html_page(CAMERA))
    (pages / "baking.txt").write_text("".join(f"{t}: {gloss}\n" for t, gloss in BAKING.items()))
    (tmp_path / "pairs.csv").write_text(
        "domain,term,hypernym\ncamera,aperture,opening\nbaking,crumb,texture\n"
    )
    command = ["glossary", "pairs.csv", "pages", "-o", "out.csv", "--pipeline", "blank:en"]
    with pytest.raises(AbsaError, match="would be overwritten"):
        invoke(*command, "--topics-output", "pages/baking.txt")
    invoke(*command, "--topics-output", "topics.txt", "--patterns-output", "patterns.jsonl")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert {row["term"]: row["gloss"] for row in rows} == CAMERA | BAKING
    assert set(read_topics("topics.txt")["baking"]) == set(BAKING)
    nlp = spacy.blank("en")
    nlp.add_pipe("span_ruler").add_patterns(list(srsly.read_jsonl("patterns.jsonl")))
    nlp.add_pipe("absa_polarity", config={"targets": "ruler"})
    doc = nlp("The Prime Lens is superb, and so is the strap.")
    assert [aspect.text for aspect in doc._.aspects] == ["Prime Lens"]
