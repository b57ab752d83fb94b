"""The score pad that this computer keeps, and the browsers that have come to it."""

import secrets
from datetime import datetime
from pathlib import Path

from hand_cli.present.pad.actions import PadAction
from hand_cli.present.pad.model import PadModel, Scorer, new_pad
from hand_cli.saved.pad_file import PadFile, PadNotes, Scoring, read_pad
from hand_cli.ui.web.visitors import Owner, Phone, Visitor, phone_id
from hand_p2p.node.code_at_door import check_code, guarded_code
from hand_p2p.peer.typed import cut_name
from hand_p2p.rules.refusal import Refusal

PHONES_MAX = 32


class ServedPad:
    is_open_to_phones = True

    def __init__(self, home: Path, scoring: Scoring, owner: Owner, owners_name: str) -> None:
        self.phones: dict[str, Phone] = {}
        self._home, self._owner = home, owner
        self._open(scoring, (cut_name(owners_name),))
        notes = self.file.notes
        self._guard = guarded_code(scoring.setup.code or notes.code, notes.code_tries)
        self._scorers = {id: Scorer(name) for id, name in notes.phones.items()}
        self._own = Scorer(cut_name(owners_name))
        self._write()

    @property
    def code(self) -> str:
        return self._guard.code

    def scorer_of(self, visitor: Visitor) -> Scorer:
        return self._scorers[visitor.id] if isinstance(visitor, Phone) else self._own

    async def admit(self, secret: str, typed_code: str, address: str) -> Phone:
        id = phone_id(secret)
        if id not in self._scorers:
            if not typed_code or len(self._scorers) >= PHONES_MAX:
                raise Refusal("too_many_watchers" if typed_code else "code_not_given")
            try:
                check_code(self._guard, typed_code, address)
                self._scorers[id] = Scorer()
            finally:
                self._write()
        return self.phones.setdefault(id, Phone(self._owner.lang, self._owner.signs, id=id))

    def do(self, visitor: Visitor, action: PadAction) -> None:
        """No screen shows what is not on the disk."""
        model = self.model
        before = (model.pad, model.draft)
        model.do(self.scorer_of(visitor), action)
        try:
            self._write()
        except Refusal:
            model.pad, model.draft = before
            raise

    def start_again(self, scoring: Scoring) -> None:
        """A new sheet, for the same people and phones."""
        names, old = self.model.pad.players, self.file
        self._open(scoring, names)
        old.close(is_interrupted=False)
        for scorer in (self._own, *self._scorers.values()):
            scorer.correcting = None
        self._write()

    def close(self, *, is_interrupted: bool) -> None:
        self.file.close(is_interrupted=is_interrupted)
        for phone in self.phones.values():
            phone.ended = "browser_table_closed"

    def _open(self, scoring: Scoring, names: tuple[str, ...]) -> None:
        pad = read_pad(scoring.file) if scoring.file else None
        pad = pad or new_pad(secrets.token_hex(32), scoring.setup, datetime.now(), names)
        self.file = PadFile(self._home, pad, scoring.file)
        self.model = PadModel(pad, self.file.notes.draft)

    def _write(self) -> None:
        phones = {id: scorer.name for id, scorer in self._scorers.items()}
        self.file.write(
            self.model.pad, PadNotes(self.code, self._guard.spent, phones, self.model.draft)
        )
