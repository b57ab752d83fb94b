"""Names and chat, made safe to show."""

import re

NAME_CHARS_MAX = 32
CHAT_CHARS_MAX = 500

# Spelled out, not looked up by Unicode category, so that every Python agrees on a valid name.
# Joiners stay: Persian and emoji need them.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff\ufeff]"
)


def clean_text(text: str, chars_max: int) -> str:
    """Drop control and direction-override characters, trim spaces, and cut to length."""
    return _UNSAFE.sub("", text).strip(" ")[:chars_max].rstrip(" ")
