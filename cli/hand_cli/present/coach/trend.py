"""Whether someone is getting better: their loss a round in each of their latest games."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from msgspec import Struct

from hand_cli.present.words import Words
from hand_p2p.league.standings import Career, GameLosses

TREND_GAMES = 12

Losses = Mapping[str, GameLosses]  # By a game's `review_key`.


class Trend(Struct, frozen=True):
    losses: list[int]  # The oldest first.
    told: str
    awaited: list[tuple[str, str]]  # The key and the head of each game that is yet to be reviewed.


def trend_of(career: Career, losses: Losses, words: Words) -> Trend | None:
    """None for someone who has only played with real cards."""
    dealt: dict[str, list[tuple[int, int]]] = defaultdict(list)
    heads = {game.review_key: game.score.last.head for game in career.games}
    for game, seat, rounds in career.stretches:
        if rounds and any(part.kind != "pad" for part in game.score.parts):
            dealt[game.review_key] += [(row, seat) for row in rounds]
    latest = list(dealt)[-TREND_GAMES:]
    means = []
    for key in filter(losses.__contains__, latest):
        own = (losses[key][row][seat] for row, seat in dealt[key] if row in losses[key])
        if judged := [loss for loss in own if loss is not None]:
            means.append(fmean(judged))
    awaited = [(key, heads[key]) for key in reversed(latest) if key not in losses]
    if awaited:
        return Trend([], words.say("trend_reviewing", number=len(awaited)), awaited)
    return Trend([round(mean) for mean in means], _told(means, words), []) if means else None


def _told(means: list[float], words: Words) -> str:
    if (half := len(means) // 2) < 2:
        return words.say("trend_few", loss=round(fmean(means)))
    before, lately = (round(fmean(part)) for part in (means[:-half], means[-half:]))
    return words.say("trend_halves", before=before, lately=lately, count=half)
