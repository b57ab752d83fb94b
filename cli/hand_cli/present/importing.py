"""What is said after files have been brought in."""

from collections.abc import Mapping, Sequence

from hand_cli.present.replay.verdict import as_verdict
from hand_cli.present.words import Words
from hand_p2p.rules.refusal import BadGame, Refusal
from hand_p2p.rules.typed import quote_file

REFUSALS_TOLD = 50


def tell_kept(counts: Mapping[str, int], words: Words) -> str:
    return words.say(
        "import_done", **{key: counts.get(key, 0) for key in ("new", "longer", "known")}
    )


def tell_refused(refused: Sequence[tuple[str, Refusal]], words: Words) -> list[str]:
    lines = [
        words.say(
            "import_refused",
            file=quote_file(name),
            cause=as_verdict(cause) if isinstance(cause, BadGame) else cause,
        )
        for name, cause in refused[:REFUSALS_TOLD]
    ]
    more = len(refused) - len(lines)
    return [*lines, words.say("import_more_refused", number=more)] if more else lines
