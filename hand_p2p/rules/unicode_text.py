"""A file that a person saved, as text."""

import json

from hand_p2p.rules.refusal import Unreadable


class _Unparsed(json.JSONDecoder):
    def decode(self, s: str, *_: object) -> str:
        return s


def text_in(data: bytes) -> str:
    """`json.loads` takes UTF-8, 16 or 32, with a byte-order mark or without."""
    try:
        return str(json.loads(data, cls=_Unparsed))
    except UnicodeDecodeError:
        raise Unreadable("not_unicode") from None
