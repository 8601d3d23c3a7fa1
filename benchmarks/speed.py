"""Every interface that users call, in one run. Use a machine with nothing else running.

    SPACY_ABSA_DATA=DIR OMP_NUM_THREADS=1 python -m benchmarks.speed --base-python PYTHON

PYTHON is an interpreter with the base install, such as the one that `make demo` sets up.
"""

import json
import os
import shlex
import subprocess
import sys
from typing import Annotated, Any

import typer

from . import commands, component
from .files import DATA, RESULTS

PEER_FIGURES = ("peer", "encoder", "train_sents", "test_sents", "sents_per_s", "e2e_f1", "versions")


def run_peer(command: str) -> dict[str, Any]:
    output = subprocess.run(shlex.split(command), stdout=subprocess.PIPE, text=True, check=True)
    last = output.stdout.strip().splitlines()[-1]
    figures = json.loads(last[last.index("{") :])
    return {name: figures[name] for name in PEER_FIGURES if name in figures}


def main(
    base_python: str = sys.executable,
    peer: Annotated[
        list[str] | None,
        typer.Option(help="A command that times another tool and ends with a line of JSON."),
    ] = None,
    with_commands: bool = True,
) -> None:
    path = RESULTS / "speed.json"
    figures = component.measure(DATA, base_python)
    figures["peers"] = [run_peer(command) for command in peer or ()]
    if with_commands:
        # The commands are timed as users run them, on all cores.
        os.environ.pop("OMP_NUM_THREADS", None)
        figures["commands"] = commands.measure_all(DATA)
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 3))
    path.write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")
    print(path.read_text(encoding="utf-8"))


if __name__ == "__main__":
    typer.run(main)
