"""What goes wrong during an evening. Each fault picks its victim, and arranges its own end."""

from functools import partial

from hand_p2p.rules.intents import Leave
from hand_protocol.log.roster import computers
from tests import votes

DRAIN_SECONDS = 20  # After which nothing that a computer sent is still on its way.


def cut_one_way(world):
    block(world, {tuple(c.index for c in world.random.sample(world.computers, 2))})


def cut_both_ways(world):
    one, other = (c.index for c in world.random.sample(world.computers, 2))
    block(world, {(one, other), (other, one)})


def split(world):
    everyone = {computer.index for computer in world.computers}
    side = set(world.random.sample(sorted(everyone), world.random.randint(1, len(everyone) - 1)))
    block(world, {pair for a in side for b in everyone - side for pair in ((a, b), (b, a))})


def split_and_go_on(world):
    """For long enough that each side gives the other's seats to bots."""
    everyone = {computer.index for computer in world.computers}
    side = set(world.random.sample(sorted(everyone), len(everyone) // 2))
    pairs = {pair for a in side for b in everyone - side for pair in ((a, b), (b, a))}
    block(world, pairs, world.random.uniform(12, 20))

    def go_on(computer):
        if computer.scene and computer.scene.missing:
            _ask(world, computer, votes.drop(computer.scene.missing))

    for computer in world.computers:
        computer.after(7.5, lambda computer=computer: go_on(computer))


def slow_down(world):
    world.anyone().proof_seconds = world.random.choice([1, 3, 8])


def lag(world):
    pair = tuple(c.index for c in world.random.sample(world.computers, 2))
    world.network.lagging[pair] = world.random.uniform(0.5, 4.5)
    world.network.after(world.random.uniform(3, 20), lambda: world.network.lagging.pop(pair, None))


def crash(world):
    computer = world.anyone()
    computer.fuse, computer.waits_to_move = world.random.randrange(40), False


def crash_while_moving(world):
    computer = world.anyone()
    computer.fuse, computer.waits_to_move = world.random.randrange(5), True


def power_cut_for_all(world):
    for computer in world.computers:
        computer.fuse, computer.waits_to_move = world.random.randrange(10), False


def kill(world):
    computer = world.anyone()
    if computer.is_on and computer.is_honest:
        world.counts[f"killed in phase {computer.scene and computer.scene.phase}"] += 1
        computer.switch_off()
        world.crashed(computer)


def close_a_lid(world, computer=None, seconds=None):
    computer, seconds = computer or world.anyone(), seconds or world.random.uniform(6, 20)
    world.counts[f"asleep in phase {computer.scene and computer.scene.phase}"] += 1
    computer.sleep(seconds)
    others = (other.index for other in world.computers)
    block(
        world, {p for at in others for p in ((at, computer.index), (computer.index, at))}, seconds
    )


def stale_backup(world):
    computer = world.anyone()
    # From a time when it played alone, a backup cannot be told from the truth: nobody is asked.
    if computer.match is None or len(computers(computer.match.chain.roster)) < 2:
        return
    backup, table = computer.disk.backup(), computer.match.chain.table

    def restore():
        # Two stale copies could between them forget a step that a third player has built on.
        if computer.match is None or world.has_restored or world.is_healed:
            return
        if computer.match.chain.table != table or computer.match.is_alone:
            return
        computer.switch_off()
        computer.disk.games, world.has_restored = backup, True
        world.counts["backups restored"] += 1
        world.referee.forgive(computer)
        world.network.after(DRAIN_SECONDS, computer.launch)
        world.keep_off_until[computer] = world.network.now + DRAIN_SECONDS

    world.network.after(world.random.uniform(1, 10), restore)


def leave_politely(world):
    _leave(world, politely=True)


def vanish(world):
    _leave(world, politely=False)


def lock_a_phone(world):
    for phone in _any_phone(world):
        phone.is_locked = True
        seconds = world.random.uniform(1, world.lock_seconds_max) if phone.computer.match else 1
        world.network.after(seconds, partial(setattr, phone, "is_locked", False))


def take_a_phone_home(world):
    for phone in _any_phone(world):
        if phone.computer.match:
            phone.intend(Leave())


def bring_a_phone(world):
    computer = world.anyone()
    if computer.match and computer.is_honest:
        computer.bring_phone(f"Latecomer {world.random.randrange(1000)}")


def vote_someone_out(world):
    """Whether or not they are there. If they are, their next move races with the reseat."""
    voter = world.anyone()
    if voter.match is None:
        return
    chain = voter.match.chain
    seats = list(computers(chain.roster).values())
    due = [seat for seat in seats if chain.signers == (seat,)]
    drop = votes.drop((world.random.choice(due or seats),), bot=world.random.random() < 0.7)
    for computer in world.computers:
        _ask(world, computer, drop)


def race_a_late_move(world, lag_among_others=4.5, least_lag_of_move=0.5):
    """The player to move can be heard by one other alone, and slowly, while all vote them out."""
    matches = [c.match for c in world.computers if c.match and c.match.chain.fold.game.round]
    if not matches:
        return
    chain = matches[0].chain
    seat = chain.fold.game.round.turn
    mover = world.computer_with(chain.roster[seat].computer)
    others = [other for other in world.computers if other is not mover]
    witness = world.random.choice(others)
    block(world, {(mover.index, other.index) for other in others if other is not witness})
    slow = {
        (a.index, b.index): world.random.uniform(0, lag_among_others)
        for a in others
        for b in others
    }
    slow[mover.index, witness.index] = world.random.uniform(least_lag_of_move, 4.5)
    world.network.lagging |= slow
    world.network.after(25, lambda: [world.network.lagging.pop(pair, None) for pair in slow])
    for computer in others:
        _ask(world, computer, votes.drop((seat,)))


def race_a_late_move_closely(world):
    """The others agree so soon that the move tends to come when one of them has just signed."""
    race_a_late_move(world, 1.5, 3)


def agree_to_stop(world):
    for computer in world.computers:
        _ask(world, computer, votes.stop())


def cheat(world):
    for computer in world.computers:
        if not computer.is_honest:
            computer.misbehave()


WEIGHTS = {
    cut_one_way: 4,
    cut_both_ways: 4,
    split: 4,
    split_and_go_on: 3,
    slow_down: 2,
    lag: 5,
    crash: 6,
    close_a_lid: 2,
    crash_while_moving: 4,
    power_cut_for_all: 1,
    stale_backup: 2,
    leave_politely: 1,
    vanish: 1,
    lock_a_phone: 3,
    take_a_phone_home: 1,
    bring_a_phone: 2,
    vote_someone_out: 2,
    race_a_late_move: 3,
    agree_to_stop: 0.15,
    cheat: 5,
}


def _any_phone(world):
    phones = [p for c in world.computers for p in c.people if p.pin and p.is_honest]
    return world.random.sample(phones, min(len(phones), 1))


def block(world, pairs, seconds=None):
    world.network.blocked |= pairs
    seconds = seconds or world.random.uniform(1, 16)
    world.network.after(seconds, lambda: world.network.blocked.difference_update(pairs))


def _leave(world, *, politely):
    computer = world.anyone()
    if computer.match is None:
        return
    for player in computer.people if politely else ():
        player.intend(Leave())

    def go():
        computer.switch_off()
        stays = [c for c in world.players if c.is_honest and not c.is_gone and c is not computer]
        computer.is_gone = bool(stays) and world.random.random() < 0.5
        world.network.after(world.random.uniform(5, 25), lambda: world.relaunch(computer))

    computer.after(world.random.uniform(0, 1), go)


def _ask(world, computer, intent):
    if not world.is_healed:
        world.network.after(world.random.uniform(0, 0.5), lambda: computer.intend(intent))
