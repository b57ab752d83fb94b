"""The pictures of a table: while it gathers, in play, and between rounds."""

from hand_cli.present.questions import status
from hand_cli.present.score_sheet import ScoreSheet, score_sheet
from hand_cli.present.seats import names_of, seat_label
from hand_cli.present.words import Words
from hand_cli.ui.web.board import Company, board, portrait
from hand_cli.ui.web.held_cards import held_cards, prompt
from hand_cli.ui.web.place import Place
from hand_cli.ui.web.setup_form import form_of
from hand_cli.ui.web.table_questions import table_questions, votes_told
from hand_cli.ui.web.visitors import Visitor
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.cards import sort_cards
from hand_p2p.rules.game import Game
from hand_p2p.rules.scoring import partner
from hand_p2p.rules.view import view_of


def lobby_screen(scene: Scene, visitor: Visitor) -> dict[str, object]:
    words, names = visitor.words, names_of(scene.players, visitor.words)
    partners = scene.sheet.rules.variant == "partners"
    players = [
        player
        and portrait(player, names[seat], scene.players, words)
        | {
            "ready": player.ready,
            "removable": seat != scene.seat and (scene.hosting or player.served_by == scene.seat),
        }
        for seat, player in enumerate(scene.players)
    ]
    me = None if scene.seat is None else scene.players[scene.seat]
    notices = [words.error(notice) for notice in scene.notices]
    if me and me.kind == "phone":
        notices.append(words.say("browser_your_keys", name=names[me.served_by]))
    return {
        "seat": scene.seat,
        "name": me.name if me else "",
        "hosting": scene.hosting,
        "players": players,
        "teams": [min(seat, partner(seat)) for seat in range(len(players))] if partners else None,
        "invitation": scene.invitation,
        "setup": form_of(scene),
        "status": status(scene, words),
        "notices": notices,
        "chat": scene.chat,
    }


def table_screen(place: Place, visitor: Visitor) -> dict[str, object]:
    scene, draft, words = place.scene, place.draft, visitor.words
    sheet = score_sheet(scene.sheet, scene.players, scene.reseats, visitor.signs, words)
    company = Company(scene.players, sheet, scene.seat, scene.missing)
    view, hand = scene.view, held_cards(scene, draft)
    if place.between_rounds:
        view = view_of(Game(scene.sheet, None, scene.last_round), scene.seat)
        hand = held_cards(scene, place.last_hand) | {"question": "", "hints": False}
    live = scene.phase == "playing" and view is not None and view.round == len(sheet.rows)
    phones = [player for player in scene.players if player and player.kind == "phone"]
    return {
        "title": _title(scene, view.round if view else len(sheet.rows), words),
        "setup": form_of(scene),
        "board": board(company, view, words, draft=draft.turn if live else None, live=live),
        "hand": None if scene.seat is None else hand,
        "prompt": sheet.rows[-1].result if place.between_rounds else prompt(scene, draft, words),
        "your_turn": draft.turn is not None and not scene.autoplay,
        "sheet": sheet,
        "summary": _summary(place, sheet, words),
        "questions": list(table_questions(scene, words)),
        "proofs": {
            "checked": scene.shuffles_checked,
            "dealing": scene.dealing,
            "notes": [seat_label(player, scene.players, words) for player in phones],
        },
        "chat": scene.chat,
        "invitation": scene.invitation,
        "autoplay": scene.autoplay is not None,
        "clock": {"seconds": place.clock_seconds, "left": place.seconds_left},
    }


def _title(scene: Scene, round: int, words: Words) -> str:
    rounds = scene.sheet.rules.rounds
    key = "label_round_of" if rounds else "label_round_number"
    return words.say(key, number=round + 1, rounds=rounds)


def _summary(place: Place, sheet: ScoreSheet, words: Words) -> dict[str, object] | None:
    scene, over = place.scene, place.scene.phase == "over"
    if not (over or place.between_rounds):
        return None
    row = sheet.rows[-1] if sheet.rows and not scene.sheet.stopped else None
    hands = []
    if row and scene.last_round:
        for seat in sorted(scene.sheet.playing, key=lambda seat: seat != row.winner):
            held = scene.last_round.hands[seat]
            cards = [*sort_cards(filter(None, held)), *(card for card in held if card is None)]
            hands.append({"seat": seat, "cards": cards, "score": row.scores[seat]})
    winners = scene.sheet.winners if over else (row.winner,) if row else ()
    tally = place.tally.wins.most_common() if over else []
    return {
        "id": f"summary {scene.table} {len(sheet.rows)} {over}",
        "title": sheet.result if over or not row else row.result,
        "text": row.result if over and row else "",
        "hands": hands,
        "over": over,
        "won": scene.seat is not None and scene.seat in winners,
        "tally": [{"name": name, "wins": wins} for name, wins in tally],
        "again": {
            "offered": scene.seat is not None,
            "agreed": any(
                vote.about == "again" and scene.seat in vote.agreed for vote in scene.votes
            ),
            "text": " ".join(votes_told(scene, "again", words)),
        },
    }
