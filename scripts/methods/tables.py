"""The tables of docs/methods.md, from the results file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from statistics import mean, median, stdev
from typing import Any

from . import plan
from .corpora import LEAKY
from .plan import Run, Variant

Result = dict[str, Any]

NOT_RUN = "not run"
SET_NAMES = {
    "laptop14": "Laptop",
    "rest14": "Restaurant",
    "twitter": "Twitter",
    "rest-pooled": "Pooled restaurants, test sentences taken out of training",
    LEAKY: "Pooled restaurants as published, with test sentences in training",
    "tweets-fold1": "Tweets, fold 1",
}
# F1 on aspects and on opinion words, as reported by RNCRF's authors.
REPORTED_RNCRF = {"laptop14": (78.4, 79.4), "rest14": (84.9, 84.1)}

_COST = ["Training, s", "Sentences/s", "On"]
_SLOT = re.compile(r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", re.DOTALL)


def fill(page: str, results: Sequence[Result]) -> str:
    """The page with a new table between each `<!-- table: NAME -->` and `<!-- end -->`."""
    tables = {data: _polarity(results, data) for data in plan.WITH_TWITTER}
    tables |= {"hi_asa": _joint(results), "rncrf": _terms(results), "controls": _controls(results)}
    tables |= {"ablations": _ablations(results), "coverage": _coverage(results)}
    return _SLOT.sub(lambda slot: f"{slot[1]}{tables[slot[2]]}\n{slot[3]}", page)


class Seeds:
    """The results of one variant on one data set."""

    def __init__(self, results: Sequence[Result], variant: Variant, data: str) -> None:
        runs = [Run(variant, data, seed) for seed in range(plan.SEEDS)]
        self.results = [result for run in runs for result in results if run.gave(result)]

    def values(self, metric: str) -> list[float]:
        return [result["test"][metric] for result in self.results if metric in result["test"]]

    def score(self, metric: str) -> str:
        values = self.values(metric)
        if not values:
            return "" if self.results else NOT_RUN
        spread = f" ± {stdev(values):.1f}" if len(values) > 1 else ""
        return f"{mean(values):.1f}{spread}"

    def against(self, metric: str, reported: float | None) -> str:
        if reported is None or not self.results:
            return str(reported or "")
        return f"{reported} ({round(mean(self.values(metric)), 1) - reported:+.1f})"

    def count(self) -> str:
        collapsed = sum(self.values("collapsed"))
        return f"{len(self.results)}{f', {collapsed} collapsed' * bool(collapsed)}"

    def cost(self) -> list[str]:
        """Medians on one kind of hardware: a CPU core if any seed ran on one."""
        if not self.results:
            return [""] * len(_COST)
        on_cpu = [result for result in self.results if result["hardware"].endswith("core")]
        own = on_cpu or self.results
        own = [r for r in own if r["hardware"] == own[0]["hardware"]]
        seconds = median(result["training_seconds"] for result in own)
        speed = median(result["sentences_per_second"] for result in own)
        return [f"{seconds:,.0f}", f"{speed:,.0f}", own[0]["hardware"]]


def _table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _polarity(results: Sequence[Result], data: str) -> str:
    rows = []
    for variant in plan.JUDGES:
        if data in variant.sets:
            seeds = Seeds(results, variant, data)
            scores = [seeds.score("accuracy"), seeds.score("macro_f1")]
            scores += [seeds.against("accuracy", plan.reported(variant, data))]
            peeked = seeds.score("best_epoch_accuracy") if seeds.results else ""
            scores += [peeked, seeds.count()]
            rows.append([f"`{variant.config}`", variant.encoder, *scores, *seeds.cost()])
    columns = ["Config", "Encoder", "Accuracy", "Macro-F1", "Reported (gap)", "Best epoch", "Seeds"]
    return _table([*columns, *_COST], rows)


def _joint(results: Sequence[Result]) -> str:
    rows = []
    for data in plan.HI_ASA.sets:
        seeds = Seeds(results, plan.HI_ASA, data)
        scores = map(seeds.score, ("end_to_end_f1", "span_f1", "accuracy"))
        rows.append([SET_NAMES[data], *scores, seeds.count(), *seeds.cost()])
    return _table(["Data", "End-to-end F1", "Span F1", "Accuracy", "Seeds", *_COST], rows)


def _terms(results: Sequence[Result]) -> str:
    rows = []
    for variant, data in product((plan.RNCRF, plan.RNCRF_ON_MINILM), plan.SEMEVAL):
        seeds, row = Seeds(results, variant, data), [SET_NAMES[data], variant.encoder]
        for metric, reported in zip(("span_f1", "opinion_f1"), REPORTED_RNCRF[data], strict=True):
            row += [seeds.score(metric), seeds.against(metric, reported)]
        rows.append([*row, seeds.count(), *seeds.cost()])
    scores = ["Aspect F1", "Reported (gap)", "Opinion F1", "Reported (gap)"]
    return _table(["Data", "Encoder", *scores, "Seeds", *_COST], rows)


def _ablations(results: Sequence[Result]) -> str:
    rows = []
    for variant in plan.ABLATIONS:
        seeds = Seeds(results, variant, plan.ABLATION_SET)
        metrics = {
            "hi_asa": {"end_to_end_f1": "end-to-end F1", "span_f1": "span F1"},
            "rncrf": {"span_f1": "aspect F1", "opinion_f1": "opinion F1"},
        }.get(variant.config, {"accuracy": "accuracy", "macro_f1": "macro-F1"})
        change = f"`{variant.change}`" if variant.change else "none"
        scores = [*map(seeds.score, metrics), ", ".join(metrics.values()), seeds.count()]
        rows.append([f"`{variant.config}`", variant.encoder, change, *scores])
    return _table(["Config", "Encoder", "Change", "Score", "Second", "Measures", "Seeds"], rows)


def _controls(results: Sequence[Result]) -> str:
    rows = []
    for variant in plan.CONTROLS:
        for data in variant.sets:
            ours = Seeds(results, replace(variant, as_published=False), data)
            control = Seeds(results, variant, data)
            scores = [ours.score("accuracy"), control.score("best_epoch_accuracy")]
            gap = control.against("best_epoch_accuracy", plan.reported(variant, data))
            rows.append([f"`{variant.config}`", SET_NAMES[data], *scores, gap, control.count()])
    columns = ["Config", "Data", "Chosen on dev", "Chosen on test", "Reported (gap)", "Seeds"]
    return _table(columns, rows)


def _coverage(results: Sequence[Result]) -> str:
    runs = plan.all_runs()
    done = sum(any(map(run.gave, results)) for run in runs)
    return f"{done} of the {len(runs)} planned runs have a result."
