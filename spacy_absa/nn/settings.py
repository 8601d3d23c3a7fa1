"""Types for a head's settings, and the check of a config against them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from ..errors import AbsaError


@dataclass(frozen=True)
class Bounds:
    low: float = -inf
    high: float = inf


Count = Annotated[int, Bounds(1)]
CountOrZero = Annotated[int, Bounds(0)]
Share = Annotated[float, Bounds(0, 1)]
Weight = Annotated[float, Bounds(0)]
Words = Sequence[str]


def check_settings(name: str, head_type: type[Any], settings: Mapping[str, Any]) -> None:
    """Refuse a value that its annotation rules out. Other annotations are left to the head."""
    hints = get_type_hints(head_type.__init__, include_extras=True)
    for setting, value in settings.items():
        if wanted := _unmet(hints.get(setting), value):
            raise AbsaError(f"The head {name!r} needs {setting} to be {wanted}, not {value!r}.")


def _unmet(hint: Any, value: Any) -> str | None:
    kind, bounds = get_args(hint)[:2] if get_origin(hint) is Annotated else (hint, Bounds())
    if get_origin(kind) is Literal and value not in get_args(kind):
        return "one of " + ", ".join(map(repr, get_args(kind)))
    if kind is bool and not isinstance(value, bool):
        return "true or false"
    if kind == Words and not (
        isinstance(value, list | tuple) and all(isinstance(word, str) for word in value)
    ):
        return "a list of strings"
    if kind in (int, float) and isinstance(bounds, Bounds):
        number = "a whole number" if kind is int else "a number"
        if type(value) not in (int, kind):
            return number
        if not bounds.low <= value <= bounds.high:
            top = "up" if bounds.high == inf else f"to {bounds.high}"
            return f"{number} from {bounds.low} {top}"
    return None


def check_heads_divide(width: int, n_heads: int) -> None:
    if width % n_heads:
        raise AbsaError(
            f"A width of {width} cannot be split among {n_heads} heads. Change n_heads."
        )
