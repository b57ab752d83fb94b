"""The table for scripts: one JSON object a line in each direction. See docs/json.md."""

from pathlib import Path

from hand_cli import output
from hand_cli.commands.flags import WrongUsage
from hand_cli.launch import Launch, Start, run_until_stopped
from hand_p2p.rules.record_json import replay_to_json


def play(launch: Launch, start: Start | None) -> None:
    from hand_cli.json_table.table import sit

    if start is None:
        raise WrongUsage("json_has_no_lobby")
    run_until_stopped(sit, launch, start)


def replay(launch: Launch, game: Path) -> None:
    from hand_p2p.node.saved import open_game

    with output.progress(game.name) as advance:
        saved = open_game(game, progress=advance)
    if saved.cut:
        output.warn(launch.words.say("game_cut_short", file=game))
    if not saved.signed:
        output.warn(launch.words.say("proofs_unsigned"))
    output.show_json(replay_to_json(saved.replay))
