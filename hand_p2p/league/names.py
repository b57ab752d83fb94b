"""A name is a person. This is how names are compared, at a table and in the league alike."""

import itertools
import re
from collections.abc import Iterable
from functools import lru_cache

from hand_p2p.rules.typed import folded
from hand_protocol.text import NAME_CHARS_MAX

_BLANKS = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")  # Letters and signs that draw nothing.
_SELECTORS = re.compile("[\u034f\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]")


def without_blanks(name: str) -> str:
    return _BLANKS.sub(" ", name).strip().lstrip("\ufe0e\ufe0f\u200c\u200d ")


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """Spaces are left out, since عبد الله and عبدالله are one name."""
    return "".join(folded(_SELECTORS.sub("", without_blanks(name))).split())


def is_taken(name: str, others: Iterable[str]) -> bool:
    return name_key(name) in map(name_key, others)


def numbered(name: str, others: Iterable[str]) -> str:
    """The name itself if it is free, and otherwise "Ali 2", "Ali 3" and so on."""
    others, stem = list(others), name[: NAME_CHARS_MAX - 3].rstrip(" ")
    names = itertools.chain([name], (f"{stem} {number}" for number in itertools.count(2)))
    return next(each for each in names if not is_taken(each, others))


def told_apart(names: Iterable[str]) -> list[str]:
    """Of two who share a name, the first keeps it."""
    given, apart = list(names), list[str]()
    for name in given:
        apart.append(numbered(name, [*apart, *given]) if is_taken(name, apart) else name)
    return apart
