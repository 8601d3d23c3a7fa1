"""`spacy-absa propagate`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..tables import DEFAULT_ENCODING
from . import app

if TYPE_CHECKING:
    from ..adaptation.propagation import Propagated
    from ..analysis.rows import Row, Rows

_TUNING = "Graph (each similarity has its own defaults)"
_LABELS_SHOWN = 10


@app.command()
def propagate(
    source: Annotated[Path, Argument(help="Rows with a text and a label: a class or a rating.")],
    target: Annotated[Path, Argument(help="Rows with a text, from the new domain.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The target's rows with a label and a score.")
    ],
    method: Annotated[str, Option(help="optim, rank, or none for the first guess.")] = "optim",
    similarity: Annotated[
        str,
        Option(
            help="encoder (English), sentiment-words, positive-words or positive-sentences (any "
            "language, and faster)."
        ),
    ] = "encoder",
    text_column: Annotated[str | None, Option(help="The column with the documents.")] = None,
    label_column: Annotated[str, Option(help="The source's column with the labels.")] = "label",
    skip_empty: Annotated[
        bool, Option("--skip-empty", help="Leave empty documents unlabelled and go on.")
    ] = False,
    encoding: Annotated[str, Option(help="The inputs' encoding.")] = DEFAULT_ENCODING,
    k: Annotated[int | None, Option(help="Source neighbours.", rich_help_panel=_TUNING)] = None,
    k_unlabelled: Annotated[
        int | None, Option(help="Target neighbours.", rich_help_panel=_TUNING)
    ] = None,
    alpha: Annotated[
        float | None, Option(help="OPTIM: neighbours against first guess.", rich_help_panel=_TUNING)
    ] = None,
    beta: Annotated[
        float | None, Option(help="OPTIM: target against source.", rich_help_panel=_TUNING)
    ] = None,
    gamma: Annotated[
        float | None, Option(help="RANK: the source's share.", rich_help_panel=_TUNING)
    ] = None,
    balance: Annotated[
        bool, Option(help="RANK: assume equally common classes.", rich_help_panel=_TUNING)
    ] = True,
) -> None:
    """Label a new domain's documents from those of a labelled one."""
    from ..adaptation import propagation
    from ..analysis.rows import TEXT_NAMES, as_text, open_rows
    from ..analysis.writers import check_output

    check_output(output, [source, target])
    names = [*([text_column] if text_column else TEXT_NAMES), label_column]

    def read(rows: "Rows") -> tuple[list["Row"], dict[int, str]]:
        column, records = rows.text_column(text_column), list(rows)
        texts = enumerate(as_text(row.get(column)) for row in records)
        return records, {index: text for index, text in texts if text.strip() or not skip_empty}

    source_rows, target_rows = (
        open_rows(path, encoding=encoding, header_names=names) for path in (source, target)
    )
    label_column = source_rows.column(label_column, "--label-column")
    (labelled, source_texts), (unlabelled, target_texts) = read(source_rows), read(target_rows)
    given = {"k": k, "k_unlabelled": k_unlabelled, "alpha": alpha, "beta": beta, "gamma": gamma}
    result = propagation.propagate(
        list(source_texts.values()),
        [labelled[index].get(label_column) for index in source_texts],
        list(target_texts.values()),
        method=method.lower(),
        similarity=similarity.lower(),
        balance=balance,
        **{name: value for name, value in given.items() if value is not None},
    )
    label_type = source_rows.types.get(label_column)
    _write(target_rows, unlabelled, list(target_texts), result, label_type, output)
    counts = Counter(result.labels).most_common(_LABELS_SHOWN)
    summary = ", ".join(f"{label}: {count:,}" for label, count in counts)
    print(f"Wrote {len(unlabelled):,} rows to {output} ({summary}).", file=sys.stderr)


def _write(
    rows: "Rows",
    records: list["Row"],
    labelled: list[int],
    result: "Propagated",
    label_type: Any,
    output: Path,
) -> None:
    from ..analysis.rows import unused_name
    from ..analysis.writers import write_rows

    added = {"label": label_type, "score": "float64"}
    # The target's own label or score stays, under another name.
    names = {
        name: unused_name(name, rows.columns, "input_") if name.casefold() in added else name
        for name in rows.columns
    }
    verdicts = {
        index: {"label": label, "score": round(score, 4)}
        for index, label, score in zip(labelled, *result, strict=True)
    }
    written = (
        {names[name]: value for name, value in row.items()}
        | verdicts.get(index, dict.fromkeys(added))
        for index, row in enumerate(records)
    )
    types = {names[name]: kind for name, kind in rows.types.items()} | added
    write_rows(written, output, [*names.values(), *added], types)
