"""Time and peak memory of propagation over 50,000 documents.

    python -m benchmarks.propagation_scale SIMILARITY

Half of the documents are the source. Their labels are random, which costs the same as real ones.
"""

import random
import resource
import sys
import time

from spacy_absa.adaptation.propagation import propagate
from spacy_absa.tables import read_lines

from .files import data_folder, save

N_DOCUMENTS = 50_000


def main(similarity: str) -> None:
    files = sorted(data_folder("unlabelled").glob("*.txt.gz"))
    rng = random.Random(0)
    texts = rng.sample([line for file in files for line in read_lines(file)], N_DOCUMENTS)
    half = N_DOCUMENTS // 2
    began = time.process_time()
    propagate(texts[:half], rng.choices("ab", k=half), texts[half:], similarity=similarity)
    figures: dict[str, float] = {
        "documents": N_DOCUMENTS,
        "words": sum(len(text.split()) for text in texts),
        "cpu_seconds": round(time.process_time() - began),
        "peak_megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }
    save("propagation_scale", {similarity: figures})


if __name__ == "__main__":
    main(*sys.argv[1:])
