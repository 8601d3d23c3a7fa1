"""Run by .ci/run beside a copy of the README, in an environment that has only the wheel."""

import re
from importlib.util import find_spec
from pathlib import Path

from spacy_absa.errors import MissingExtraError
from spacy_absa.training.settings import shipped_configs

assert find_spec("torch") is None
assert {"default", "accurate", "asgcn"} <= set(shipped_configs())

example = re.search(r"```python\n(.*?)```", Path("README.md").read_text("utf-8"), re.DOTALL)[1]
names = {}
exec(example, names)
verdicts = [(aspect.text, aspect._.polarity) for aspect in names["doc"]._.aspects]
assert verdicts == [("battery life", "positive"), ("keyboard", "negative")], verdicts

try:
    names["nlp"].get_pipe("absa_polarity").export()
except MissingExtraError as error:
    assert 'pip install "spacy-absa[train]"' in str(error)
else:
    raise AssertionError("exporting should need the train extra")
print("The base install works without torch.")
