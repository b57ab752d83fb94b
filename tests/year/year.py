"""Fifty weeks of a group whose laptops meet in changing company, and do things apart."""

import itertools
import tempfile
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

from hand_cli.present.pad.model import new_pad
from hand_p2p.league import decisions
from hand_p2p.league.decisions import deciding
from hand_p2p.league.ledger import Group, Played, TakenOut, undoing
from hand_p2p.league.pad import Change, PadRound
from hand_p2p.league.pad_merging import changed
from hand_p2p.library.deleting import delete
from hand_p2p.library.exporting import export_all
from hand_p2p.library.importing import Importer
from hand_p2p.library.opening import latest_score
from hand_p2p.library.pads import read_pad, save_pad
from hand_p2p.peer.messages.exchange import FRAME_START
from hand_p2p.peer.options import Setup
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.intents import Leave
from hand_p2p.rules.refusal import Refusal
from tests.peer.evening import Evening, is_over
from tests.simulator.curves import toy_curve
from tests.simulator.promises import require
from tests.year.laptop import Killed, Laptop, failing_disks
from tests.year.referee import Referee

WEEKS = 50
WEEK_SECONDS = 7 * 86400
DEALT_GAMES = 3
OWNERS = ("Ali", "Mona", "Omar", "Huda", "Sami")
PLAYERS = (*OWNERS, "Abu Ali", "أم سامي", "basma", "Basma")
GROUP = Group("a" * 32, "Thursday")
# What a screen may answer when another laptop has been there first.
EXPECTED = ("league_same_name", "league_sat_together", "name_taken", "game_is_over")
DISK_FULL = "cannot_save"


def simulate(seed):
    """On failure, the error carries the command that repeats it."""
    try:
        with toy_curve(), failing_disks(), tempfile.TemporaryDirectory() as folder:
            return Year(seed, Path(folder)).run()
    except Exception as error:
        error.add_note(f"Repeat with: uv run python -m tests.year --first {seed} --seeds 1")
        raise


