"""Scenes as the events that scripts rely on. Each thing is told once."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import structs

from hand_cli.present.rules_text import hints_allowed
from hand_cli.present.seat.narration import tell_cheat
from hand_cli.present.words import Words
from hand_p2p.league.players import Cheat, ReseatNote
from hand_p2p.peer.motions import NO
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.notation import action_to_json
from hand_p2p.rules.record_json import standing
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.round import PastTurn
from hand_p2p.rules.view import View

Event = dict[str, Any]


class Events:
    def __init__(self, words: Words, *, hosting: bool) -> None:
        self._words = words
        self._hosting = hosting
        self._before: Scene | None = None
        self._seen: Event = {}
        self._told_turns = ("", 0, 0)  # The table, the round, and how many of its turns.

    def of(self, scene: Scene) -> list[Event]:
        """What is new in this scene, which follows the one last given."""
        before = self._before or _blank(scene)
        self._before = scene
        views, rounds = list(self._view(before, scene)), list(_rounds(before, scene))
        dealt_again = scene.view is not None and scene.view.round == len(scene.sheet.rows)
        last, view = scene.last_round, scene.view
        is_scored = bool(rounds) and last is not None
        ended = (
            self._turns(scene, len(scene.sheet.rows) - 1, last.history)
            if last and is_scored
            else []
        )
        is_new = view is not None and (dealt_again or is_scored)
        turns = self._turns(scene, view.round, view.history) if view and is_new else []
        return [
            *self._table(before, scene),
            *self._troubles(before, scene),
            *_company(before, scene),
            *(ended + rounds + turns + views if dealt_again else ended + turns + views + rounds),
            *_ending(before, scene),
        ]

    def _turns(self, scene: Scene, round: int, history: Sequence[PastTurn]) -> list[Event]:
        *place, count = self._told_turns
        told = count if place == [scene.table, round] else 0
        self._told_turns = (scene.table, round, len(history))
        return [
            {
                "event": "turn",
                "round": round,
                "turn": number,
                "seat": past.seat,
                "taken": past.taken,
                "actions": list(map(action_to_json, past.actions)),
                "discard": past.discard,
            }
            for number, past in enumerate(history[told:], told)
        ]

    def _table(self, before: Scene, scene: Scene) -> Iterator[Event]:
        old, new = before.invitation, scene.invitation
        if self._hosting and new is not None and (old is None or old.code != new.code):
            yield {"event": "table", **structs.asdict(new)}

    def _view(self, before: Scene, scene: Scene) -> Iterator[Event]:
        if scene.view is None or scene.phase in ("lobby", "closed"):
            return
        seen = _seen(scene.view, scene)
        asks = question(scene) not in ("", question(before))
        if asks or seen != self._seen:
            self._seen = seen
            ask = scene.view.ask if asks else None
            yield {"event": "view", "step": scene.step, "ask": ask, **seen}

    def _troubles(self, before: Scene, scene: Scene) -> Iterator[Event]:
        for cheat in scene.cheats[len(before.cheats) :]:
            yield {"event": "cheat", **cheat_to_json(cheat, self._words), "file": cheat.file}
        told = set(map(str, before.notices))
        for notice in scene.notices:
            if str(notice) not in told:
                yield {"event": "notice", **explained(notice, self._words)}


def question(scene: Scene) -> str:
    """Differs for each answer wanted of the script, and is empty while a bot has its seat."""
    return "" if scene.autoplay else scene.question


def explained(refusal: Refusal, words: Words) -> Event:
    return {"code": refusal.code, "message": words.error(refusal)}


def _blank(scene: Scene) -> Scene:
    """What counts as told already: a resumed game's old rounds and reseats are no news."""
    return Scene(
        phase="lobby", seat=None, players=(), sheet=scene.sheet, hints=True, reseats=scene.reseats
    )


def _seen(view: View, scene: Scene) -> Event:
    return {
        "round": view.round,
        "seat": view.seat,
        "turn": view.turn,
        "hand": view.hand,
        "drawn": view.drawn,
        "counts": view.counts,
        "opened": view.opened,
        "minimum": view.minimum,
        "melds": [action_to_json(meld) for meld in view.melds],
        "owners": view.owners,
        "fire": view.fire,
        "stock": view.stock,
        "totals": view.sheet.totals,
        "points": view.sheet.points,
        "pot": view.sheet.pot,
        "players": [player and player.name for player in scene.players],
        "dealer": view.dealer,
        "variant": view.rules.variant,
        "house": structs.asdict(view.house),
        "hints": hints_allowed(scene),
        "turn_seconds": scene.turn_seconds,
    }


