"""A labelled file that is being read, and everything that did not go into its reviews."""

import io
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import AbsaError

OFFSET_UNITS = ("code-points", "utf-16")
IMPLICIT_NOTE = "implicit aspects left out, as they have no words"


class BadRecord(AbsaError):
    """One record is unusable. The others can still be read."""


@dataclass
class Source:
    """`offsets` is one of `OFFSET_UNITS`, or None to go by the words that the offsets land on."""

    path: Path
    encoding: str = "utf-8-sig"
    offsets: str | None = None
    problems: list[str] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def record(self, place: int | str) -> Iterator[None]:
        """Collect a `BadRecord` under its line number or other place, and carry on."""
        try:
            yield
        except BadRecord as error:
            self.problems.append(f"{'line ' if isinstance(place, int) else ''}{place}: {error}")

    @cached_property
    def signature(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(256)

    @cached_property
    def text(self) -> str:
        try:
            return self.path.read_text(encoding=self.encoding)
        except (UnicodeError, LookupError) as error:
            raise AbsaError(
                f"{self.path} cannot be read as {self.encoding.removesuffix('-sig')} ({error}). "
                "Save it as UTF-8, or name its encoding, for example --encoding cp1252."
            ) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        # Unlike `splitlines`, this does not break at separators such as U+2028 inside a text.
        for number, line in enumerate(io.StringIO(self.text), start=1):
            if line.strip():
                yield number, line.removesuffix("\n")

    @property
    def is_json(self) -> bool:
        return next(self.lines(), (0, ""))[1].lstrip().startswith(("{", "["))

    @cached_property
    def objects(self) -> list[tuple[int | str, dict[str, Any]]]:
        """The objects of a JSON array or of JSON lines, each with its place."""
        items: list[tuple[int | str, Any]] = []
        try:
            whole = parse_json(self.text)
        except BadRecord as error:
            if (
                not any(_is_object(line) for _, line in self.lines())
                or self.text.lstrip()[0] == "["
            ):
                raise AbsaError(f"{self.path}: {error}") from error
            for number, line in self.lines():
                with self.record(number):
                    items.append((number, parse_json(line)))
        else:
            listed = whole if isinstance(whole, list) else []
            items += [(f"item {n}", item) for n, item in enumerate(listed, 1)] or [(1, whole)]
        for place, item in items:
            with self.record(place):
                expect(item, dict, "each record")
        return [(place, item) for place, item in items if isinstance(item, dict)]

    def has_key(self, *keys: str) -> bool:
        """Whether this is JSON, and some object has one of the keys."""
        return self.is_json and any(key in item for _, item in self.objects for key in keys)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise BadRecord(f"not valid JSON ({error.msg} at {line}column {error.colno}).") from error
    except (RecursionError, ValueError) as error:
        raise BadRecord(f"not valid JSON ({error}).") from error


def _is_object(line: str) -> bool:
    return line.startswith("{") and line.rstrip().endswith("}")


_KINDS = {dict: "an object", list: "a list", str: "text"}


def expect(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        found = "it is missing" if value is None else f"it is {repr(value)[:60]}"
        raise BadRecord(f"{name} must be {_KINDS[kind]}, but {found}.")
    return value


def objects_in(item: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """The list of objects under a key that may be absent."""
    entries = [] if item.get(key) is None else expect(item[key], list, f'"{key}"')
    return [expect(entry, dict, f'each entry of "{key}"') for entry in entries]
