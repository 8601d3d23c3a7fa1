"""`spacy-absa lexicon`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from ..errors import AbsaError
from ..tables import DEFAULT_ENCODING
from . import app

if TYPE_CHECKING:
    from ..adaptation.lexicon import Lexicon, Restart

_COLUMNS = {"source": None, "target": None, "score": "float64"}


@app.command()
def lexicon(
    source_vectors: Annotated[
        str, Argument(help="A word2vec or GloVe text file, frequent words first, or a pipeline.")
    ],
    target_vectors: Annotated[str, Argument(help="The same for the other language.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The word pairs: .tsv, .csv, .jsonl, .xlsx or .parquet."),
    ] = None,
    topics: Annotated[Path | None, Option(help="A topics file in the source language.")] = None,
    topics_output: Annotated[Path | None, Option(help="Where to write its translation.")] = None,
    top: Annotated[int, Option(min=1, max=100, help="Translations for each word.")] = 1,
    restarts: Annotated[int, Option(min=1, help="Training runs; the best is kept.")] = 5,
    start: Annotated[str, Option(help="skew, or random as in the paper (slower).")] = "skew",
    steps: Annotated[int | None, Option(min=0, help="Training steps in each run.")] = None,
    refine: Annotated[bool, Option(help="Finish with Procrustes refinement.")] = True,
    max_words: Annotated[int, Option(min=1, help="Words to read from each table.")] = 50_000,
    force: Annotated[bool, Option("--force", help="Write even if no run converged.")] = False,
    seed: Annotated[int, Option(min=0)] = 0,
    encoding: Annotated[str, Option(help="The inputs' encoding.")] = DEFAULT_ENCODING,
) -> None:
    """Translate words, or a topics file, from word vectors alone.

    Without an output, the pairs are printed.
    """
    from ..adaptation.lexicon import induce_lexicon
    from ..adaptation.word_table import WordTable
    from ..analysis.topics import read_topics, write_topics
    from ..analysis.writers import check_output
    from ..files import whole_file

    if (topics is None) != (topics_output is None):
        raise AbsaError("Give --topics and --topics-output together.")
    inputs = [Path(source_vectors), Path(target_vectors), topics]
    if output:
        check_output(output, inputs)
    if topics_output:
        check_output(topics_output, inputs, suffixes=())
        if output and output.resolve() == topics_output.resolve():
            raise AbsaError("Give --output and --topics-output different files.")
    own_topics = read_topics(topics, encoding=encoding) if topics else {}
    source, target = (
        WordTable.load(name, max_words=max_words, encoding=encoding)
        for name in (source_vectors, target_vectors)
    )
    induced = induce_lexicon(
        source,
        target,
        restarts=restarts,
        start=start.lower(),
        steps=steps,
        refine=refine,
        seed=seed,
        on_restart=_show_restart,
    )
    if not induced.converged and not force:
        raise AbsaError(
            "No restart converged, so the translations would be arbitrary. Use vectors that were "
            "trained in the same way on similar text, or try more --restarts or --start random. "
            "--force writes the result as it is."
        )
    if topics_output:
        translated, kept = induced.translate_topics(own_topics)
        note = f"Kept as they were: {', '.join(kept)}" if kept else "Every wording was translated."
        with whole_file(topics_output) as file:
            write_topics(translated, file, comment=f"Translated by machine; check it.\n{note}")
        print(f"Wrote {topics_output}. {note}", file=sys.stderr)
    if output or not topics_output:
        _write_pairs(induced, top, output)


def _show_restart(restart: "Restart") -> None:
    verdict = "converged" if restart.converged else "not converged"
    print(f"Restart with mean CSLS {restart.mean_csls:.3f}: {verdict}", file=sys.stderr)


def _write_pairs(induced: "Lexicon", top: int, output: Path | None) -> None:
    from ..analysis.writers import write_rows

    pairs = [
        (word, translation, round(score, 4))
        for word, own in induced.translate(induced.source.words, top).items()
        for translation, score in own
    ]
    if output is None:
        sys.stdout.buffer.writelines(f"{a}\t{b}\t{score}\n".encode() for a, b, score in pairs)
        return
    rows = (dict(zip(_COLUMNS, pair, strict=True)) for pair in pairs)
    write_rows(rows, output, list(_COLUMNS), _COLUMNS)
    print(f"Wrote {len(pairs):,} pairs to {output}.", file=sys.stderr)
