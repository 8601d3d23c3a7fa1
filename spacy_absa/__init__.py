"""Aspect-based sentiment analysis for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .analysis.display import render
    from .analysis.frames import analyze, report, summarize
    from .analysis.spark import add_aspects

__all__ = ["add_aspects", "analyze", "render", "report", "summarize"]

# spaCy imports this package for every pipeline, so the helpers are imported on first use.
_MODULES = {
    "add_aspects": "spark",
    "analyze": "frames",
    "render": "display",
    "report": "frames",
    "summarize": "frames",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".analysis.{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
