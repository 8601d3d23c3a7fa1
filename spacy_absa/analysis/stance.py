"""Which polarity labels count as praise and which as complaints, for any label set."""

import re
from collections.abc import Collection
from enum import IntEnum

from ..errors import AbsaError


class Stance(IntEnum):
    PRAISE = 0
    COMPLAINT = 1
    NEUTRAL = 2


_WORDS = {
    **dict.fromkeys(["positive", "pos", "good", "praise"], Stance.PRAISE),
    **dict.fromkeys(["negative", "neg", "bad", "complaint"], Stance.COMPLAINT),
    **dict.fromkeys(["neutral", "neu", "mixed", "conflict"], Stance.NEUTRAL),
}


def usual_stance(label: str) -> Stance | None:
    """The meaning of labels such as "POS" or "very_negative"; None if the name does not tell."""
    words = re.findall(r"[^\W_]+", label.casefold())
    stances = {_WORDS[word] for word in words if word in _WORDS}
    return stances.pop() if len(stances) == 1 and not {"not", "non"} & set(words) else None


class Stances(dict[str, Stance]):
    """Each label's stance. Once the user has named any labels, unknown ones are neutral."""

    def __init__(self, positive: Collection[str] = (), negative: Collection[str] = ()) -> None:
        super().__init__({"": Stance.NEUTRAL})
        self._named = {label.casefold(): Stance.PRAISE for label in positive}
        self._named |= {label.casefold(): Stance.COMPLAINT for label in negative}

    def __missing__(self, label: str) -> Stance:
        stance = self._named.get(label.casefold(), usual_stance(label))
        if stance is None and not self._named:
            raise AbsaError(
                f"Is the label {label!r} praise or a complaint? Name the labels of each kind with "
                "--positive LABEL and --negative LABEL, as often as needed."
            )
        self[label] = Stance.NEUTRAL if stance is None else stance
        return self[label]

    def unused_names(self) -> list[str]:
        return sorted(set(self._named) - {label.casefold() for label in self})
