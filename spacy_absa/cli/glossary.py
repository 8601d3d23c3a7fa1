"""`spacy-absa glossary`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import AbsaError
from ..host import DEFAULT_HOST, load_host
from ..tables import DEFAULT_ENCODING, column_key
from . import app

_PAIR_COLUMNS = ("domain", "term", "hypernym")


@app.command()
def glossary(
    pairs: Annotated[
        Path, Argument(help="A table of starting pairs with the columns domain, term and hypernym.")
    ],
    pages: Annotated[Path, Argument(help="A folder of HTML or text pages.")],
    output: Annotated[
        Path,
        Option("--output", "-o", help="The entries: .csv, .tsv, .jsonl, .xlsx or .parquet."),
    ],
    topics_output: Annotated[
        Path | None, Option(help="Also write the terms as a topics file, a topic per domain.")
    ] = None,
    patterns_output: Annotated[
        Path | None, Option(help="Also write the terms as span_ruler patterns (.jsonl).")
    ] = None,
    rounds: Annotated[int, Option(min=1)] = 5,
    min_known: Annotated[
        float, Option(min=0, max=1, help="The share of a further list that must be known already.")
    ] = 0.1,
    threshold: Annotated[
        float, Option(min=0, max=1, help="The share of a gloss that must fit its domain.")
    ] = 0.5,
    topic_filter: Annotated[bool, Option(help="Drop glosses that fit another domain.")] = True,
    keyword: Annotated[str, Option(help="Pages with this word are preferred.")] = "glossary",
    pipeline: Annotated[
        str, Option(help="A spaCy pipeline for the pages' language, or blank:LANG.")
    ] = DEFAULT_HOST,
    encoding: Annotated[str, Option(help="The inputs' encoding.")] = DEFAULT_ENCODING,
) -> None:
    """Grow a glossary for each domain from a few starting pairs and a folder of pages."""
    from ..adaptation.glossary import TAGGER, Entry, grow_glossaries, term_topics
    from ..adaptation.retrieval import PageFolder
    from ..analysis.topics import ruler_patterns, write_topics
    from ..analysis.writers import check_output, write_rows
    from ..files import whole_file

    outputs = [(output, None), (topics_output, ()), (patterns_output, [".jsonl"])]
    paths = [path.resolve() for path, _ in outputs if path]
    if len(set(paths)) < len(paths):
        raise AbsaError("Give each output a file of its own.")
    starting = read_pairs(pairs, encoding)
    nlp = load_host(pipeline, TAGGER)
    folder = PageFolder(pages, keyword=keyword, encoding=encoding)
    for path, suffixes in outputs:
        if path:
            check_output(path, [pairs, *folder.paths], suffixes)
    if folder.skipped:
        print(f"Skipped {len(folder.skipped)} pages. First: {folder.skipped[0]}", file=sys.stderr)
    found = grow_glossaries(
        starting,
        folder,
        rounds=rounds,
        min_known=min_known,
        threshold=threshold,
        topic_filter=topic_filter,
        nlp=nlp,
    )
    rows = (
        {"domain": name, **entry._asdict(), "score": round(entry.score, 4)}
        for name, own in found.items()
        for entry in own
    )
    write_rows(rows, output, ["domain", *Entry._fields], {"score": "float64"})
    topics = term_topics(found)
    if topics_output:
        with whole_file(topics_output) as file:
            write_topics(topics, file)
    if patterns_output:
        write_rows(ruler_patterns(topics, nlp), patterns_output, ["label", "pattern"])
    summary = ", ".join(f"{name}: {len(own):,}" for name, own in found.items())
    print(f"Wrote {output} from {len(folder.paths):,} pages ({summary}).", file=sys.stderr)


def read_pairs(path: Path, encoding: str = DEFAULT_ENCODING) -> dict[str, list[tuple[str, str]]]:
    """Domains that are typed differently are one. An empty domain cell repeats the one above."""
    from ..adaptation.labels import typed_key
    from ..analysis.rows import as_text, open_rows

    file_format = "csv" if path.suffix.lower() == ".txt" else None
    rows = open_rows(path, encoding=encoding, file_format=file_format, header_names=_PAIR_COLUMNS)
    columns = {column_key(name): name for name in rows.columns}
    if not columns.keys() >= set(_PAIR_COLUMNS):
        raise AbsaError(
            f"{path} needs a header with the columns domain, term and hypernym, above rows such "
            f"as 'camera,aperture,opening'. It has: {', '.join(rows.columns)[:200]}."
        )
    pairs: dict[str, list[tuple[str, str]]] = {}
    spellings: dict[str, str] = {}
    domain = ""
    for number, row in enumerate(rows, start=1):
        own, term, hypernym = (
            " ".join(as_text(row.get(columns[c])).split()) for c in _PAIR_COLUMNS
        )
        domain = own or domain
        if not (domain and term and hypernym):
            raise AbsaError(f"{path}: pair {number} needs a domain, a term and a hypernym.")
        pairs.setdefault(spellings.setdefault(typed_key(domain), domain), []).append(
            (term, hypernym)
        )
    return pairs
