"""`hand-p2p review`."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import TYPE_CHECKING

from msgspec import Struct

from hand_cli import output
from hand_cli.commands.flags import GameArgument, Json, WordsFlags
from hand_cli.present.words import Words
from hand_p2p.rules.notation import action_to_json
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.sheet import Sheet

if TYPE_CHECKING:
    from hand_cli.present.advice import Note

_BARS = "▁▂▃▄▅▆▇█"
_CARDS_A_BAR = 2
_CHART_COLUMNS = 48
_COSTLIEST = 3


class _Round(Struct, frozen=True):
    number: int  # On the score sheet, from 0.
    notes: list["Note"]
    loose: list[tuple[int | None, ...]]


def review(game: GameArgument, words: WordsFlags, json: Json = False) -> None:
    """Point out the turns that cost the most, and chart how close each player was to going out.

    \b
    hand-p2p review last
    hand-p2p review friday.handlog --json
    """
    from hand_cli.present.advice import chart, marks
    from hand_cli.present.seats import names_of
    from hand_p2p.saved import open_game

    with output.progress(game.name) as advance:
        saved = open_game(game, progress=advance)
        if saved.pad:
            raise Refusal("replay_has_no_rounds", verdict=Refusal("proofs_real_cards"))
        replay, rounds = saved.replay, []
        for index in range(len(replay.record.rounds)):
            advance(index, len(replay.record.rounds))
            number = len(replay.record.carried) + index
            rounds.append(_Round(number, marks(replay, index, words), chart(replay, index)))
    if saved.cut:
        output.warn(words.say("game_cut_short", file=game))
    if json:
        output.show_json({"players": replay.record.players, "rounds": list(map(_as_json, rounds))})
        return
    names = names_of(saved.players, words)
    for round in rounds:
        output.show(_result(round, replay.game.sheet, names, words), *_chart(round, names, words))
        output.show_wrapped(*_notes(round, names, words), "")
    output.show_wrapped(*_summary(rounds, names, words))


def _as_json(round: _Round) -> dict[str, object]:
    marks = [
        {
            "turn": note.turn,
            "seat": note.seat,
            "kind": note.kind,
            "hindsight": note.hindsight,
            "cost": note.cost,
            "better": {
                "take": note.better.take,
                "actions": list(map(action_to_json, note.better.actions)),
                "discard": note.better.discard,
            },
            "message": note.text,
        }
        for note in round.notes
    ]
    return {"round": round.number, "marks": marks, "loose": round.loose}


def _result(round: _Round, sheet: Sheet, names: Sequence[str], words: Words) -> str:
    from hand_cli.present.score_sheet import round_result

    if round.number >= len(sheet.rows):
        return words.say("review_unfinished", number=round.number + 1)
    return round_result(sheet, round.number, names, words)


def _chart(round: _Round, names: Sequence[str], words: Words) -> list[str]:
    """Bars for the eye, and the same in numbers for a screen reader."""
    last = len(round.loose) - 1
    columns = min(last, _CHART_COLUMNS - 1)
    places = [column * last // max(columns, 1) for column in range(columns + 1)]
    rows = []
    for name, counts in zip(names, zip(*round.loose, strict=True), strict=True):
        if known := [count for count in counts if count is not None]:
            bars = "".join(_bar(counts[place]) for place in places)
            told = words.say("review_from_to", first=known[0], last=known[-1])
            rows.append(["", name, words.listing([bars]), told])
    if not rows:
        return [f"  {words.say('review_hidden')}"]
    return [f"  {words.say('review_chart')}", *output.columns(rows)]


def _bar(count: int | None) -> str:
    return " " if count is None else _BARS[min(ceil(count / _CARDS_A_BAR), len(_BARS) - 1)]


def _notes(round: _Round, names: Sequence[str], words: Words) -> Iterator[str]:
    """What the players could know comes first, and hindsight after it."""
    for note in sorted(round.notes, key=lambda note: note.hindsight):
        place = words.say("review_turn", number=note.turn + 1, name=names[note.seat])
        cost = f" {words.say('review_cost', cost=note.cost)}" if note.cost else ""
        yield f"  {place} {note.text}{cost}"


def _summary(rounds: list[_Round], names: Sequence[str], words: Words) -> Iterator[str]:
    known = [(note, round) for round in rounds for note in round.notes if not note.hindsight]
    costly = sorted((each for each in known if each[0].cost), key=lambda each: -each[0].cost)
    if not costly:
        yield words.say("review_nothing_costly" if known else "review_clean")
        return
    yield words.say("review_costliest")
    for note, round in costly[:_COSTLIEST]:
        yield "  " + words.say(
            "review_costly_turn",
            round=round.number + 1,
            number=note.turn + 1,
            name=names[note.seat],
            cost=note.cost,
        )
