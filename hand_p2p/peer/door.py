"""How a screen comes by a seat: with a new name, with a seat's PIN, or by the others' leave."""

from hand_p2p.league.names import is_taken
from hand_p2p.peer.people.person import (
    OWN_SCREEN,
    OWNER,
    PERSON_ID_BYTES,
    Handover,
    Person,
    PersonId,
    ScreenId,
)
from hand_p2p.peer.people.pins import Pin
from hand_p2p.peer.scene import Scene
from hand_p2p.peer.stage import Context
from hand_p2p.peer.typed import player_name
from hand_p2p.rules import intents
from hand_p2p.rules.refusal import Illegal, Refusal

QUEUE_MAX = 8
NEW_PHONES_MAX = 99


class Door:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._people = context.people
        self._screens = context.screens

    def act(self, screen: ScreenId, intent: intents.DoorIntent, table: Scene) -> PersonId | None:
        """Returns a person who is new, and so has yet to be found a seat."""
        holder = self._people.at_screen(screen)
        match intent:
            case intents.ChoosePin(pin):
                self._choose_pin(screen, holder, pin)
            case _ if holder is not None:
                pass  # A second press, which came after the first had worked.
            case intents.Look(is_watching):
                self._withdraw_request(screen)
                self._people.notices.pop(screen, None)
                self._screens.open[screen].is_watching = is_watching or screen == OWN_SCREEN
            case intents.AskForHandover(name, pin):
                self._ask_for_handover(screen, player_name(name), pin, table)
            case intents.SitDown(name, pin):
                return self._sit_down(screen, player_name(name), pin, table)
        return None

    def _sit_down(self, screen: ScreenId, name: str, pin: str, table: Scene) -> PersonId | None:
        people, known = self._people, self._people.named(name)
        if known is not None and people[known].screen != OWN_SCREEN and not people[known].is_kept:
            self._move_seat(known, screen, pin)
            return None
        kept = next((key for key, each in people.staying.items() if each.is_kept), None)
        if is_taken(name, table.names_in_use):
            raise Illegal("name_taken", name=name)
        if kept is None and len(table.queue) >= QUEUE_MAX:
            raise Illegal("queue_full")
        person_id = kept or self._context.random_bytes(PERSON_ID_BYTES)
        people.everyone[person_id] = Person(name, pin=self._new_pin(pin))
        self._give(person_id, screen, None)
        return person_id

    def _move_seat(self, person_id: PersonId, screen: ScreenId, typed: str) -> None:
        person, now = self._people[person_id], self._context.wall_time
        if person.pin is None:  # Only in a game that was paused before seats had PINs.
            person.pin = None if screen == OWN_SCREEN else self._new_pin(typed)
        elif person.pin.tries_left(now) <= 0:
            raise Illegal("pin_locked", name=person.name)
        elif not person.pin.matches(typed):
            person.pin = person.pin.missed(now)
            left = person.pin.tries_left(now)
            raise Illegal("wrong_pin" if left else "pin_locked", name=person.name, count=left)
        if person.screen is not None or person_id != OWNER:
            person.new_phones = person.new_phones % NEW_PHONES_MAX + 1
        self._give(person_id, screen, Refusal("seat_moved"))

    def _choose_pin(self, screen: ScreenId, holder: PersonId | None, typed: str) -> None:
        if holder is None:
            raise Illegal("you_have_no_seat")
        self._people[holder].pin = self._new_pin(typed)
        if screen == OWN_SCREEN:
            self._people.move(holder, None, None)

    def _ask_for_handover(self, screen: ScreenId, name: str, pin: str, table: Scene) -> None:
        person_id = self._people.named(name)
        scene = None if person_id is None else self._screens.table_scenes.get(person_id)
        if table.phase == "lobby":
            raise Illegal("handover_in_lobby", name=name)
        if person_id is None or scene is None or scene.seat is None:
            raise Illegal("no_seat_of_that_name", name=name)
        person, new_pin = self._people[person_id], self._new_pin(pin)
        if person.is_here or person.screen == OWN_SCREEN:
            raise Illegal("seat_not_away")
        if (first := person.handover) and first.screen != screen:
            asker = self._screens.open.get(first.screen)
            if asker and asker.sight != "closed" and not first.is_refused:
                raise Illegal("handover_asked_already", name=person.name, number=first.number)
            self._people.notices[first.screen] = Refusal("handover_replaced", name=person.name)
        elif first:
            first.pin = new_pin
            return
        self._withdraw_request(screen)
        number = 100 + int.from_bytes(self._context.random_bytes(2), "big") % 900
        person.handover = Handover(screen, new_pin, number)
        self._people.notices.pop(screen, None)
        self._screens.open[screen].is_watching = True

    def _give(self, person_id: PersonId, screen: ScreenId, why: Refusal | None) -> None:
        self._withdraw_request(screen)
        self._people.move(person_id, screen, why)
        self._screens.open[screen].is_watching = screen == OWN_SCREEN
        if screen == OWN_SCREEN:  # It was typed where the whole room could see.
            self._people[person_id].pin = None

    def _withdraw_request(self, screen: ScreenId) -> None:
        for person in self._people.everyone.values():
            if person.handover and person.handover.screen == screen:
                person.handover = None

    def _new_pin(self, typed: str) -> Pin:
        return Pin.chosen(typed, self._context.random_bytes(16))
