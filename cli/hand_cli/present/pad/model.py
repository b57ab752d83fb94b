"""The score pad that all the screens in a room share, and what each of them may do to it."""

from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from hand_cli.present.pad import actions
from hand_cli.present.pad.draft import RoundDraft, doubts_about
from hand_p2p.league.names import is_taken
from hand_p2p.league.pad import Change, Pad, PadRound
from hand_p2p.league.pad_merging import changed
from hand_p2p.peer.options import Setup
from hand_p2p.peer.typed import player_name
from hand_p2p.rules.refusal import BadGame, Refusal

UNNAMED = "?"


@dataclass
class Scorer:
    """Whoever is at one screen."""

    name: str = ""
    correcting: tuple[int, PadRound] | None = None  # A round's number, and how it stood.
    correction: RoundDraft = field(default_factory=RoundDraft)


def new_pad(id: str, setup: Setup, now: datetime, names: tuple[str, ...] = ()) -> Pad:
    players = (*names, *[UNNAMED] * setup.seats)[: setup.seats]
    date = now.replace(second=0, microsecond=0)
    pad = Pad(id=id, rules=setup.rules, players=players, date=date, group=setup.group)
    if (earlier := setup.earlier) is None:
        return pad
    sheet = earlier.sheet
    left, carried = tuple(sorted(sheet.left)), sheet.rows
    return replace(
        pad,
        rules=sheet.rules,
        players=earlier.names,
        carried=carried,
        left=left,
        continues=earlier.game,
    )


class PadModel:
    def __init__(self, pad: Pad, draft: RoundDraft) -> None:
        self.pad = pad
        self.draft = draft  # Of the next round. Several screens can fill it in at once.

    @property
    def next_round(self) -> int:
        return len(self.pad.carried) + len(self.pad.rounds)

    def do(self, scorer: Scorer, action: actions.PadAction) -> None:
        """Or raise a `Refusal`, and change nothing."""
        pad = self.pad
        if isinstance(action, actions.PadIamAction):
            return self._introduce(scorer, player_name(action.name))
        if not scorer.name:
            raise Refusal("pad_say_who")
        match action:
            case actions.PadNameAction(seat, typed) if seat < len(pad.players):
                self._name(seat, player_name(typed))
            case actions.PadDealerAction(seat) if seat in pad.holding(None):
                self.pad = changed(pad, first_dealer=seat)
            case actions.PadCorrectAction(None):
                scorer.correcting = None
            case actions.PadCorrectAction(int(number)):
                entered = self._entered(number)
                scorer.correcting, scorer.correction = (number, entered), RoundDraft.of(entered)
            case actions.PadEndAction(is_ended) if is_ended != pad.stopped:
                change = Change(scorer.name, "ended" if is_ended else "reopened", self.next_round)
                self.pad = changed(pad, change, stopped=is_ended)
            case _ if isinstance(action, actions.RoundAction):
                if scorer.correcting and scorer.correcting[0] == action.round:
                    self._correct(scorer, *scorer.correcting, action)
                else:
                    self._enter(scorer, action)
        return None

    def _introduce(self, scorer: Scorer, name: str) -> None:
        if not is_taken(name, self.pad.players) and UNNAMED in self.pad.players:
            self._name(self.pad.players.index(UNNAMED), name)
        scorer.name = name

    def _name(self, seat: int, name: str) -> None:
        before, after = self.pad.players[:seat], self.pad.players[seat + 1 :]
        if is_taken(name, (*before, *after)):
            raise Refusal("name_taken", name=name)
        self.pad = changed(self.pad, players=(*before, name, *after))

    def _enter(self, scorer: Scorer, action: actions.RoundAction) -> None:
        pad = self.pad
        if action.round != self.next_round or isinstance(action, actions.PadRemoveAction):
            if isinstance(action, actions.DraftAction):
                raise Refusal("pad_round_is_entered", number=action.round + 1)
        elif isinstance(action, actions.PadSaveAction):
            if UNNAMED in pad.players:
                raise Refusal("pad_needs_names")
            rounds = (*pad.rounds, self._checked(self.draft, action))
            self.pad = changed(pad, Change(scorer.name, "entered", action.round), rounds=rounds)
            self.draft = RoundDraft()
        else:
            self.draft = self.draft.after(action, pad)

    def _correct(
        self, scorer: Scorer, number: int, was: PadRound, action: actions.RoundAction
    ) -> None:
        pad, at = self.pad, number - len(self.pad.carried)
        if isinstance(action, actions.DraftAction):
            scorer.correction = scorer.correction.after(action, pad)
            return
        if pad.rounds[at : at + 1] != (was,):
            scorer.correcting = None
            raise Refusal("pad_round_has_changed", number=number + 1)
        is_removed = isinstance(action, actions.PadRemoveAction)
        new = (
            []
            if isinstance(action, actions.PadRemoveAction)
            else [self._checked(scorer.correction, action)]
        )
        did, rounds = (
            pad.sheet.rows[number].penalties,
            (*pad.rounds[:at], *new, *pad.rounds[at + 1 :]),
        )
        try:
            change = Change(scorer.name, "removed" if is_removed else "corrected", number, did)
            self.pad = pad if new == [was] else changed(pad, change, rounds=rounds)
        except BadGame as bad:
            if bad.code != "game_is_over" or bad.round is None:
                raise
            raise Refusal("pad_ends_earlier", number=bad.round + 1 + is_removed) from None
        scorer.correcting = None

    def _checked(self, draft: RoundDraft, save: actions.PadSaveAction) -> PadRound:
        round = draft.finished(self.pad)
        for key, doubt in doubts_about(round, self.pad).items():
            if key not in save.doubts:
                raise doubt
        return round

    def _entered(self, number: int) -> PadRound:
        if not len(self.pad.carried) <= number < self.next_round:
            raise Refusal("pad_round_has_changed", number=number + 1)
        return self.pad.rounds[number - len(self.pad.carried)]
