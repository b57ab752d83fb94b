"""`hand-p2p solve`."""

import codecs
import io
import sys
from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Exit

from hand_cli import output
from hand_cli.commands.flags import HouseFlags, Json, WordsFlags
from hand_cli.present.words import Words
from hand_p2p.bots import solver
from hand_p2p.rules.house import House, make_rules
from hand_p2p.rules.melds import meld_points
from hand_p2p.rules.notation import action_to_json
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import parse_cards

LINE_CHARS_MAX = 4096

# What a spreadsheet or a JSON list puts around cards.
_PUNCTUATION = str.maketrans(dict.fromkeys(";؛\"'[]", " "))


def solve(
    words: WordsFlags,
    house: HouseFlags,
    cards: Annotated[
        list[str] | None,
        Argument(metavar="CARD", help="1 to 15 cards. With none, a hand a line is read."),
    ] = None,
    json: Json = False,
) -> None:
    """Find a hand's best lay-down: the most cards, then the most points, with one kept to discard.

    \b
    hand-p2p solve 6D 7D 8D 9D 10D JD JC JS 8S 8H
    hand-p2p solve --house minimum=0 3S 4S JK 9H
    hand-p2p solve --json < hands.txt
    """
    rules = make_rules(house=house).house
    if cards:
        _show_best(" ".join(cards), rules, words, json)
        return
    if sys.stdin is not None and sys.stdin.isatty():
        output.warn(words.say("solve_prompt"))
    refused = False
    for number, line in enumerate(_lines(), 1):
        try:
            if len(line) > LINE_CHARS_MAX:
                raise Refusal("line_too_long", high=LINE_CHARS_MAX)
            if line.translate(_PUNCTUATION).strip(", \t\n"):
                _show_best(line, rules, words, json)
        except Refusal as refusal:
            refused = True
            output.warn(words.say("solve_bad_line", number=number, cause=refusal))
            if json:  # So that a script can still pair each answer with its hand.
                error = {"line": number, "code": refusal.code, "message": words.cause(refusal)}
                output.show_json({"error": error})
    if refused:
        raise Exit(1)


def _lines() -> Iterator[str]:
    """Standard input as it arrives: UTF-8, or the UTF-16 that Windows saves and pipes."""
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        start = sys.stdin.buffer.peek(2) if isinstance(sys.stdin.buffer, io.BufferedReader) else b""
        wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        encoding = "utf-16" if wide else "utf-8-sig"
        sys.stdin.reconfigure(encoding=encoding, errors="replace", newline=None)
    while line := (rest := sys.stdin.readline(LINE_CHARS_MAX + 1)):
        yield line
        while rest and not rest.endswith("\n"):  # Of a line that is too long, only this is kept.
            rest = sys.stdin.readline(LINE_CHARS_MAX)


def _show_best(text: str, house: House, words: Words, json: bool) -> None:

    cards = parse_cards(text.translate(_PUNCTUATION))
    best = solver.solve(cards, house)
    if json:
        melds = list(map(action_to_json, best.melds))
        output.show_json({"melds": melds, "points": best.points, "left": best.left})
    elif best.melds:
        melds_told = [
            words.say("solve_meld", cards=meld.cards, points=meld_points(meld, house))
            for meld in best.melds
        ]
        output.show(words.say("solve_best", melds=melds_told, points=best.points, cards=best.left))
    elif points := solver.most_points(cards, house):
        output.show(words.say("solve_short", points=points, minimum=house.minimum))
    else:
        output.show(words.say("solve_no_melds"))
