"""Spanish to English precision at 1 of the induced lexicon.

    python -m benchmarks.lexicon [START ...]

The dictionary is only ever used to score. A quarter of its words was looked at while the method
was developed, so the other three quarters are also scored alone.
"""

import sys
import time
import zlib
from collections.abc import Mapping
from statistics import median

from spacy_absa.adaptation.lexicon import Lexicon, induce_lexicon
from spacy_absa.adaptation.word_table import WordTable

from .files import data_folder, save

RESTARTS = 10
RUNS = {
    "random start": ("random", None),
    "skew start": ("skew", None),
    "skew start, untrained": ("skew", 0),
}


def precision(lexicon: Lexicon, gold: Mapping[str, set[str]]) -> float:
    found = lexicon.translate(gold)
    return round(100 * sum(found[word][0].word in gold[word] for word in gold) / len(gold), 1)


def main(*starts: str) -> None:
    folder = data_folder("bilingual")
    spanish, english = (WordTable.load(folder / f"es-en/word2vec.{code}") for code in ("es", "en"))
    gold: dict[str, set[str]] = {}
    for line in (folder / "dictionaries/zhang2017acl.es-en.txt").read_text("utf-8").splitlines():
        word, _, translation = line.partition(" ")
        if word in spanish.rows and translation in english.rows:
            gold.setdefault(word, set()).add(translation)
    unseen = {word: own for word, own in gold.items() if zlib.crc32(word.encode()) % 4}
    figures = {"dictionary": {"words": float(len(gold)), "unseen_words": len(unseen)}}
    for name, (start, steps) in RUNS.items():
        if starts and start not in starts:
            continue
        began = time.process_time()
        refined = induce_lexicon(spanish, english, restarts=RESTARTS, start=start, steps=steps)
        seconds = time.process_time() - began
        runs = sorted(refined.restarts, key=lambda run: run.mean_csls)
        each = [precision(Lexicon(spanish, english, run.encoders), gold) for run in runs]
        print(
            name, [(round(r.mean_csls, 3), r.converged, p) for r, p in zip(runs, each, strict=True)]
        )
        figures[name] = {
            "p1": each[-1],
            "p1_unseen": precision(Lexicon(spanish, english, runs[-1].encoders), unseen),
            "p1_refined": precision(refined, gold),
            "p1_refined_unseen": precision(refined, unseen),
            "restarts": RESTARTS,
            "converged": sum(run.converged for run in runs),
            "reached_60": sum(value >= 60 for value in each),
            "median_p1": round(median(each), 1),
            "cpu_seconds_per_restart": round(seconds / RESTARTS, 1),
        }
    save("lexicon", figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
