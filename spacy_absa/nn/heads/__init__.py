"""One file per method. A file registers its head under the file's own name."""

from importlib import import_module
from pkgutil import iter_modules

import catalogue

from ...errors import AbsaError
from ..head import Head

#: Other packages add heads with `@heads.register(name)` or the entry point `spacy_absa_heads`.
heads = catalogue.create("spacy_absa", "heads", entry_points=True)


def head_class(name: str) -> type[Head]:
    shipped = [module.name for module in iter_modules(__path__)]
    if name in shipped:
        import_module(f"{__name__}.{name}")
    if name not in heads:
        known = ", ".join(sorted({*shipped, *heads.get_all()}))
        raise AbsaError(f"There is no head named {name!r}. Choose from: {known}.")
    return heads.get(name)
