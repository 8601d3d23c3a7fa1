"""Errors that users can act on."""

from importlib.util import find_spec


class AbsaError(ValueError):
    """Bad input or set-up. The message names the cause and the fix."""


class MissingExtraError(AbsaError, ImportError):
    """An optional dependency is not installed."""


def require(module: str, *, extra: str, purpose: str) -> None:
    """Fail with the install command unless `module` can be imported."""
    if find_spec(module) is None:
        raise MissingExtraError(f'{purpose} needs {module}: pip install "spacy-absa[{extra}]"')
