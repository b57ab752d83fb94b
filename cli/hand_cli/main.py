"""The `hand-p2p` command: its list of commands, and the one edge where errors become words."""

import errno
import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any

import typer

from hand_cli import output
from hand_cli.commands import arena, doctor, games, play, replay, review, rules, solve, verify
from hand_cli.commands.flags import flattened, number_flags
from hand_cli.commands.help import HelpfulCommand, HelpfulGroup
from hand_cli.output import WrongUsage
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain

FILES_WANTED = 2048
OBJECTS_BETWEEN_COLLECTIONS = 20_000  # At Python's 700, a twentieth of the launch is collecting.
COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Play": (
        play.lobby,
        play.solo,
        play.host,
        play.join,
        play.watch,
        play.resume,
        play.continue_,
        play.score,
    ),
    "Saved games": (
        games.games,
        replay.replay,
        review.review,
        verify.verify,
        replay.export,
        replay.import_,
    ),
    "Learn": (rules.rules, solve.solve, arena.arena),
    "Set up": (doctor.doctor,),
}

app = typer.Typer(
    name="hand-p2p",
    cls=HelpfulGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
_NUMBER_FLAGS: set[str] = set()
for _group, _commands in COMMANDS.items():
    for _command in map(flattened, _commands):
        app.command(rich_help_panel=_group, cls=HelpfulCommand)(_command)
        _NUMBER_FLAGS |= number_flags(_command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("hand-p2p", version("hand-p2p"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Hand, the Arab world's rummy, for friends on one Wi-Fi: no server, no account, secret cards.

    \b
    hand-p2p                   open the lobby
    hand-p2p solo              play against three bots
    hand-p2p host --seats 3    open a table and show its code
    hand-p2p join 482193       sit at a friend's table
    hand-p2p replay last       step through your latest game
    """


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    output.prepare_streams()
    _allow_more_files()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.exit(run(sys.argv[1:]))


def _allow_more_files() -> None:
    """macOS starts a program with 256, and lets it ask for more."""
    if sys.platform == "darwin":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(FILES_WANTED, hard)), hard))


def run(args: list[str]) -> int:
    """Run a command. The status is 0 when done, 1 when refused or failed, 2 for wrong usage."""
    try:
        status = app(
            _ascii_numbers(_command_first(args)), prog_name="hand-p2p", standalone_mode=False
        )
        sys.stdout.flush()
    except (Exception, BaseExceptionGroup) as error:
        return _report(error)
    return status or 0


def _command_first(args: list[str]) -> list[str]:
    """Flags may come before the command, and with no command they are the lobby's."""
    own = ("-h", "--help", "--version", "--install-completion", "--show-completion")
    if args and (args[0] in own or not args[0].startswith("-")):
        return args
    names = {command.__name__ for commands in COMMANDS.values() for command in commands}
    for index, arg in enumerate(args):
        if arg in names and args[index - 1] not in ("--name", "--table"):
            return [arg, *args[:index], *args[index + 1 :]]
    return ["lobby", *args]


def _ascii_numbers(args: list[str]) -> list[str]:
    """Typer reads no Arabic-Indic digits."""
    return [
        plain(arg) if {before, arg.partition("=")[0]} & _NUMBER_FLAGS else arg
        for before, arg in pairwise(["", *args])
    ]


def _drop_output() -> None:
    """Python flushes once more as it exits, and would complain about the same stream."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _report(error: Any) -> int:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    words = output.spoken()
    match error:
        case KeyboardInterrupt() | typer.Abort():
            return 128 + signal.SIGINT
        case BrokenPipeError():
            _drop_output()
        case typer.TyperException():
            output.warn(f"{error.format_message().rstrip('.')}. {words.say('usage_see_help')}")
            return error.exit_code
        case Refusal():
            output.warn(words.error(error))
            return 2 if isinstance(error, WrongUsage) else 1
        case OSError(filename=path) if path:
            output.warn(words.say("file_error", file=path, reason=error.strerror))
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EIO | errno.EBADF | errno.EFBIG):
            _drop_output()
            output.warn(words.say("cannot_write_output", reason=error.strerror))
        case OSError(strerror=reason) if reason:
            logging.getLogger(__name__).debug("The command failed", exc_info=error)
            output.warn(words.say("system_error", reason=reason))
        case _:
            logging.getLogger(__name__).debug("The command failed", exc_info=error)
            output.warn(words.say("unexpected_error", kind=type(error).__name__))
    return 1
