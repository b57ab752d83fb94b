"""What other systems do differently, simulated where they are not to be had."""

import io
import re
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import redirect_stdout
from pathlib import Path

import ifaddr
import pytest
import trio

from hand_cli.main import COMMANDS, run
from hand_cli.ui.plain.printer import printing_behind
from hand_cli.ui.web.routes import PAGE
from hand_p2p import disk
from hand_p2p.node.net import interfaces, tls

ROOT = Path(__file__).parents[2]


def with_adapters(monkeypatch, *adapters):
    found = [
        ifaddr.Adapter(
            name, name, [ifaddr.IP((ip, 0, 0) if ":" in ip else ip, prefix, name)], index
        )
        for index, (name, ip, prefix) in enumerate(adapters, 1)
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(interfaces, "_works", lambda _: True)


def test_windows_names_adapters_by_their_drivers_and_may_not_know_a_prefix(monkeypatch):
    with_adapters(
        monkeypatch,
        ("Hyper-V Virtual Ethernet Adapter", "192.168.1.2", 20),
        ("Wintun Userspace Tunnel", "192.168.1.3", 255),
        ("Microsoft Wi-Fi Direct Virtual Adapter #2", "192.168.1.4", 24),
        ("Intel(R) Wi-Fi 6 AX201 160MHz", "192.168.8.20", 255),
    )
    assert [each.virtual for each in interfaces.interfaces()] == [False, True, True, True]


def test_a_mac_dials_a_link_local_address_on_its_wifi_alone(monkeypatch):
    names = ("lo0", "awdl0", "llw0", "utun0", "utun1", "anpi0", "en0")
    with_adapters(monkeypatch, *((name, f"fe80::{at + 1}", 64) for at, name in enumerate(names)))
    assert interfaces.dialable(("fe80::99", 1)) == [("fe80::99%7", 1)]


def test_a_mac_flushes_the_drive(monkeypatch):
    import fcntl

    asked = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
    monkeypatch.setattr(fcntl, "fcntl", lambda *args: asked.append(args))
    disk.sync(7)
    assert asked == [(7, 51)]


async def test_hanging_up_with_something_unread_sends_no_reset():
    with socket.create_server(("127.0.0.1", 0)) as server:
        tcp = await trio.open_tcp_stream(*server.getsockname())
        with server.accept()[0] as other:
            other.sendall(b"unread")
            await trio.lowlevel.wait_readable(tcp.socket)
            await tls.hang_up(tls.secure(tcp, tls.dialer_context()), 0.1)
            assert other.recv(9) == b""
            assert other.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR) == 0


def test_a_paused_console_holds_up_nothing_and_loses_nothing():
    resumed = threading.Event()

    class Paused(io.StringIO):
        def write(self, text):
            assert resumed.wait(60)
            return super().write(text)

    with redirect_stdout(console := Paused()), printing_behind():
        print("one", "two", sep="\n", flush=True)
        assert console.getvalue() == ""
        resumed.set()
    assert console.getvalue() == "one\ntwo\n"


@pytest.mark.slow
def test_an_intel_mac_is_given_a_cryptography_that_has_a_wheel(require):
    require("" if shutil.which("uv") else "needs uv")
    # zeroconf has no wheel either, and installs as plain Python when there is no compiler.
    wheels = ("--only-binary", ":all:", "--no-binary", "zeroconf")
    mac = ("--python-platform", "x86_64-apple-darwin", "--python-version", "3.13")
    resolve = ["uv", "pip", "compile", ROOT / "pyproject.toml", *mac]
    freely = subprocess.run(resolve, capture_output=True, text=True, check=True).stdout
    strictly = subprocess.run(
        [*resolve, *wheels], capture_output=True, text=True, check=True
    ).stdout
    assert re.findall(r"\S+==\S+", freely) == re.findall(r"\S+==\S+", strictly)


@pytest.mark.parametrize("name", ["", *(c.__name__ for group in COMMANDS.values() for c in group)])
def test_help_shows_no_python_types(name, capsys):
    assert run([*name.split(), "--help"]) == 0
    assert re.findall(r"<\w\S*>|\[\[\S*", capsys.readouterr().out) == []


def test_the_check_for_old_browsers_can_fail(tmp_path, require):
    require("" if (ROOT / "node_modules" / "@mdn").exists() else "needs `npm install`")
    shutil.copytree(PAGE, page := tmp_path / "page")
    (page / "scripts" / "new.js").write_text("[].toReversed(); Object.groupBy([]);")
    (page / "styles" / "new.css").write_text("a:has(b) {\n  translate: 1cqw;\n}")
    check = ["node", ROOT / "tests" / "ui" / "web" / "compatibility.js", page]
    done = subprocess.run(check, capture_output=True, text=True)
    assert set(re.findall(r": (\w+) is", done.stderr)) == {
        "toReversed",
        "groupBy",
        "has",
        "translate",
        "cqw",
    }
