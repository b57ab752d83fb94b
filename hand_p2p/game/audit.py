"""Reads the bytes of a saved game, and checks them with no secret and no network."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial

from hand_p2p.game.errors import refusal_for
from hand_p2p.game.fold import GameChain, reseats_in_play, roster_in_play, start_chain
from hand_p2p.game.naming import cheat_of, marked_players, reseat_notes
from hand_p2p.game.quick_checks import Check, QuickChecks
from hand_p2p.game.recorder import Recorder
from hand_p2p.league.pad_json import has_only_scores, is_pad, pad_from_json
from hand_p2p.league.players import Player
from hand_p2p.league.saved_game import SavedGame, game_of_pad
from hand_p2p.rules.notation import may_hold_json, parse_json, unwrapped
from hand_p2p.rules.record_json import replay_from_json
from hand_p2p.rules.refusal import BadGame, Refusal, as_bad_game
from hand_p2p.rules.replay import Replay
from hand_protocol.crypto.parallel import Job, Pool
from hand_protocol.errors import Invalid, Misconduct
from hand_protocol.log.encoding import VERSION, unpack, unpack_untyped
from hand_protocol.log.entry import Step
from hand_protocol.log.evidence import Case, Conviction, judge
from hand_protocol.log.files import (
    EVIDENCE_MAGIC,
    FILE_BYTES_MAX,
    LOG_MAGIC,
    read_blocks,
    salvage_blocks,
)
from hand_protocol.log.history import History
from hand_protocol.log.roster import Charter
from hand_protocol.text import NAME_CHARS_MAX, clean_text

MIB = 1024 * 1024
RECORD_BYTES_MAX = 16 * MIB
START_BYTES = 257 * 1024  # Enough for the longest step 0.
STEPS_IN_HAND_MAX = 256  # How far the fold may run ahead of the checks.

Progress = Callable[[int, int], object]  # Steps done, and steps in all.


def check_size(start: bytes, size: int) -> int:
    """The limit for a file that starts like this, if it could be a game and is within it."""
    if not size:
        raise BadGame(Refusal("empty_file"))
    if not is_log(start) and not may_hold_json(start):
        raise BadGame(Refusal("not_a_game"))
    limit = FILE_BYTES_MAX if is_log(start) else RECORD_BYTES_MAX
    if size > limit:
        raise BadGame(Refusal("file_too_large", limit=limit // MIB))
    return limit


def is_log(data: bytes) -> bool:
    return data.startswith(LOG_MAGIC[:1])


def read_record(data: bytes) -> SavedGame:
    with as_bad_game():
        if is_pad(value := parse_json(unwrapped(data))):
            return game_of_pad(pad_from_json(value))  # type: ignore[arg-type]
        if has_only_scores(value):
            raise Refusal("record_has_no_cards")
        replay = replay_from_json(value)
    names = (clean_text(name, NAME_CHARS_MAX) for name in replay.record.players)
    players = tuple(
        Player(name, "person", "", seat, in_charter=seat not in replay.record.seated_later)
        for seat, name in enumerate(names)
    )
    return SavedGame(replay=replay, players=players)


def read_log(data: bytes, pool: Pool | None = None, progress: Progress | None = None) -> SavedGame:
    """A `.handlog` or an evidence file. With no pool, signatures and proofs go unchecked."""
    if pool is not None:
        with suppress(BadGame):  # It is then checked step by step, to say where and whose it is.
            return _read_log(data, pool, progress, QuickChecks())
    return _read_log(data, pool, progress, None)


def _read_log(
    data: bytes, pool: Pool | None, progress: Progress | None, quick: QuickChecks | None
) -> SavedGame:
    magic = EVIDENCE_MAGIC if data.startswith(EVIDENCE_MAGIC) else LOG_MAGIC
    with _refused_at(None):
        blocks, end = read_blocks(data, magic)
        if not blocks:
            raise Invalid("log_has_no_steps")
    with _refused_at(0):
        case = unpack(blocks.pop(0), Case) if magic == EVIDENCE_MAGIC else None
        chain = start_chain(case.charter if case else charter_in(blocks[0]))
    recorder = Recorder(chain)
    places = [recorder.place]  # Of each step.
    for chain in _fold(chain, blocks, recorder, pool, quick):  # noqa: B020
        places.append(recorder.place)
        if progress is not None:
            progress(chain.length, len(blocks))
    with _refused_at(None):
        cheat = cheat_of(judge(chain, case.evidence)) if case else None
    return SavedGame(
        replay=Replay(recorder.finish()),
        players=marked_players(roster_in_play(chain), chain.charter),
        signed=True,
        table=chain.table.hex(),
        head=chain.head.hex(),
        steps=chain.length,
        cut=end < len(data),
        reseats=reseat_notes(chain),
        reseat_places=tuple(places[past.step] for past in reseats_in_play(chain)),
        steps_after_end=len(chain.reseats) - len(reseats_in_play(chain)),
        cheat=cheat,
        date=datetime.fromtimestamp(began, UTC) if (began := chain.fold.terms.began) else None,
        group=chain.fold.terms.named_group,
        continues=chain.fold.terms.earlier_game,
    )


def read_conviction(data: bytes, charter: Charter) -> Conviction:
    """From an evidence file that this computer saved at this table. Raises `Invalid`."""
    blocks, _ = read_blocks(data, EVIDENCE_MAGIC)
    case = unpack(b"".join(blocks[:1]), Case)
    return judge(History(start_chain(charter), blocks[1:]).chain, case.evidence)


def table_in(start: bytes) -> bytes:
    """The id of the table whose log starts with these bytes, or nothing."""
    try:
        blocks, _, _ = salvage_blocks(start, LOG_MAGIC)
        return unpack(blocks[0], Step)[0].table if blocks else b""
    except Invalid:
        return b""


def charter_in(first_step: bytes) -> Charter:
    match unpack_untyped(first_step):
        case [[int(version), *_], *_] if not 1 <= version <= VERSION:
            raise Invalid("other_protocol_version", theirs=version, ours=VERSION)
    return unpack(unpack(first_step, Step)[0].payload, Charter)


def _fold(
    chain: GameChain,
    blocks: Sequence[bytes],
    recorder: Recorder,
    pool: Pool | None,
    quick: QuickChecks | None,
) -> Iterator[GameChain]:
    """Each state in turn. A step's checks need only the state before it, so they run behind.

    The fold may stumble on what an unchecked step led to. The first failure in the log's order is
    the one to report, so that error waits until every check before it is in.
    """
    checks: deque[Job] = deque()
    for data in blocks:
        place = (chain.length, *recorder.place)
        try:
            with _naming_signer(chain), _refused_at(*place):
                step = unpack(data, Step)
                if pool is not None and quick is None:
                    checks.append(pool.submit(partial(_check, chain, step, place)))
                before, chain = chain, chain.advance(step)
                if pool is not None and quick is not None:
                    checks += (pool.submit(partial(_run, each)) for each in quick.of(before, step))
        except BadGame:
            for check in checks:
                check.result()
            raise
        recorder.follow(chain)
        if len(checks) > STEPS_IN_HAND_MAX:
            checks.popleft().result()
        yield chain
    for each in quick.rest() if quick else ():
        _run(each)
    for check in checks:
        check.result()


def _run(check: Check) -> None:
    with _refused_at(None):
        check()


def _check(chain: GameChain, step: Step, place: tuple[int, int, int | None]) -> None:
    with _naming_signer(chain), _refused_at(*place):
        chain.check_step(step)


@contextmanager
def _naming_signer(chain: GameChain) -> Iterator[None]:
    try:
        yield
    except BadGame as bad:
        if bad.seat is not None and bad.seat < len(chain.roster):
            player = marked_players(chain.roster, chain.charter)[bad.seat]
            bad.signer, bad.is_signer_later = player.name, not player.in_charter
            bad.is_in_deal = "play" not in chain.fold.kinds and bad.turn in (None, 0)
        raise


@contextmanager
def _refused_at(
    step: int | None, round: int | None = None, turn: int | None = None
) -> Iterator[None]:
    try:
        yield
    except (Invalid, Misconduct) as error:
        seat, cause = (error.seat, error.cause) if isinstance(error, Misconduct) else (None, error)
        step = cause.facts.get("step", step)
        round = round if step else None
        raise BadGame(refusal_for(cause), round=round, turn=turn, step=step, seat=seat) from None
