"""Everything that is said to a player, in English and Arabic.

The TOML files beside this one share one namespace. A refusal's key is its code, and a phrase
with plural forms goes by the fact `count`.
"""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from hand_p2p.rules.refusal import BadGame, Refusal

LANGUAGES = ("en", "ar")

Phrase = str | dict[str, str]  # One form, or one for each CLDR plural category.

_FIRST_STRONG_ISOLATE = "\u2068"
_END_ISOLATE = "\u2069"


@cache
def phrases() -> dict[str, dict[str, Phrase]]:
    """Every key, with its phrase in each language."""
    merged: dict[str, dict[str, Phrase]] = {}
    for file in files(__name__).iterdir():
        if file.name.endswith(".toml"):
            merged |= tomllib.loads(file.read_text(encoding="utf-8"))
    return merged


class Words:
    def __init__(self, lang: str = "en") -> None:
        self.lang = lang

    def say(self, key: str, /, **facts: object) -> str:
        """The fact `cards` is spaced like a hand, and any other sequence reads as a list."""
        phrase = phrases()[key][self.lang]
        if isinstance(phrase, dict):
            phrase = phrase.get(self._plural(facts["count"]), phrase["other"])
        return phrase.format_map({name: self._fact(name, fact) for name, fact in facts.items()})

    def error(self, refusal: Refusal) -> str:
        """The cause and the remedy, after the place in a saved game where there is one."""
        place = self._place(refusal) if isinstance(refusal, BadGame) else ""
        return f"{place}: {self.cause(refusal)}" if place else self.cause(refusal)

    def cause(self, refusal: Refusal) -> str:
        # A peer of another version may refuse us with a code or facts that we have no words for.
        try:
            return self.say(refusal.code, **refusal.facts)
        except KeyError:
            return self.say("unknown_refusal", text=ascii(refusal.code[:40]))

    def listing(self, items: Iterable[object]) -> str:
        return self.say("list_separator").join(self._fact("", item) for item in items)

    def catalogue(self) -> dict[str, Phrase]:
        return {key: phrase[self.lang] for key, phrase in phrases().items()}

    def _place(self, bad: BadGame) -> str:
        # People count rounds, turns and seats from 1. A step keeps the number it has in the log.
        counted = {"round": bad.round, "turn": bad.turn, "seat": bad.seat}
        places = {name: index + 1 for name, index in counted.items() if index is not None}
        if bad.step is not None:
            places["step"] = bad.step
        parts = (self.say(f"place_{name}", number=number) for name, number in places.items())
        return self.say("list_separator").join(parts).capitalize()

    def _fact(self, name: str, fact: object) -> str:
        if isinstance(fact, Refusal):
            return self.error(fact)
        if isinstance(fact, list | tuple):
            if name != "cards":
                return self.listing(fact)
            fact = " ".join(fact)
        if self.lang != "ar" or (isinstance(fact, int) and fact >= 0):
            return str(fact)
        # Left to the sentence's direction, "5S 6S 7S" would be shuffled and -30 would read 30-.
        return f"{_FIRST_STRONG_ISOLATE}{fact}{_END_ISOLATE}"

    def _plural(self, count: object) -> str:
        assert isinstance(count, int)
        if self.lang != "ar":
            return "one" if count == 1 else "other"
        if 0 <= count <= 2:
            return ("zero", "one", "two")[count]
        return "few" if 3 <= count % 100 <= 10 else "many" if count % 100 > 10 else "other"
