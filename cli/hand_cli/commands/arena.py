"""`hand-p2p arena`."""

import os
import signal
from collections.abc import Iterator
from functools import partial
from multiprocessing import get_context
from typing import TYPE_CHECKING, Annotated

from msgspec import structs
from typer import Argument, Option

from hand_cli import output
from hand_cli.commands.flags import HouseFlags, Json, WordsFlags, rules_flag, usage
from hand_cli.present.words import Words
from hand_p2p.bots.levels import LEVELS
from hand_p2p.rules.house import PARTNERS_SEATS, VARIANTS, Rules, make_rules
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import choose

if TYPE_CHECKING:
    from hand_p2p.bots.arena import Block, Estimate, Pairing

_ROUNDS_MAX = 1_000_000
_CHUNK_ROUNDS = 8


def arena(
    words: WordsFlags,
    house: HouseFlags,
    levels: Annotated[
        list[str] | None,
        Argument(
            metavar="BOT",
            help="By seat: easy, normal, hard, or your own FILE:FUNCTION. Default: hard normal.",
        ),
    ] = None,
    variant: Annotated[str, rules_flag(", ".join(VARIANTS) + ".", "NAME")] = "classic",
    rounds: Annotated[int, rules_flag("Rounds in all, every rotation counted.", "N")] = 400,
    seats: Annotated[int | None, rules_flag("The last level fills the extra seats.", "N")] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same result.")] = 1,
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help="The cores to use; all if not given.")
    ] = None,
    json: Json = False,
) -> None:
    """Play bots against each other on duplicate deals, and report the result with 95% intervals.

    \b
    hand-p2p arena
    hand-p2p arena normal easy --rounds 2000
    hand-p2p arena hard normal --seats 4 --variant saudi
    hand-p2p arena mine.py:play hard
    """
    from hand_p2p.bots.arena import Pairing, standings

    with usage():
        rules = make_rules(variant, house)
        match = Pairing(rules, _lineup(levels or [], seats, rules), seed)
        if not 1 <= rounds <= _ROUNDS_MAX:
            raise Refusal("arena_rounds_out_of_range", high=_ROUNDS_MAX)
    count = match.blocks_for(rounds)
    blocks: list[Block] = []
    with output.progress(words.say("arena_playing")) as advance:
        for block in _play(match, count, jobs):
            blocks.append(block)
            advance(len(blocks), count)
    results = standings(blocks)
    if json:
        output.show_json(_as_json(match, count, results))
    else:
        output.show(*_report(match, count, results, words))


def _lineup(typed: list[str], seats: int | None, rules: Rules) -> tuple[str, ...]:
    from hand_cli.commands.own_bots import is_own, load

    levels = []
    for text in typed or ["hard", "normal"]:
        if is_own(text):
            load(text)
            levels.append(text)
        else:
            names = text.replace(",", " ").split()
            levels += [choose(name, LEVELS, "unknown_value", key="level") for name in names]
    levels = levels or ["hard", "normal"]
    partners = rules.variant == "partners"
    if seats is None:
        seats = max(len(levels), PARTNERS_SEATS if partners else 2)
    rules.check(seats)
    if len(levels) > seats:
        raise Refusal("arena_too_many_levels", found=len(levels), seats=seats)
    if partners and len(levels) == 2:
        return (*levels, *levels)
    return (*levels, *levels[-1:] * (seats - len(levels)))


def _play(match: "Pairing", count: int, jobs: int | None) -> Iterator["Block"]:

    from hand_cli.commands.own_bots import play_block

    play = partial(play_block, match)
    cores = os.cpu_count() or 1
    chunk = max(_CHUNK_ROUNDS // match.block_rounds, 1)
    workers = min(jobs or cores, cores, count // chunk)
    if workers <= 1:
        yield from map(play, range(count))
        return
    # Spawned, because forking beside the progress bar's thread is unsafe. Ctrl-C is left to us.
    with get_context("spawn").Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap(play, range(count), chunk)


def _as_json(
    match: "Pairing", count: int, results: dict[str, dict[str, "Estimate"]]
) -> dict[str, object]:
    return {
        "variant": match.rules.variant,
        "house": structs.asdict(match.rules.house),
        "seats": match.lineup,
        "seed": match.seed,
        "deals": count * match.block_deals,
        "rounds": count * match.block_rounds,
        "levels": {
            level: {name: structs.asdict(estimate) for name, estimate in measures.items()}
            for level, measures in results.items()
        },
    }


def _report(
    match: "Pairing", count: int, results: dict[str, dict[str, "Estimate"]], words: Words
) -> list[str]:
    heading = words.say(
        "arena_heading",
        variant=words.say(f"variant_{match.rules.variant}"),
        levels=[_called(level, words) for level in match.lineup],
        rounds=count * match.block_rounds,
        deals=count * match.block_deals,
        seed=match.seed,
    )
    rows = [["", *(_called(level, words) for level in results)]]
    for name in dict.fromkeys(name for measures in results.values() for name in measures):
        cells = (_cell(name, measures.get(name), words) for measures in results.values())
        rows.append([words.say(f"arena_{name}"), *cells])
    return [heading, "", *output.columns(rows), "", _verdict(match, results, words)]


def _cell(name: str, estimate: "Estimate | None", words: Words) -> str:
    if estimate is None:
        return ""
    form = ".1%" if name.endswith("rate") else ".2f" if name.startswith("points") else ".1f"
    margin = (estimate.high - estimate.low) / 2
    return words.listing([f"{estimate.mean:{form}} ± {margin:{form}}"])


def _verdict(match: "Pairing", results: dict[str, dict[str, "Estimate"]], words: Words) -> str:
    name = "points_gain" if match.rules.variant == "hareega" else "gain"
    gains = {level: measures[name] for level, measures in results.items() if name in measures}
    if not gains:
        return words.say("arena_intervals")
    leader = max(gains, key=lambda level: gains[level].mean)
    key = "arena_leads" if gains[leader].low > 0 else "arena_unclear"
    return f"{words.say('arena_intervals')} {words.say(key, level=_called(leader, words))}"


def _called(bot: str, words: Words) -> str:
    return bot if ":" in bot else words.say(f"level_{bot}")
