"""Every sample, vector and damaged file gets one verdict from `verify` and the three viewers."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hand_cli.main import run
from hand_cli.present.words import Words
from hand_p2p.rules.refusal import Refusal
from tests.commands.programs import finished
from tests.ui.terminal.screens import LARGE, piloted, running
from tests.ui.terminal.test_replay import replaying_app
from tests.ui.web.conftest import browser, serve, stack, visit  # noqa: F401
from tests.ui.web.test_replay import drop

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SAMPLES, VECTORS = ROOT / "tests" / "formats" / "v1", ROOT / "protocol" / "vectors" / "v2"
WHOLE = (SAMPLES / "classic-finished.handlog").read_bytes()


def kind_of(name):
    if "unfinished" in name or name == "paused.handlog":
        return "This game is unfinished"
    return "carries no signatures" if name.endswith("json") else "has been checked"


FILES = {
    **{
        file.name: (file.read_bytes(), kind_of(file.name))
        for file in (*SAMPLES.glob("*.handlog"), SAMPLES / "reseats.json", VECTORS / "game.handlog")
    },
    **{
        name: ((folder / name).read_bytes(), said)
        for folder, name, said in [
            (SAMPLES, "out-of-turn.handevidence", "The evidence holds"),
            (VECTORS, "wrong-proof.handlog", "The deal was refused: the computer of"),
            (VECTORS, "wrong-reveal.handlog", "The deal was refused: the computer of"),
            (VECTORS, "wrong-share.handlog", "refused: the computer of"),
            (VECTORS, "card-not-held.handlog", "A step was refused: the computer of"),
        ]
    },
    "half": (WHOLE[: len(WHOLE) // 2], "This file is cut short: it breaks off"),
    "tampered": (WHOLE[:5000] + bytes([WHOLE[5000] ^ 1]) + WHOLE[5001:], "Do not trust this file"),
    "empty": (b"", "The file is empty"),
    "foreign": (b"%PDF-1.7", "not a saved game"),
}


def squeezed(text):
    return re.sub(r"[\s\u2066-\u2069]", "", text).replace("★", "JK")


@pytest.mark.usefixtures("remembered_arithmetic")
@pytest.mark.parametrize("name", FILES)
def test_verify_and_every_viewer_agree(tmp_path, serve, visit, capsys, name):  # noqa: F811
    data, said = FILES[name]
    (file := tmp_path / "game").write_bytes(data)

    ali = visit(serve().url)
    drop(ali, data)
    line = ali[".proofs:not(.checking), .notice"]
    expect(line).to_contain_text(said)
    verdict = squeezed(line.inner_text())

    run(["verify", "--lang", "en", str(file)])
    assert verdict in squeezed("".join(capsys.readouterr()))
    plain = finished(tmp_path, "replay", file, "--ui", "plain")
    assert verdict in squeezed(plain.stdout + plain.stderr)

    @piloted
    async def in_terminal():
        async with running(replaying_app(file), LARGE) as terminal:
            await terminal.until(lambda: verdict in squeezed(terminal.text))

    try:
        in_thread(in_terminal)
    except Refusal as refusal:
        assert squeezed(Words().error(refusal)) == verdict


def in_thread(work):
    """Playwright has an event loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(work).result()
