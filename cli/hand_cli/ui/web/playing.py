"""Turns a tap or a drop into moves. Where it could mean two things, or be regretted, it asks."""

import trio
from msgspec.structs import replace

from hand_cli.present import advice
from hand_cli.present.draft import Draft
from hand_cli.present.hints import hinted_view
from hand_cli.present.ways import after_way, ways_to_add, ways_to_lay
from hand_cli.present.words import Words
from hand_cli.ui.web import requests as ask
from hand_cli.ui.web.place import Place
from hand_cli.ui.web.wording import Choice, Question
from hand_p2p.rules.cards import JOKER, Card
from hand_p2p.rules.melds import Meld, stands_for
from hand_p2p.rules.moves import Action, Draw, LayOff, Play, Swap
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_p2p.rules.turn import Turn


async def play(place: Place, request: ask.CardRequest, words: Words) -> Question | None:
    draft = place.draft
    match request:
        case ask.Order(cards):
            draft.arrange(cards)
        case ask.Sort(by):
            draft.sort(by)
        case ask.Take():
            draft.take()
        case ask.Undo():
            draft.undo()
        case ask.Draw():
            if draft.asked().taken:
                raise Illegal("already_drew")  # The node has not heard of the take.
            await place.channel.send(Draw())
        case ask.Lay(held, sure):
            return _choose(draft, ways_to_lay(draft, _places(draft, held)), held, sure, words)
        case ask.Add(meld, held):
            ways = ways_to_add(draft.asked(), meld, _cards(draft, held))
            return _choose(draft, ways, held, False, words)
        case ask.Act(actions, held, sure):
            return _choose(draft, [actions], held, sure, words)
        case ask.Discard(held, sure):
            [card], [at] = _cards(draft, held), _places(draft, held)
            if not sure and (warning := draft.discard_warning(card)):
                return _warn(warning, "browser_discard_anyway", ask.Discard(held, True), words)
            await place.channel.send(draft.play(card, at))
        case ask.Arrange():
            groups = advice.arrange(replace(hinted_view(place.scene), hand=draft.hand))
            draft.arrange(card for group in groups for card in group)
        case ask.Suggest():
            return await _suggest(place, words)
        case ask.FollowHint():
            if place.hint is None or place.hint[0] != place.scene.question:
                raise Illegal("not_your_turn")
            await place.channel.send(place.hint[1])
    return None


def _places(draft: Draft, held: ask.Held) -> list[int]:
    ids = [f"{card}.{draft.hand[:at].count(card)}" for at, card in enumerate(draft.hand)]
    if not set(held) <= set(ids):
        raise Refusal("browser_hand_changed")
    return [at for at, name in enumerate(ids) if name in held]


def _cards(draft: Draft, held: ask.Held) -> tuple[Card, ...]:
    return tuple(draft.hand[at] for at in _places(draft, held))


def _choose(
    draft: Draft, ways: list[tuple[Action, ...]], held: ask.Held, sure: bool, words: Words
) -> Question | None:
    turn = draft.asked()
    choices = [_choice(turn, ask.Act(way, held, sure), words) for way in ways]
    if len(choices) > 1:
        swapping = isinstance(ways[0][0], Swap)
        title = words.say("browser_swap_or_lay_off" if swapping else "browser_where_joker")
        return Question("way", title, answers=tuple(choices))
    if not sure and (warning := draft.action_warning(*ways[0])):
        return _warn(warning, "browser_lay_anyway", ask.Act(ways[0], held, True), words)
    places = _places(draft, held) if len(ways[0]) == 1 else ()
    for action in ways[0]:
        draft.act(action, places)
    return None


def _choice(turn: Turn, request: ask.Act, words: Words) -> Choice:
    """One way, shown as the meld that it leads to. Refuses a way that is not legal."""
    if not request.actions:
        raise Refusal("browser_choose_one")
    last, after = request.actions[-1], after_way(turn, request.actions)
    meld = last if isinstance(last, Meld) else after.melds[last.meld]
    if isinstance(last, Swap):
        label = words.say("browser_way_swap")
    elif isinstance(last, LayOff) and JOKER not in after.laid[len(turn.laid) :]:
        label = words.say("browser_way_lay_off")
    else:
        label = words.say(f"browser_way_{meld.kind}", cards=stands_for(meld))
    return Choice(label, request, meld.cards)


def _warn(warning: Refusal, label: str, request: ask.Request, words: Words) -> Question:
    answer = Choice(words.say(label), request)
    return Question("warning", words.say("browser_sure"), words.error(warning), (answer,))


async def _suggest(place: Place, words: Words) -> Question | None:
    view, asked = hinted_view(place.scene), place.scene.question
    view.begin_turn()
    move, reason = await trio.to_thread.run_sync(advice.suggest, view, words)
    if place.scene.question != asked:
        return None
    place.hint = (asked, move)
    if isinstance(move, Play) and (move.take or move.actions):
        reason += "\n" + words.say("label_hint_steps", steps=advice.describe(move, words))
    answer = Choice(words.say("label_follow_hint"), ask.FollowHint())
    return Question(
        "hint", words.say("browser_hint"), reason, (answer,), words.say("browser_close")
    )
