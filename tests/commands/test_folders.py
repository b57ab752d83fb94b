"""A player's folder when it is damaged, read-only, or shared by two programs."""

import errno
from pathlib import Path

import pytest
import trio

from hand_cli.present.words import Words
from hand_cli.settings import load_settings, settings_path
from hand_cli.ui.web.last_port import last_port, note_port
from hand_p2p.node.runner import open_node
from hand_p2p.peer.options import Host, Network, Options, Setup
from hand_p2p.rules.refusal import Refusal
from tests.seeding import seeded_world


@pytest.mark.parametrize("torn", [bytes(64), b'name = "Ali"\n' + bytes(9)])
def test_torn_settings_are_named_with_the_remedy(monkeypatch, tmp_path, torn):
    monkeypatch.setenv("HAND_P2P_HOME", str(tmp_path))
    settings_path().write_bytes(torn)
    with pytest.raises(Refusal) as refused:
        load_settings()
    told = Words().error(refused.value)
    assert "settings.toml" in told and "delete" in told.lower()


def test_a_read_only_folder_is_refused_before_the_table_opens(monkeypatch, tmp_path):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    async def host():
        options = Options(home=tmp_path, name="Ali", network=Network(0, False, "127.0.0.1"))
        async with open_node(options, Host(Setup()), seeded_world()):
            pytest.fail("The table opened.")

    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(Refusal, match="folder_read_only"):
        trio.run(host)


def test_two_programs_in_one_folder_each_keep_their_phones_port(tmp_path):
    note_port(tmp_path, 41000, 4263)
    note_port(tmp_path, 42000, 4264)
    assert [last_port(tmp_path, node) for node in (41000, 42000)] == [4263, 4264]
