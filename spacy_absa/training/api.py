"""`spacy-absa train`, `evaluate`, `convert` and `export` as functions."""

import sys
from pathlib import Path
from typing import TextIO

import srsly
from spacy.language import Language

from ..components.base import absa_pipes
from ..corpus.docs import parse_reviews, save_docs
from ..corpus.readers.jsonl import as_row
from ..errors import AbsaError, require
from ..host import DEFAULT_HOST, PARSER, load_host
from . import evaluation
from .assembly import assemble
from .data import Files, ReadOptions, as_paths, labels_of, read_files
from .evaluation import Evaluation
from .launcher import train
from .output import check_output_folder, load_pipeline, publish
from .report import as_json, as_text, mistakes

__all__ = [
    "ReadOptions",
    "as_json",
    "as_text",
    "convert",
    "evaluate",
    "export",
    "mistakes",
    "train",
]


def evaluate(
    files: Files,
    model: Language | str | Path | None = None,
    *,
    options: ReadOptions | None = None,
    log: TextIO | None = None,
) -> Evaluation:
    """Score a pipeline, by default the bundled model behind en_core_web_sm's parser."""
    if model is None:
        model = load_host()
        model.add_pipe("absa_polarity")
    nlp = model if isinstance(model, Language) else load_pipeline(model)
    log = log or sys.stdout
    reviews = read_files(files, options or ReadOptions(), nlp, log)
    known = {label for pipe in absa_pipes(nlp) for label in pipe.labels}
    if known and (unknown := labels_of(reviews) - known):
        message = f"The model's labels are {sorted(known)}, so it cannot predict {sorted(unknown)}."
        if unknown == labels_of(reviews):
            raise AbsaError(f"{message} Rename the data's labels, or train on them.")
        print(f"{message} These count as errors.", file=log)
    return evaluation.evaluate(nlp, reviews)


def convert(
    files: Files,
    output: str | Path,
    *,
    host: str = DEFAULT_HOST,
    options: ReadOptions | None = None,
    log: TextIO | None = None,
) -> None:
    """Write a tagged and parsed `.spacy` corpus for `spacy train`, or this package's `.jsonl`."""
    output = Path(output)
    if output.suffix not in (".spacy", ".jsonl") or output.is_dir():
        raise AbsaError(f"The output {output} must be a file that ends in .spacy or .jsonl.")
    if output.resolve() in map(Path.resolve, as_paths(files)):
        raise AbsaError(f"{output} is also an input. Choose another name.")
    nlp, log = load_host(host, keep=(*PARSER, "tagger")), log or sys.stdout
    reviews = read_files(files, options or ReadOptions(), nlp, log)
    if output.suffix == ".spacy":
        save_docs(parse_reviews(nlp, reviews), output)
    else:
        output.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_jsonl(output, map(as_row, reviews))
    print(f"Wrote {output}.", file=log)


def export(
    model: str | Path, output: str | Path | None = None, *, host: str | None = None
) -> Language:
    """Compile a pipeline from `spacy train` to int8, in place unless `output` is given.

    It keeps its full weights as well. `host` puts that pipeline's parser in front.
    """
    require("torch", extra="train", purpose="Exporting")
    if output is not None:
        check_output_folder(Path(output), overwrite=False)
    elif not Path(model).is_dir():
        raise AbsaError(f"{model} is not a folder. For an installed pipeline, name an output.")
    nlp = assemble(load_pipeline(model), host)
    publish(nlp, Path(output or model))
    return nlp
