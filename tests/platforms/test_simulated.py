"""What other systems do differently, simulated where they are not to be had."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import webbrowser
from contextlib import redirect_stdout, suppress
from pathlib import Path

import ifaddr
import pytest
import trio

from hand_cli.main import COMMANDS, run
from hand_cli.nearby.doctor import Finding, advice_of
from hand_cli.present.words import Words
from hand_cli.ui.opening import open_in_browser
from hand_cli.ui.plain.printer import printing_behind
from hand_cli.ui.web.routes import PAGE
from hand_p2p import disk
from hand_p2p.node.net import interfaces, tls
from hand_p2p.peer import addresses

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


def test_a_hotspot_with_only_ipv6_serves_phones_on_that_network_alone(monkeypatch):
    with_adapters(
        monkeypatch, ("en0", "192.0.0.2", 32), ("en0", "2a00:1:2:3::5", 64), ("en0", "fe80::5", 64)
    )
    ours = interfaces.interfaces()
    assert addresses.for_phones(None, ours) == ["2a00:1:2:3::5"]
    assert addresses.multicast_versions(ours, "darwin") == (6,)
    callers = ("2a00:1:2:3::9", "2a00:1:2:4::9")
    assert [addresses.may_call(each, "2a00:1:2:3::5") for each in callers] == [True, False]


@pytest.mark.parametrize("holds", [2, 99])
def test_a_virus_scanner_that_holds_a_fresh_file_is_waited_for(monkeypatch, tmp_path, holds):
    held, replace = iter(range(holds)), Path.replace

    def scanned(fresh, target):
        if next(held, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(fresh, target)

    (file := tmp_path / "settings.toml").write_bytes(b"old")
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(Path, "replace", scanned)
    monkeypatch.setattr(disk.time, "sleep", lambda _: None)
    with suppress(PermissionError):
        disk.write_whole(file, b"new")
    assert file.read_bytes() == (b"new" if holds == 2 else b"old")
    assert not list(tmp_path.glob("*.new"))


def test_the_doctor_names_the_program_that_a_firewall_lists(monkeypatch):
    finding = Finding("multicast", "problem", "no_echo", advice=("windows", "macos"))
    assert all("Python" in line for line in advice_of(finding, Words()))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    windows, macos = advice_of(finding, Words())
    assert "Public" in windows and "allow hand-p2p" in windows and "other than Terminal" in macos


def test_the_download_opens_the_browser_with_the_systems_libraries(monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("LD_LIBRARY_PATH", "/download/_internal:/opt/lib")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "/opt/lib")
    monkeypatch.setattr(webbrowser, "open", lambda _: seen.append(os.environ["LD_LIBRARY_PATH"]))
    open_in_browser("http://127.0.0.1:1/")
    assert seen == ["/opt/lib"]


@pytest.mark.slow
def test_windows_on_arm_is_locked_to_a_cryptography_that_has_a_wheel(require, tmp_path):
    require("" if shutil.which("uv") else "needs uv")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run(["uv", "lock", "--quiet"], cwd=tmp_path, check=True)
    assert re.search(r"cryptography-[^/]*win_arm64\.whl", (tmp_path / "uv.lock").read_text())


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
