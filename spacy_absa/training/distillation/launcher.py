"""From a trained teacher and unlabelled reviews to a fast pipeline."""

import hashlib
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from ...components.base import absa_pipes
from ...corpus.review import MAX_REVIEW_CHARS, Review
from ...errors import AbsaError, require
from ...host import DEFAULT_HOST
from ..assembly import assemble
from ..output import check_output_folder, publish, work_folder

# A CPU learns more per second from small batches, and a GPU from large ones.
BATCH_TOKENS = {"cpu": 1024, "cuda": 4096}


def distill(
    texts: Iterable[str],
    teachers: Sequence[str | Path],
    output: str | Path,
    *,
    host: str = DEFAULT_HOST,
    epochs: float = 2,
    processes: int = 1,
    overwrite: bool = False,
) -> Language:
    """Fine-tune the bundled model on the teachers' labels for `texts`, and save it in `output`.

    The result has the teachers' labels and scopes. An interrupted run goes on where it stopped.
    """
    require("torch", extra="train", purpose="Distillation")
    from .labelling import label_pool, open_teachers
    from .pool import Source, write_pool
    from .student import Schedule, train_student

    output, paths = Path(output), tuple(map(Path, teachers))
    check_output_folder(output, overwrite=overwrite)
    if epochs <= 0 or processes < 1:
        raise AbsaError("The numbers of epochs and of processes must be above zero.")
    reviews = [Review(text, complete=False) for text in texts if text.strip()]
    if not reviews:
        raise AbsaError("There are no reviews to distil on.")
    if (longest := max(len(review.text) for review in reviews)) > MAX_REVIEW_CHARS:
        raise AbsaError(f"A review has {longest:,} characters; the limit is {MAX_REVIEW_CHARS:,}.")
    models, work = open_teachers(paths), work_folder(output)
    _claim(work, [*(model.to_bytes() for model in models), (reviews, host, epochs)], overwrite)
    taught = models[0].spec
    del models

    nlp = spacy.blank("en")
    nlp.add_pipe("absa_polarity")
    student = absa_pipes(nlp)[0].shim
    student.prepare((), labels=taught.labels, scopes=taught.tag_layers, opinions=taught.opinions)
    nlp.to_disk(work / "untrained")
    write_pool([Source(reviews)], work / "pool", host, processes)
    label_pool(
        work / "pool",
        work / "labelled",
        paths,
        work / "untrained",
        batch_tokens=BATCH_TOKENS[student.device.partition(":")[0]],
        processes=processes,
    )
    train_student(student, work / "labelled", Schedule(epochs), work / "student.step")
    result = assemble(nlp, host)
    publish(result, output)
    return result


def _claim(work: Path, inputs: Iterable[object], overwrite: bool) -> None:
    """Make sure that the folder's finished stages, if any, came from the same inputs."""
    digest = hashlib.sha256()
    for part in inputs:
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    marker = work / f"inputs-{digest.hexdigest()}"
    if work.exists() and any(work.iterdir()) and not marker.exists():
        if not overwrite:
            raise AbsaError(
                f"{work.parent} holds an unfinished run with other inputs. Repeat its command, or "
                "discard it with --overwrite."
            )
        shutil.rmtree(work)
    work.mkdir(parents=True, exist_ok=True)
    marker.touch()
