"""WebKit and Firefox as Debian builds them, which Playwright cannot drive, on a test's computer."""

import ctypes
import json
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

from tests.lan.network import PATIENCE_SECONDS, eventually

NEEDS = {"firefox": ("firefox-esr",), "webkit": ("WebKitWebDriver", "Xvfb")}
QUIET = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
CLONE_NEWNET = 0x40000000
NOTE_ERRORS = """window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));"""


def why_no_browser(name):
    missing = [tool for tool in NEEDS[name] if not shutil.which(tool)]
    return f"needs {', '.join(missing)}" if missing else ""


def connect(computer, port):
    """A socket to a port on that computer's loopback. Only a spare thread enters its namespace."""

    def inside():
        with Path(f"/proc/{computer.pid}/ns/net").open() as namespace:
            assert ctypes.CDLL(None).setns(namespace.fileno(), CLONE_NEWNET) == 0
        with suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)

    with ThreadPoolExecutor(1) as thread:
        return eventually(lambda: thread.submit(inside).result())


class Page:
    """`ask` sends a WebDriver command, given both its Marionette name and its HTTP path."""

    def __init__(self, ask):
        self._ask = ask

    def open(self, url):
        self._ask("Navigate", "url", url=url)
        self.script(NOTE_ERRORS)

    def script(self, source, *args):
        # With no sandbox, Firefox runs it among the page's own globals.
        return self._ask("ExecuteScript", "execute/sync", script=source, args=args, sandbox=None)

    def count(self, selector):
        return self.script("return document.querySelectorAll(arguments[0]).length", selector)

    def wait_for(self, selector, count=None):
        def is_there():
            return self.count(selector) == count if count else self.count(selector)

        eventually(is_there, lambda: self.script("return document.body.innerText"))

    def click(self, selector):
        self.wait_for(selector)
        x, y = self.script(
            """const target = document.querySelector(arguments[0]);
            target.scrollIntoView({ block: "nearest" });
            const { x, y, width, height } = target.getBoundingClientRect();
            return [x + width / 2, y + height / 2].map(Math.round);""",
            selector,
        )
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        moves = [{"type": "pointerMove", "x": x, "y": y}, *press]
        self._ask(
            "PerformActions", "actions", actions=[{"type": "pointer", "id": "m", "actions": moves}]
        )


@contextmanager
def firefox(computer):
    (profile := computer.home / "firefox").mkdir(parents=True)
    command = ("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile)
    computer.start(*command, env={"HOME": str(profile), "PATH": "/usr/bin:/bin"}, **QUIET)
    with connect(computer, 2828) as link, link.makefile("rb") as answers:

        def read():
            length = b"".join(iter(lambda: answers.read(1) or b":", b":"))
            return json.loads(answers.read(int(length)))

        def ask(name, _, **details):
            message = json.dumps([0, 1, f"WebDriver:{name}", details]).encode()
            link.sendall(b"%d:%s" % (len(message), message))
            _, _, error, result = read()
            assert not error, error
            return result and result.get("value")

        read()
        ask("NewSession", "")
        yield Page(ask)


@contextmanager
def webkit(computer):
    computer.home.mkdir(exist_ok=True)
    screen = computer.start("Xvfb", "-displayfd", 1, **QUIET | {"stdout": subprocess.PIPE})
    env = {"HOME": str(computer.home), "PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8"}
    env |= {
        "DISPLAY": f":{screen.stdout.readline().strip()}",
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    }
    computer.start("WebKitWebDriver", "--port=4444", env=env, **QUIET)

    def call(method, path, **details):
        link = HTTPConnection("127.0.0.1", 4444)
        with connect(computer, 4444) as link.sock:
            link.request(method, path, json.dumps(details))
            answer = link.getresponse()
            value = json.load(answer)["value"]
        assert answer.status == 200, value
        return value

    session = "/session/" + call("POST", "/session", capabilities={})["sessionId"]
    try:
        yield Page(lambda _, path, **details: call("POST", f"{session}/{path}", **details))
    finally:
        call("DELETE", session)
        screen.terminate()  # So that it removes its socket.
        screen.communicate()


def play_a_turn(page):
    """In Arabic. The round's first turn only discards, so go on until one has drawn."""
    has_drawn = False
    while not has_drawn:
        page.wait_for("#draw, #discard")
        if has_drawn := page.count("#draw"):
            page.click("#draw")
        page.wait_for(".held", 15)
        page.wait_for("#discard")
        page.click(".bunch:not(.melded) .held:not(:has([data-card=JK]))")
        page.wait_for(".held[aria-pressed=true]")
        page.click("#discard")
        eventually(lambda: page.count("dialog") or page.count(".held") == 14)
        if page.count("dialog"):
            page.click("dialog .primary")
        page.wait_for(".held", 14)
        eventually(lambda: not page.count("#discard"))
    assert page.script("return [document.documentElement.dir, window.errors]") == ["rtl", []]
