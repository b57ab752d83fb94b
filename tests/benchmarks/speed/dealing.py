"""The cost of the secret deal."""

from concurrent.futures import ThreadPoolExecutor

import trio

from hand_protocol.crypto.parallel import use_cores
from hand_protocol.deck.checks import check_deck_entry
from tests.benchmarks.speed.floor import Floor, best, cpu_seconds, wall_seconds
from tests.benchmarks.speed.peers import mentalpoker_deal_seconds
from tests.game.circle import Circle
from tests.peer.wires import Wires


def deal():
    def dealt(wires):
        wires.settle()
        return [match.view(seat).hand for seat, match in wires.matches.items()]

    def ours():
        wires = Wires(Circle(seats=4))
        return cpu_seconds(lambda: dealt(wires))

    ours()  # The card points are worked out once for a process.
    floor, wires = Floor(), Wires(Circle(seats=4))
    wires.working_for = floor.working_for
    with floor.noting():
        dealt(wires)
    took, bare, theirs = best(ours, floor.seconds, mentalpoker_deal_seconds)
    yield (
        "Four-seat deal, CPU of all nodes, over its floor",
        took / bare,
        "<=",
        1.2,
        f"{took:.2f} s",
    )
    yield "mentalpoker's deal over ours", theirs / took, ">=", 1.5, f"{theirs:.2f} s"


def cores():
    circle = Circle(seats=4).until("prove")
    theirs = [circle.entry(seat) for seat in (1, 2, 3)]

    def prove_and_verify(count):
        with ThreadPoolExecutor(1) as pool, use_cores(pool, count):
            circle.entry(0)
            for entry in theirs:
                check_deck_entry(circle.table.deck, entry)

    async def longest_stall():
        stalls = []
        async with trio.open_nursery() as nursery:
            nursery.start_soon(trio.to_thread.run_sync, prove_and_verify, 2)
            while nursery.child_tasks:
                due = trio.current_time() + 0.002
                await trio.sleep_until(due)
                stalls.append(trio.current_time() - due)
        return max(stalls)

    one, two = best(
        *(lambda n=n: wall_seconds(lambda: prove_and_verify(n)) for n in (1, 2)), times=7
    )
    note = (
        f"{two * 1000:.0f} ms; the event loop waits at most {trio.run(longest_stall) * 1000:.1f} ms"
    )
    yield "Proving and verifying, one thread over two", one / two, ">=", 1.5, note
