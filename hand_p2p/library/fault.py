"""Why a saved game's file is refused, in a form that can be remembered."""

from msgspec import Struct

from hand_p2p.rules.refusal import BadGame, Refusal

_NOT_JUDGED = (
    *("empty_file", "not_a_game", "file_too_large", "cannot_read_file"),
    *("record_version", "other_protocol_version", "other_rules_version", "unknown_house_rule"),
    *("record_has_no_cards", "not_json"),
)


class Fault(Struct, frozen=True):
    code: str
    name: str = ""
    is_later: bool = False

    @classmethod
    def behind(cls, refusal: Refusal) -> "Fault":
        if isinstance(refusal, BadGame) and refusal.signer:
            code = "verdict_deal_refused" if refusal.is_in_deal else "verdict_step_refused"
            return cls(code, refusal.signer, refusal.is_signer_later)
        is_judged = isinstance(refusal, BadGame) and refusal.code not in _NOT_JUDGED
        is_judged &= not refusal.code.startswith("pad_")  # Nobody vouched for it.
        return cls("verdict_damaged" if is_judged else "verdict_unreadable")

    @property
    def headline(self) -> Refusal:
        name = Refusal("seat_later", name=self.name) if self.is_later else self.name
        return Refusal(self.code, name=name)