def _rounds(before: Scene, scene: Scene) -> Iterator[Event]:
    told = len(before.sheet.rows)
    for number, row in enumerate(scene.sheet.rows[told:], told):
        result = {"winner": row.winner, "hand": row.hand, "penalties": row.penalties}
        bonus = dict(scene.sheet.bonuses).get(number)
        yield {
            "event": "round",
            "round": number,
            **result,
            "bonus": bonus and structs.asdict(bonus),
        }


def _company(before: Scene, scene: Scene) -> Iterator[Event]:
    for line in scene.chat:
        if line not in before.chat:
            yield {"event": "chat", "seat": line.seat, "name": line.name, "text": line.text}
    for note in scene.reseats[len(before.reseats) :]:
        yield {"event": "reseat", **reseat_to_json(note)}
    if scene.phase == "over":
        return
    if back := [seat for seat in before.missing if seat not in scene.missing]:
        yield {"event": "back", "seats": back}
    if scene.missing and scene.missing != before.missing:
        yield {"event": "waiting", "seats": scene.missing}
    if _presence(scene) != _presence(before):
        yield {"event": "presence", **_presence(scene)}
    told = list(_votes(before))
    yield from (vote for vote in _votes(scene) if vote not in told)
    if scene.queue != before.queue:
        yield {"event": "queue", "waiting": list(map(structs.asdict, scene.queue))}
    if scene.left_behind_by and scene.left_behind_by != before.left_behind_by:
        yield {"event": "left_behind", "seats": scene.left_behind_by}


def _votes(scene: Scene) -> Iterator[Event]:
    """One for each answer that anyone has given. A newcomer's request needs none."""
    for poll in scene.polls:
        about = "drop" if poll.about == "remove" else poll.about
        for answer in poll.answers if about != "rejoin" else ():
            if poll.who_said(answer) or about in ("admit", "handover"):
                facts = {"seats": poll.seats, "bot": answer != "close", "name": poll.motion.name}
                said = {"agreed": poll.who_said(answer), "refused": poll.who_said(NO)}
                yield {"event": "vote", "about": about, **said, **facts}
    # Someone who returns to their own seat has everyone's yes, unasked.
    people = tuple(seat for seat, each in enumerate(scene.players) if each and each.is_human)
    for each in scene.queue:
        if each.state == "returning":
            facts = {"seats": (each.seat,), "bot": True, "name": each.name}
            yield {"event": "vote", "about": "admit", "agreed": people, "refused": (), **facts}


def _presence(scene: Scene) -> Event:
    covered = tuple(seat for seat in scene.covered if seat != scene.seat)
    seats = {"away": scene.away, "gone": scene.gone, "covered": covered}
    counted = {"new_phones": scene.new_phones, "hinted": scene.hinted}
    each_time = {
        key: [s for s, times in counts for _ in range(times)] for key, counts in counted.items()
    }
    return seats | each_time


def cheat_to_json(cheat: Cheat, words: Words) -> Event:
    facts = {"seat": cheat.seat, "name": cheat.name, "step": cheat.step, "kind": cheat.kind}
    told = {"code": cheat.cause.code, "message": tell_cheat(cheat, words)}
    return {**facts, "in_charter": cheat.in_charter, **told}


def reseat_to_json(note: ReseatNote) -> Event:
    changes = [
        {
            "seat": each.seat,
            "was": each.before.name,
            "name": each.after.name,
            "kind": each.after.kind,
            "in_charter": each.after.in_charter,
        }
        for each in note.changes
    ]
    return structs.asdict(note) | {"changes": changes, "agreed": note.agreed}


def _ending(before: Scene, scene: Scene) -> Iterator[Event]:
    if scene.phase == "forked" and before.phase != "forked":
        yield {"event": "forked"}
    if scene.phase == "over":
        scores = {key: value for key, value in standing(scene.sheet).items() if key != "over"}
        tally = {"games": scene.games, "tally": dict(scene.tally)}
        yield {"event": "over", "head": scene.head, "file": scene.file, **scores, **tally}
