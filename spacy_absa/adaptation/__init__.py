"""Moving to a new domain or language without labelling it. Needs the `adapt` extra."""

from ..errors import require

for _module in ("scipy", "sklearn", "lxml"):
    require(_module, extra="adapt", purpose="Adapting to a new domain or language")