class Year:
    def __init__(self, seed, folder):
        self.random, self.referee, self.counts = Random(seed), Referee(), Counter()
        self.folder, self.now, self.zips = folder, 1_800_000_000, []
        self._seed, self._numbers = seed, itertools.count(1000)
        self.laptops = [self._laptop(name) for name in OWNERS[: self.random.randint(3, 5)]]
        for laptop in self.laptops:
            laptop.library.keep_group(GROUP, keeps=True)

    def run(self):
        random, dealt = self.random, self.random.sample(range(WEEKS), DEALT_GAMES)
        deeds = {
            self.score_a_game: 5,
            self.score_a_family_game: 1,
            self.go_on_at_a_pad: 3,
            self.change_a_pad: 6,
            self.join_or_part_names: 1,
            self.rename_the_group: 0.3,
            self.strike: 1,
            self.count_an_ending: 1,
            self.take_out: 1,
            self.put_in: 1,
            self.claim_a_private_game: 1,
            self.delete: 0.7,
            self.export: 0.5,
            self.import_an_old_zip: 1,
        }
        for week in range(WEEKS):
            self.now += WEEK_SECONDS
            for deed in random.choices(list(deeds), list(deeds.values()), k=3):
                self._at_home(random.choice(self.laptops), deed)
            company = random.sample(self.laptops, random.randint(2, len(self.laptops)))
            if week in dealt:
                self.deal_a_game(company[:3])
            else:
                self.meet(company, has_faults=random.random() < 0.2)
        self.meet(self.laptops)
        self.set_up_a_new_laptop()
        return self.counts

    def _laptop(self, name):
        return Laptop(name, self.folder / name, self.random, lambda: self.now)

    def _at_home(self, laptop, deed):
        """After a kill or a full disk, its owner does the same again."""
        fault, before = self.random.random(), self.random.getstate()
        if fault < 0.2:
            setattr(laptop, "fuse" if fault < 0.1 else "room", int(fault * 1000) % 3)
        for _ in range(2):
            try:
                self.counts[deed.__name__] += deed(laptop) is not False
                break
            except Killed:
                self.counts["kills"] += 1
                laptop.restart()
            except Refusal as refusal:
                if refusal.code in EXPECTED:
                    break
                require(
                    refusal.code == DISK_FULL and laptop.room is not None, f"refused: {refusal}"
                )
                self.counts["full disks"] += 1
            laptop.room = None
            self.referee.inspect(laptop)
            self.random.setstate(before)
        laptop.room = laptop.fuse = None
        self.referee.inspect(laptop)

    def _entry(self, laptop, wanted=bool):
        """Mostly a recent one, which is where laptops get in each other's way."""
        listed = laptop.library.refresh().entries
        held = {part.id for entry in listed for part in entry.game.parts}
        entries = [each for each in listed if wanted(each) and self.referee.is_linked(each, held)]
        order = list(self.referee.game_of)
        entries.sort(key=lambda entry: order.index(self._game(entry)))
        return self.random.choice(entries[-self.random.choice([2, 3, 30]) :]) if entries else None

    def _game(self, entry):
        return self.referee.game_of[entry.score.last.id]

    # At home

    def score_a_game(self, laptop, group=GROUP):
        setup = Setup(rules=make_rules(rounds=4), seats=3, group=group)
        names = self.random.sample(PLAYERS[:-1], 3)
        names = tuple(
            "Basma" if name == "basma" and self.random.random() < 0.5 else name for name in names
        )
        pad = new_pad(self.random.randbytes(32).hex(), setup, laptop.now(), names)
        self.referee.note_part(pad.id)
        if group is None:
            self.referee.forbidden[laptop].add(pad.id)
        self._enter(laptop, pad, self.random.randint(1, 4))

    def score_a_family_game(self, laptop):
        self.score_a_game(laptop, None)

    def go_on_at_a_pad(self, laptop):
        if not (entry := self._entry(laptop, lambda entry: entry.may_go_on)):
            return False
        score, group = latest_score(laptop.library, entry.path)
        setup = Setup(seats=score.sheet.seats, earlier=score, group=group)
        # A second try, after a kill, goes on from the pad that the first one left.
        pad = new_pad(
            Random(f"{self._seed} {next(self._numbers)}").randbytes(32).hex(), setup, laptop.now()
        )
        self.referee.note_part(pad.id, score.game)
        return self._enter(laptop, pad, self.random.randint(0, 3))

    def change_a_pad(self, laptop):
        if not (entry := self._entry(laptop, lambda entry: entry.is_pad)):
            return False
        pad, way = read_pad(entry.path), self.random.random()
        if way < 0.3 or not pad.rounds:
            return self._enter(laptop, pad, 1)
        at, scored = self.random.randrange(len(pad.rounds)), []
        if way < 0.85:
            scored = [self._round(pad)] * (way < 0.7)
            change = Change(
                laptop.name, "corrected" if scored else "removed", len(pad.carried) + at
            )
            pad = changed(pad, change, rounds=(*pad.rounds[:at], *scored, *pad.rounds[at + 1 :]))
        else:
            pad = changed(pad, players=(self.random.choice(PLAYERS), *pad.players[1:]))
        return self._save(laptop, pad, scored)

    def _round(self, pad):
        winner, number = self.random.choice(pad.holding(None)), next(self._numbers)
        held = (number if seat in pad.holding(winner) else None for seat in range(len(pad.players)))
        return PadRound(winner, tuple(held))

    def _enter(self, laptop, pad, count):
        self._save(laptop, pad, [])
        while count and not pad.sheet.over:
            change, round = Change(laptop.name, "entered", len(pad.sheet.rows)), self._round(pad)
            pad, count = changed(pad, change, rounds=(*pad.rounds, round)), count - 1
            self._save(laptop, pad, [round])

    def _save(self, laptop, pad, scored):
        save_pad(laptop.library, pad)
        for round in scored:
            self.referee.note_scored(laptop, round.held)

    def _decide(self, laptop, decision, *facts):
        laptop.library.decide(laptop.name, decision, *facts)

    def join_or_part_names(self, laptop):
        name, under = self.random.sample((*PLAYERS, "New", "Newer"), 2)
        self._decide(laptop, decisions.join, GROUP.id, name, self.random.choice([under, ""]))

    def rename_the_group(self, laptop):
        laptop.library.rename_group(laptop.name, Group(GROUP.id, f"Club {next(self._numbers)}"))

    def strike(self, laptop):
        entry = self._entry(laptop)
        return bool(entry) and self._decide(
            laptop, decisions.strike, entry.game.ids[0], not entry.is_struck
        )

    def count_an_ending(self, laptop):
        if not (entry := self._entry(laptop, lambda entry: entry.game.other_endings)):
            return False
        self.referee.may_end_alone.add(self._game(entry))
        ending = self.random.choice(entry.game.other_endings).key
        return self._decide(laptop, decisions.count_ending, entry.game.ids[0], ending)

    def take_out(self, laptop):
        if not (entry := self._entry(laptop)):
            return False
        self._decide(laptop, decisions.take_out, entry.game.ids[0], GROUP.id)
        return self.referee.forbidden[laptop].add(self._game(entry))

    def put_in(self, laptop):
        if not (entry := self._entry(laptop, lambda entry: not entry.groups)):
            return False
        self.referee.forbidden[laptop].discard(self._game(entry))
        return self._decide(laptop, decisions.put_in, entry.game.ids[0], GROUP.id)

    def claim_a_private_game(self, laptop):
        """A member who has heard its id writes that it is the group's."""
        private = sorted(set().union(*self.referee.forbidden.values()))
        ledger = laptop.library.refresh().leagues.ledger_of(GROUP.id)
        for game in self.random.sample(private, min(len(private), 1)):
            ids = [id for id, first in self.referee.game_of.items() if first == game]
            taken_out = (record for record in ledger.about(ids) if isinstance(record, TakenOut))
            records = [*undoing(taken_out), Played(game=game)]
            laptop.library.write(deciding([GROUP.id], records), laptop.name)

    def delete(self, laptop):
        if not (entry := self._entry(laptop)):
            return False
        delete(laptop.library, laptop.name, entry.path.name)
        self.referee.forbidden[laptop].add(self._game(entry))
        return self.referee.deleted[laptop].add(self._game(entry))

    def export(self, laptop):
        """A backup for its own use, or the group's file for the others."""
        file, is_backup = self.folder / f"{next(self._numbers)}.zip", self.random.random() < 0.5
        export_all(laptop.library, file, None if is_backup else GROUP.id)
        self.zips.append((file, laptop if is_backup else None))

    def import_an_old_zip(self, laptop):
        if not (zips := [file for file, owner in self.zips if owner in (None, laptop)]):
            return False
        data = bytearray(self.random.choice(zips).read_bytes())
        is_damaged = self.random.random() < 0.5
        for _ in range(3 * is_damaged):
            data[self.random.randrange(len(data))] ^= 1 << self.random.randrange(8)
        (file := self.folder / "arrived.zip").write_bytes(data)
        self.counts["damaged zips"] += is_damaged
        (importer := Importer(laptop.library)).take(file, file.name)
        for _, refusal in importer.report().refused:
            if not is_damaged or refusal.code == DISK_FULL:
                raise refusal
        return None

    # Together

    def _evening(self, company):
        evening = Evening(self.random.getrandbits(32))
        evening.began_at = company[0].clock()
        evening.library_for = lambda index: company[index].library
        noted = evening.referee.note_sent

        def note_sent(computer, frame):
            noted(computer, frame)
            if frame.startswith(FRAME_START):
                self.referee.note_sent(company[computer.index], frame, None)

        evening.referee.note_sent = note_sent
        return evening

    def meet(self, company, has_faults=False):
        evening, victim = self._evening(company), self.random.randrange(len(company))
        if has_faults:
            company[victim].room = self.random.randrange(4)
        people = [evening.host(company[0].name, seats=5, group=GROUP)]
        people += [evening.join(laptop.name) for laptop in company[1:]]
        if has_faults:
            evening.wait(self.random.uniform(0, 2))
            people[self.random.randrange(len(people))].switch_off()
            evening.wait(1)
        else:
            self._settle(evening, people)
            # Something is changed while they sit together.
            self._at_home(company[victim], self.random.choice([self.strike, self.change_a_pad]))
            people[victim].computer.follow(company[victim].library)
            self._settle(evening, people)
        self._part(company, is_settled=not has_faults)

    def _settle(self, evening, people):
        def is_quiet():
            return not any(person.scene.group.is_exchanging for person in people)

        for _ in range(2):
            evening.wait(0.7)
            require(evening.wait_until(is_quiet, 600), "an exchange comes to an end")

    def _part(self, company, *, is_settled):
        for laptop in company:
            laptop.room = None
            laptop.library.listeners.clear()
            if self.random.random() < 0.2:
                laptop.restart()
            self.referee.inspect(laptop)
        self.counts["meetings" if is_settled else "meetings with a fault"] += 1
        if is_settled:
            self.referee.compare(company, GROUP.id)

    def deal_a_game(self, company):
        evening = self._evening(company)
        people = evening.table(*(laptop.name for laptop in company), rounds=2, group=GROUP)
        id, (*rest, last) = people[0].scene.table, people
        self.referee.note_part(id, log=last.log)
        way = self.random.choice(["split", "split", "leave", "pause"])
        self.counts[f"dealt games with a {way}"] += 1
        while way != "leave" and not last.scene.sheet.rows:
            evening.play(1)
        if way == "leave":
            self.referee.may_end_alone.add(id)
            last.press(Leave())
            self._play_out(rest)
        elif way == "split":
            evening.cut_off(last, 100_000)
            evening.wait(10)
            for side in [rest, [last]][self.random.randrange(2) :]:
                for person in side:
                    person.asked("drop")
                    person.vote("drop")
                self._play_out(side)
        evening.wait(2)
        for laptop, person in zip(company, people, strict=True):
            person.switch_off()
            person.computer.disk.copy_logs_to(laptop.home)
        self._part(company, is_settled=False)

    def _play_out(self, people):
        for person in people:
            person.until(lambda scene: scene.reseats)
        for _ in range(self.random.randrange(3)):
            people[0].world.play(1) if len(people) > 1 else None
        for person in people:
            with suppress(Refusal):  # The round that was in play may have been the last.
                person.vote("stop")
        for person in people:
            person.until(is_over, 2000)

    def set_up_a_new_laptop(self):
        """From their files, in any order."""
        new, files = self._laptop("New"), []
        for laptop in self.laptops:
            export_all(laptop.library, file := self.folder / f"{laptop.name}.zip", GROUP.id)
            with zipfile.ZipFile(file) as packed:
                entries = [(name, packed.read(name)) for name in packed.namelist()]
            with zipfile.ZipFile(file, "w") as packed:
                for name, data in self.random.sample(entries, len(entries)):
                    packed.writestr(name, data)
            files.append(file)
        for file in self.random.sample(files, len(files)):
            (importer := Importer(new.library)).take(file, file.name)
            require(not importer.report().refused, "an export can be imported")
        self.referee.inspect(new)
        self.referee.compare([*self.laptops, new], GROUP.id)
