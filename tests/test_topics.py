import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_absa.analysis.topics import as_topics, read_topics, ruler_patterns, write_topics
from spacy_absa.errors import AbsaError


def test_a_file_as_people_type_it(tmp_path):
    path = tmp_path / "topics.txt"
    path.write_bytes(
        b"\xef\xbb\xbf# mine\r\ndelivery : courier;shipping,\r\n\r\n battery\r\nDelivery: post\r\n"
    )
    assert read_topics(path) == {"delivery": ["courier", "shipping", "post"], "battery": []}


@pytest.mark.parametrize("content", ["a: b, c: d", ": b", "# nothing"])
def test_malformed_files_are_refused(tmp_path, content):
    (tmp_path / "topics.txt").write_text(content)
    with pytest.raises(AbsaError, match="topics.txt"):
        read_topics(tmp_path / "topics.txt")


def test_a_file_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "topics.txt").write_bytes(b"caf\xe9")
    with pytest.raises(AbsaError, match="must be saved as UTF-8"):
        as_topics(tmp_path / "topics.txt")


WORDING = st.text('ab :,;"#\\é').map(str.strip).filter(bool)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(WORDING, min_size=1, max_size=4, unique=True))
def test_any_wording_survives_the_file(tmp_path_factory, words):
    path = tmp_path_factory.mktemp("topics") / "topics.txt"
    write_topics({words[0]: words[1:]}, path, comment="two\nlines")
    assert read_topics(path) == {words[0]: words[1:]}


def test_ruler_patterns_match_whole_words_in_any_case():
    nlp = spacy.blank("en")
    nlp.add_pipe("span_ruler").add_patterns(ruler_patterns({"ring": [], "post": ["e-mail"]}, nlp))
    doc = nlp("A spring, a Ring and an E-mail")
    spans = doc.spans["ruler"]
    assert [(span.text, span.label_) for span in spans] == [("Ring", "ring"), ("E-mail", "post")]
