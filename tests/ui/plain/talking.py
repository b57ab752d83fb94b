"""A conversation with the plain table, in this process."""

from contextlib import asynccontextmanager
from pathlib import Path

import trio
from trio.testing import active_thread_count, wait_all_tasks_blocked, wait_all_threads_completed

from hand_cli.launch import Launch
from hand_cli.settings import load_settings
from hand_cli.ui.plain.console import Console
from hand_cli.ui.plain.table import PlainTable
from hand_p2p.peer.options import Options


async def settled():
    """Until every task waits for a person. A thread's result may start another, as a bot's does."""
    await wait_all_tasks_blocked()
    while active_thread_count():
        await wait_all_threads_completed()
        await wait_all_tasks_blocked()


class Talk:
    def __init__(self, capsys):
        self._capsys = capsys
        self._keys, lines = trio.open_memory_channel(1)
        self.console = Console(Launch(Options(home=Path(), name="Ali"), load_settings()), lines)

    async def heard(self):
        """What has been printed since the last time."""
        await settled()
        return self._capsys.readouterr().out

    async def __call__(self, *lines):
        """Type these lines, and give the reply to the last."""
        for line in lines:
            await self.heard()
            self._keys.send_nowait(line)
        return await self.heard()


@asynccontextmanager
async def talking(peer, capsys):
    talk = Talk(capsys)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(PlainTable(talk.console, peer.channel).run)
        yield talk
        nursery.cancel_scope.cancel()
