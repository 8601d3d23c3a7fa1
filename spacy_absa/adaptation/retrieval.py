"""Where glossary pages come from. Nothing here makes a network request."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from ..errors import AbsaError
from ..tables import DEFAULT_ENCODING, read_lines
from .harvesting import bare_term, word_forms, words
from .pages import Page, title_and_text

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
TEXT_SUFFIXES = (".txt", ".md", ".rst")
MAX_PAGES = 200_000
MAX_PAGE_BYTES = 50_000_000
SAMPLE_PAGES = 30


class Retriever(Protocol):
    def search(self, term: str, hypernym: str) -> Iterable[Page]:
        """Pages that are likely to define the term. The paper adds "glossary" to the query."""


class PageFolder:
    """Searches the HTML and text files in a folder and below it. `skipped` says what it left."""

    def __init__(
        self, folder: str | Path, *, keyword: str = "glossary", encoding: str = DEFAULT_ENCODING
    ) -> None:
        self.folder, self.keyword, self.encoding = Path(folder), keyword, encoding
        self.skipped: list[str] = []
        self.paths: list[Path] = []
        self._index: dict[str, list[int]] = defaultdict(list)
        self._titled: set[int] = set()
        for path in _page_files(self.folder):
            try:
                title, text = title_and_text(self._read(path))
            except (AbsaError, OSError) as error:
                self.skipped.append(str(error))
                continue
            if keyword and keyword.casefold() in f"{path.stem} {title}".casefold():
                self._titled.add(len(self.paths))
            for word in set(words(text)):
                self._index[word].append(len(self.paths))
            self.paths.append(path)
        if not self.paths:
            raise AbsaError(f"No page in {folder} can be read. {self.skipped[0]}")

    def search(self, term: str, hypernym: str) -> list[Page]:
        """The best kind of page among those that have every word of the pair.

        As with a search engine, the keyword counts most in a title or file name, then in the text.
        """
        matches = self._with_words(f"{bare_term(term)} {hypernym}")
        matches = matches & self._titled or matches & self._with_words(self.keyword) or matches
        return [self._read(self.paths[number]) for number in sorted(matches)]

    def sample(self) -> list[Page]:
        """Pages from all over the folder."""
        return [self._read(path) for path in self.paths[:: -(-len(self.paths) // SAMPLE_PAGES)]]

    def _with_words(self, text: str) -> set[int]:
        pages = [
            {number for form in word_forms(word) for number in self._index.get(form, ())}
            for word in words(text)
        ]
        return set.intersection(*pages) if pages else set()

    def _read(self, path: Path) -> Page:
        if path.stat().st_size > MAX_PAGE_BYTES:
            raise AbsaError(f"{path} is above the limit of {MAX_PAGE_BYTES:,} bytes. Split it.")
        content = "".join(read_lines(path, self.encoding))
        address = path.relative_to(self.folder).as_posix()
        return Page(address, content, path.suffix.lower() in HTML_SUFFIXES)


def _page_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise AbsaError(f"There is no folder at {folder}. Name the folder that holds the pages.")
    suffixes = HTML_SUFFIXES + TEXT_SUFFIXES
    paths = []
    for path in folder.rglob("*"):
        if path.suffix.lower() in suffixes and path.is_file():
            paths.append(path)
        if len(paths) > MAX_PAGES:
            raise AbsaError(f"{folder} has more than {MAX_PAGES:,} pages. Name a smaller folder.")
    if not paths:
        raise AbsaError(f"No page found in {folder}. Pages end in {', '.join(suffixes)}.")
    # Documentation often ships its text sources beside the HTML, whose glosses are cleaner.
    return sorted(paths, key=lambda path: (path.suffix.lower() in TEXT_SUFFIXES, path))
