"""`hand-p2p replay` and `hand-p2p export`: a saved game on the screen, or in another file."""

import json
from pathlib import Path
from typing import Annotated

from msgspec.structs import replace
from typer import Argument, Option

from hand_cli import output
from hand_cli.commands.flags import GameArgument, Json, SettingsFlags, WordsFlags, WrongUsage, usage
from hand_cli.commands.seat_flags import ScreenFlags
from hand_cli.launch import front_end_for
from hand_cli.saved.checked import open_checked
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import choose

_FORMS = {".handlog": "handlog", ".json": "json", ".txt": "text"}


def replay(game: GameArgument, launch: ScreenFlags, json: Json = False) -> None:
    """Step through a game, with every hand face up. With --json, verify it and print its record.

    \b
    hand-p2p replay last
    hand-p2p replay friday.handlog --ui plain
    hand-p2p replay 3fa9c210 --json
    """
    if json:
        launch.settings = replace(launch.settings, table="json")
    front_end_for(launch).replay(launch, game)


def export(
    game: GameArgument,
    settings: SettingsFlags,
    words: WordsFlags,
    file: Annotated[
        Path | None, Argument(help="Where to write it. Standard output if not given.")
    ] = None,
    form: Annotated[
        str | None,
        Option(
            "--as", metavar="handlog|json|text|summary", help="By the file's ending if not given."
        ),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Verify a game and copy it out, as a signed log, a record, a transcript or a summary.

    \b
    hand-p2p export last friday.handlog
    hand-p2p export last friday.json
    hand-p2p export last --as summary
    """
    from hand_cli.present.sharing import result_of
    from hand_cli.ui.plain.transcript import transcript
    from hand_p2p.rules.record_json import replay_to_json

    form = _form(form, file)
    if file is not None and file.exists() and (not force or file.samefile(game)):
        raise Refusal("export_onto_itself" if file.samefile(game) else "export_exists", file=file)
    saved = open_checked(game, words)
    if form == "handlog" and not saved.signed:
        raise Refusal("export_unsigned")
    if form == "json":
        lines = [json.dumps(replay_to_json(saved.replay))]
    elif form == "summary":
        lines = result_of(saved.replay.game.sheet, saved.players, settings.score_signs, words).lines
    else:
        lines = [] if form == "handlog" else list(transcript(saved, settings.score_signs, words))
    if file is None:
        output.show(*lines)
        return
    if form == "handlog":
        file.write_bytes(game.read_bytes())
    else:
        file.write_text("".join(f"{output.inert(line)}\n" for line in lines), "utf-8", "replace")
    output.show(words.say("export_done", file=file))


def _form(typed: str | None, file: Path | None) -> str:
    if typed is not None:
        with usage():
            form = choose(typed, [*_FORMS.values(), "summary"], "unknown_value", key="--as")
    else:
        form = "text" if file is None else _FORMS.get(file.suffix.lower(), "")
    if not form:
        raise WrongUsage("export_which_form", file=file)
    if form == "handlog" and file is None:
        raise WrongUsage("export_needs_file")
    return form
