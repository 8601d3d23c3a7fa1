"""SemEval-2014 XML (so MAMS too) and SemEval-2015/16 XML."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, parse

from ...errors import AbsaError
from ..review import Aspect, Review
from .source import IMPLICIT_NOTE, BadRecord, Source
from .spans import label, locate, make_review


def recognises(source: Source) -> bool:
    # XML declares its own encoding, so this looks at bytes: past any BOM, and UTF-16's zeros.
    return source.signature.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def read(source: Source) -> Iterator[Review]:
    root, lines = _parse(source)
    scope = "opinions" if root.tag == "reviews" else "mentions"
    for sentence in root.iter("sentence"):
        with source.record(lines[sentence]):
            if (text := sentence.findtext("text")) is None:
                raise BadRecord("the <sentence> has no <text>.")
            yield make_review(text, list(_aspects(source, sentence, text)), scope)


def _aspects(source: Source, sentence: Element, text: str) -> Iterator[Aspect]:
    for mark in (*sentence.iter("aspectterm"), *sentence.iter("opinion")):
        term = mark.get("term", mark.get("target"))
        if term is None or mark.get("target") == "NULL":
            source.notes[IMPLICIT_NOTE] += 1
            continue
        polarity = label(mark.get("polarity"))
        span = locate(source, text, mark.get("from"), mark.get("to"), term)
        yield Aspect(*span, None if polarity == "conflict" else polarity)


def _parse(source: Source) -> tuple[Element, dict[Element, int]]:
    """The tree with its names in lower case and without namespaces, and each element's line."""
    lines: dict[Element, int] = {}

    def make_element(tag: str, attributes: dict[str, str]) -> Element:
        lowered = {name.lower(): value for name, value in attributes.items()}
        element = Element(tag.rpartition("}")[2].lower(), lowered)
        lines[element] = parser.parser.CurrentLineNumber
        return element

    parser = DefusedXMLParser(target=TreeBuilder(make_element))
    try:
        return parse(source.path, parser).getroot(), lines
    except DefusedXmlException as error:
        raise AbsaError(f"{source.path} declares XML entities. Write them out instead.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise AbsaError(f"{source.path} is not well-formed XML: {error}") from error
