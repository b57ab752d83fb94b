"""Real nodes in this process, on loopback, each in a task of its own so that it can be stopped."""

import os
from pathlib import Path

import trio

from hand_p2p.node.runner import open_node
from hand_p2p.peer.options import Host, Join, Network, Options, Resume, Setup, Solo, Watch
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.moves import Draw, Play
from tests.seeding import seeded_world

CODE = "482193"
PATIENCE_SECONDS = int(os.environ.get("HAND_P2P_PATIENCE", 120))


class Player:
    def __init__(self, options):
        self.options = options
        self.node = None
        self._stopping, self._stopped = trio.Event(), trio.Event()

    @property
    def scene(self):
        return self.node.channel.scene

    @property
    def log(self):
        return Path(self.scene.file)

    @property
    def address(self):
        return ("127.0.0.1", self.scene.invitation.port)

    async def send(self, intent):
        await self.node.channel.send(intent)

    async def until(self, wanted):
        return await until(self.node.channel, wanted)

    async def stop(self):
        self._stopping.set()
        await self._stopped.wait()

    async def run(self, entrance, task_status):
        async with open_node(self.options, entrance, seeded_world()) as self.node:
            task_status.started(self)
            await self._stopping.wait()
        self._stopped.set()


class Evening:
    def __init__(self, folder, nursery):
        self._folder = folder
        self._nursery = nursery

    def options(self, name, **changes):
        network = Network(mdns=False, interface="127.0.0.1")
        return Options(**{"home": self._folder / name, "name": name, "network": network} | changes)

    async def host(self, name="Ali", seats=2, bots=0, rounds=1, terms=(), **changes):
        options = self.options(name, **changes)
        setup = Setup(rules=quick_rules(rounds), seats=seats, bots=bots, code=CODE, **dict(terms))
        return await self._start(options, Host(setup))

    async def solo(self, **changes):
        options = self.options("Ali", **changes)
        # Two rounds, since the bot wins about one deal in two hundred within three turns.
        return await self._start(options, Solo(Setup(rules=quick_rules(2), seats=2)))

    async def join(self, host, name, *, code=CODE, take_seat=False, **changes):
        options = self.options(name, **changes)
        return await self._start(options, Join(code, (host.address,), take_seat))

    async def watch(self, host):
        options = self.options("Watcher")
        return await self._start(options, Watch(CODE, (host.address,)))

    async def resume(self, node, **changes):
        options = self.options(node.options.name, **changes)
        return await self._start(options, Resume(node.log))

    async def table(self, *names, **setup):
        """Nodes at a table that has been dealt."""
        host = await self.host(names[0], seats=len(names), always_ready=True, **setup)
        nodes = [host, *[await self.join(host, name, always_ready=True) for name in names[1:]]]
        for node in nodes:
            await node.until(lambda scene: scene.view)
        return nodes

    async def _start(self, options, entrance):
        return await self._nursery.start(Player(options).run, entrance)


def quick_rules(rounds=1):
    return make_rules(house={"minimum": 0}, rounds=rounds)


async def until(channel, wanted):
    with trio.move_on_after(PATIENCE_SECONDS):
        return await channel.until(wanted)
    raise AssertionError(f"Still waiting, at {channel.scene}")


def is_over(scene):
    return scene.phase == "over"


async def play(nodes, moves):
    """Make this many moves, and return once every node has seen them. None of them ends the round,
    however lucky the deal."""
    for _ in range(moves):
        mover = await asked(nodes)
        view = mover.scene.view
        await mover.send(Draw() if view.ask == "draw" else Play(False, (), view.hand[0]))
    mover = await asked(nodes)
    for node in nodes:
        await node.until(lambda scene: scene.head == mover.scene.head)
    return mover


async def asked(nodes):
    movers = []

    async def wait_for(node):
        await node.until(lambda scene: scene.question)
        movers.append(node)
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for node in nodes:
            nursery.start_soon(wait_for, node)
    return movers[0]
