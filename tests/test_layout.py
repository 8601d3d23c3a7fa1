import ast
from importlib.util import resolve_name
from pathlib import Path

import spacy_absa

ROOT = Path(spacy_absa.__file__).parent
LAYERS = [
    "features",
    "nn",
    "runtime",
    "corpus",
    "components",
    "analysis adaptation training",
    "cli",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


def imported_packages(path):
    package = ".".join(path.relative_to(ROOT.parent).parent.parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield from resolve_name("." * node.level + (node.module or ""), package).split(".")[1:2]


def test_imports_point_one_way():
    upward = [
        f"{path.relative_to(ROOT)} imports {other}"
        for package, level in LEVEL.items()
        for path in (ROOT / package).rglob("*.py")
        for other in imported_packages(path)
        if other != package and LEVEL.get(other, -1) >= level
    ]
    assert upward == []
