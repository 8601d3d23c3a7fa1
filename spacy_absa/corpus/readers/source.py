"""A labelled file that is being read, and everything that did not go into its reviews."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...errors import AbsaError
from ...tables import DEFAULT_ENCODING, EXCEL_SUFFIXES, read_lines

MAX_FILE_SIZE = 1_000_000_000
OFFSET_UNITS = ("code-points", "utf-16")
IMPLICIT_NOTE = "implicit aspects left out, as they have no words"
FAILED_NOTE = "rows left out, as their analysis had failed"

# A line number, or words such as "item 3".
Place = int | str

_JSON_START = re.compile(r"""\s*(?:\{\s*["'}]|\[\s*[{\]])""")


class BadRecord(AbsaError):
    """One record is unusable. The others can still be read."""


@dataclass
class Source:
    """`offsets` is one of `OFFSET_UNITS`, or None to go by the words that the offsets land on."""

    path: Path
    encoding: str = DEFAULT_ENCODING
    offsets: str | None = None
    problems: list[str] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def record(self, place: Place) -> Iterator[None]:
        """Collect a `BadRecord` under its place, and carry on."""
        try:
            yield
        except BadRecord as error:
            self.problems.append(f"{'line ' if isinstance(place, int) else ''}{place}: {error}")

    def check_size(self, size: int) -> None:
        if size > MAX_FILE_SIZE:
            raise AbsaError(f"{self.path} is over {MAX_FILE_SIZE / 1e9:g} GB. Split it up.")

    @cached_property
    def signature(self) -> bytes:
        with self.path.open("rb") as file:
            return file.read(256)

    @cached_property
    def lines(self) -> list[tuple[int, str]]:
        """The lines that are not blank, with their numbers. A workbook has none."""
        if self.path.suffix.lower() in EXCEL_SUFFIXES:
            return []
        lines, size = [], 0
        for number, line in enumerate(read_lines(self.path, self.encoding), start=1):
            size += len(line)
            self.check_size(size)
            if line.strip():
                lines.append((number, line.rstrip("\r\n")))
        return lines

    @property
    def opening(self) -> list[str]:
        """Enough lines to recognise a format by, even if the first is bad."""
        return [line for _, line in self.lines[:5]]

    @cached_property
    def is_json(self) -> bool:
        return bool(_JSON_START.match("".join(self.opening))) or self._has_json_lines

    @property
    def _has_json_lines(self) -> bool:
        return any(line.startswith('{"') and line.rstrip()[-1] == "}" for line in self.opening)

    @cached_property
    def objects(self) -> list[tuple[Place, dict[str, Any]]]:
        """The objects of JSON lines or of a JSON array, with their keys in lower case."""
        objects = []
        for place, value in self._json_values():
            with self.record(place):
                objects.append((place, as_object(value, "each record")))
        return objects

    def _json_values(self) -> Iterator[tuple[Place, Any]]:
        try:
            whole = parse_json("".join(read_lines(self.path, self.encoding)))
        except BadRecord as error:
            if not self._has_json_lines or self.opening[0].lstrip().startswith("["):
                raise AbsaError(f"{self.path}: {error}") from error
            for number, line in self.lines:
                with self.record(number):
                    yield number, parse_json(line)
        else:
            if isinstance(whole, list):
                yield from ((f"item {n}", item) for n, item in enumerate(whole, start=1))
            else:
                yield self.lines[0][0], whole

    def has_key(self, *keys: str) -> bool:
        """Whether this is JSON, and some object has one of the keys."""
        return self.is_json and any(key in item for _, item in self.objects for key in keys)


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise BadRecord(f"not valid JSON ({error.msg}: {line}column {error.colno}).") from error
    except (RecursionError, ValueError) as error:
        raise BadRecord(f"not valid JSON ({error}).") from error


_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}


def expect(value: Any, kind: type, name: str) -> Any:
    if not isinstance(value, kind):
        wrong = f"must be {_KINDS[kind]}, not {repr(value)[:60]}"
        raise BadRecord(f"{name} {'is missing' if value is None else wrong}.")
    return value


def as_object(value: Any, name: str) -> dict[str, Any]:
    """With its keys in lower case. Of "Text" and "text", the second counts."""
    item = expect(value, dict, name)
    return {key.lower(): item.get(key.lower(), own) for key, own in item.items()}


def list_in(item: dict[str, Any], key: str) -> list[Any]:
    """The list under a key that may be absent."""
    return [] if item.get(key) is None else expect(item[key], list, f'"{key}"')


def objects_in(item: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return [as_object(entry, f'each entry of "{key}"') for entry in list_in(item, key)]
