"""The arguments that every command on labelled files takes."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_PANEL = "Reading the files"

Files = Annotated[
    list[Path],
    Argument(
        metavar="FILE...",
        help="Labelled data: a table, JSON lines, an annotation tool's export or a research set.",
    ),
]
Format = Annotated[
    str | None,
    Option(
        "--format",
        help="For when the content does not show it, such as table, jsonl or doccano.",
        rich_help_panel=_PANEL,
    ),
]
SkipBad = Annotated[
    bool, Option("--skip-bad", help="Skip and count bad records.", rich_help_panel=_PANEL)
]
Encoding = Annotated[str, Option(help="Of text files.", rich_help_panel=_PANEL)]
Offsets = Annotated[
    str | None,
    Option(help="code-points or utf-16, where a file allows both.", rich_help_panel=_PANEL),
]
Scope = Annotated[
    str | None,
    Option(
        help="What the data marks: opinions (what an opinion is about) or mentions (every part "
        "or attribute named).",
        rich_help_panel=_PANEL,
    ),
]
PolarityOnly = Annotated[
    bool,
    Option("--polarity-only", help="Only some of the aspects are marked.", rich_help_panel=_PANEL),
]
