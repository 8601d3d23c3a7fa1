"""The `spacy-absa` command. Each module here defines commands, and imports its work lazily."""

import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from ..errors import AbsaError

app = typer.Typer(
    help="Aspect-based sentiment analysis: what reviews talk about, and how they feel about it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def main() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    try:
        app(prog_name="spacy-absa")
    except (AbsaError, OSError) as error:
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: out of memory. Split the input, or use fewer processes.")
