import re
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from hand_p2p import saved
from hand_p2p.home import log_paths
from hand_p2p.peer.options import Setup, Solo
from hand_p2p.rules.house import make_rules
from tests.ui.web.serving import PATIENCE_SECONDS


def drop(player, data):
    player.page.evaluate(
        """(bytes) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], "friday.handlog"));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }""",
        list(data),
    )


def test_stepping_jumping_autoplay_one_players_view_and_the_review(serve, visit):
    ali = visit(serve().url)
    record = (Path(__file__).parent / "two_rounds.json").read_bytes()
    drop(ali, b"milk, eggs")
    expect(ali[".toast"]).to_contain_text("not a saved game")
    drop(ali, record)
    expect(ali[".proofs"]).to_contain_text("no signatures")
    expect(ali[".open-hands [data-card]"]).to_have_count(29)

    ali.press("Next turn")
    ali.page.keyboard.press("ArrowRight")
    expect(ali[".position"]).to_contain_text("Turn 2 of")
    ali.press("Previous turn")
    expect(ali[".position"]).to_contain_text("Turn 1 of")
    ali.page.get_by_label("Whose view").select_option(index=2)
    expect(ali['.open-hands [data-seat="0"] .back']).to_have_count(14 + 1)  # And the count's icon.
    expect(ali['.open-hands [data-seat="1"] [data-card]']).to_have_count(14)
    expect(ali['.chart [data-seat="0"]']).to_have_attribute("points", "")

    ali.page.get_by_label("Whose view").select_option(index=0)
    mark = ali[".mark"].first
    expect(mark).to_contain_text("Better:")
    turn = re.search(r"turn (\d+)", mark.inner_text())[1]
    mark.click()
    expect(ali[".position"]).to_contain_text(f"Turn {turn} of")

    ali.page.get_by_label("Round", exact=True).select_option(label="Round 2")
    expect(ali[".story"]).to_contain_text("Round 2 is dealt")
    timeline = ali["input[type=range]"]
    timeline.fill(str(int(timeline.get_attribute("max")) - 1))
    ali.press("Play")
    expect(ali[".story"]).to_contain_text("went out")


@pytest.mark.parametrize("verdict", ["has been checked", "does not verify"])
def test_a_log_is_shown_before_its_proofs_are_checked_and_says_so(
    serve, visit, monkeypatch, verdict
):
    served = serve(Solo(Setup(rules=make_rules(rounds=1), seats=2, bots=1)), auto="easy")
    ali, allowed, check = visit(served.url), threading.Event(), saved.open_game

    def open_when_allowed(source, *, verify=True, **options):
        if verify:
            assert allowed.wait(PATIENCE_SECONDS)
        damaged = verify and verdict == "does not verify"
        return check(
            source[:900] + b"x" + source[900:] if damaged else source, verify=verify, **options
        )

    monkeypatch.setattr(saved, "open_game", open_when_allowed)
    expect(ali["#summary"]).to_contain_text("The game is over")
    ali.press("Home")
    expect(ali[".saved li"]).to_contain_text("Won by")
    drop(ali, log_paths(served.options.home)[0].read_bytes())
    expect(ali[".open-hands [data-card]"]).to_have_count(29)
    expect(ali[".proofs"]).to_contain_text("still being checked")
    allowed.set()
    expect(ali[".proofs"]).to_contain_text(verdict)
