"""A record as `hand-record/1` JSON, in both directions."""

from typing import Any

from msgspec import structs

from hand_p2p.rules.cards import Card
from hand_p2p.rules.house import House, Rules, changed_rules, make_rules
from hand_p2p.rules.notation import action_to_json, member, play_from_json, shaped
from hand_p2p.rules.record import Departure, NewTable, Record, RecordedRound, RecordedTurn
from hand_p2p.rules.refusal import BadGame, Illegal, Refusal, Unreadable, as_bad_game
from hand_p2p.rules.replay import Replay
from hand_p2p.rules.round import Hand
from hand_p2p.rules.sheet import Row, Sheet
from hand_p2p.rules.typed import parse_card, quote

FORMAT = "hand-record/1"


def standing(sheet: Sheet) -> dict[str, Any]:
    """The last five keys of a record."""
    return {
        "totals": list(sheet.totals),
        "points": None if sheet.points is None else list(sheet.points),
        "pot": sheet.pot,
        "over": sheet.over,
        "winners": list(sheet.winners),
    }


def rules_written(house: House) -> dict[str, Any]:
    """The first twelve always, the next seven together if one is changed, and any later one if it
    is. So a new house rule changes the record of no game that does not use it."""
    rules, changed = list(structs.asdict(house).items()), changed_rules(house, House())
    has_next_seven = any(key in changed for key, _ in rules[12:19])
    return dict(rules[: 19 if has_next_seven else 12]) | changed


def replay_to_json(replay: Replay) -> dict[str, Any]:
    record = replay.record
    unusual = {
        "departures": [structs.asdict(departure) for departure in record.departures],
        "carried": [structs.asdict(row) for row in record.carried],
        "stopped": record.stopped,
        "seated_later": list(record.seated_later),
        "new_tables": [
            structs.asdict(table) | {"carried": [structs.asdict(row) for row in table.carried]}
            for table in record.new_tables
        ],
    }
    return {
        "format": FORMAT,
        "variant": record.rules.variant,
        "house": rules_written(record.rules.house),
        "rounds_to_play": record.rules.rounds,
        "players": list(record.players),
        "rounds": [
            {
                "dealer": round.dealer,
                "hands": [list(hand) for hand in round.hands],
                "turns": [_turn_to_json(turn) for turn in round.turns],
                "result": _result(replay, number),
            }
            for number, round in enumerate(record.rounds)
        ],
        **{key: value for key, value in unusual.items() if value},
        **standing(replay.game.sheet),
    }


def _turn_to_json(turn: RecordedTurn) -> dict[str, object]:
    return {
        "seat": turn.seat,
        **({"draw": turn.card} if turn.drew else {}),
        **({"take": True} if turn.play.take else {}),
        "actions": [action_to_json(action) for action in turn.play.actions],
        "discard": turn.play.discard,
    }


def _result(replay: Replay, number: int) -> dict[str, object] | None:
    rows, index = replay.game.sheet.rows, replay.row_of(number)
    if index >= len(rows):
        return None
    row = rows[index]
    return {"winner": row.winner, "hand": row.hand, "penalties": list(row.penalties)}


def replay_from_json(value: Any) -> Replay:
    """Read a record, play it, and compare any scores that it states. Raises `BadGame`."""
    with as_bad_game():
        replay = Replay(_record(value))
    for number, round in enumerate(value["rounds"]):
        compare_standing(round, {"result": _result(replay, number)}, number)
    sheet = replay.game.sheet
    computed = standing(sheet)
    if sheet.over and not sheet.rows and value.get("winners") == list(sheet.playing):
        del computed["winners"]  # As the first release wrote a game that was stopped in round 1.
    compare_standing(value, computed, None)
    return replay


def compare_standing(stated: dict[str, Any], computed: dict[str, Any], round: int | None) -> None:
    for key, right in computed.items():
        if stated.get(key, right) != right:
            raise BadGame(
                Illegal("stated_score_differs", key=key, computed=str(right)), round=round
            )


def _record(value: object) -> Record:
    stated = member(value, "format", Any, None) if isinstance(value, dict) else None
    if not isinstance(stated, str) or not stated.strip().lower().startswith("hand-record/"):
        raise Unreadable("not_a_game")
    if stated.strip().lower() != FORMAT:
        raise Unreadable("record_version", text=quote(stated))
    return Record(
        rules_in(value),
        member(value, "players", tuple[str, ...]),
        tuple(_round(round, number) for number, round in enumerate(member(value, "rounds", list))),
        member(value, "departures", tuple[Departure, ...], ()),
        carried_in(value),
        member(value, "stopped", bool, False),
        member(value, "seated_later", tuple[int, ...], ()),
        tuple(map(_new_table, member(value, "new_tables", list, []))),
    )


def _new_table(value: object) -> NewTable:
    left = member(value, "left", tuple[int, ...], ())
    return NewTable(member(value, "round", int), carried_in(value), left)


def rules_in(value: object) -> Rules:
    try:
        rules = make_rules(
            member(value, "variant", str),
            member(value, "house", dict[str, Any], {}),
            member(value, "rounds_to_play", int | None, None),
        )
    except Unreadable as unread:
        if unread.code == "unknown_house_rule":
            unread.facts["advice"] = Refusal("house_rule_may_be_newer")
        raise
    if member(value, "rounds_to_play", Any, 0) is None:
        rules = structs.replace(rules, rounds=None)  # Which the engine allows in Hareega alone.
    return rules


def carried_in(value: object) -> tuple[Row, ...]:
    return tuple(_row(row) for row in member(value, "carried", list, []))


def _row(value: object) -> Row:
    return shaped([member(value, key, Any) for key in Row.__struct_fields__], Row, "carried")


def _round(value: object, number: int) -> RecordedRound:
    index = None
    try:
        dealer = member(value, "dealer", int)
        hands = tuple(map(_hand, member(value, "hands", list[list[str | None]])))
        turns = []
        for index, turn in enumerate(member(value, "turns", list)):  # noqa: B007
            turns.append(_turn(turn))
    except Refusal as refusal:
        raise BadGame(refusal, round=number, turn=index) from None
    return RecordedRound(dealer, hands, tuple(turns))


def _turn(value: Any) -> RecordedTurn:
    card = _card(member(value, "draw", str | None, None))
    return RecordedTurn(member(value, "seat", int), "draw" in value, card, play_from_json(value))


def _hand(cards: list[str | None]) -> Hand:
    return tuple(map(_card, cards))


def _card(text: str | None) -> Card | None:
    return None if text is None else parse_card(text)
