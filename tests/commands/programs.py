"""`hand-p2p` as a process of its own."""

import json
import os
import queue
import subprocess
import sys
import threading

from tests.seeding import seeded_command

PATIENCE_SECONDS = int(os.environ.get("HAND_P2P_PATIENCE", 180))
OURS = (sys.executable, "-m", "hand_cli")
LOOPBACK = ("--no-mdns", "--interface", "127.0.0.1")


def _details(home, args, command):
    return {
        "args": [*(command or seeded_command()), *map(str, args)],
        "env": os.environ | {"HAND_P2P_HOME": str(home), "LC_ALL": "C.UTF-8"},
        "encoding": "utf-8",
    }


def finished(home, *args, typed="", command=None):
    details = _details(home, args, command)
    return subprocess.run(**details, input=typed, capture_output=True, timeout=PATIENCE_SECONDS)


class Program:
    """Lines are read in order, so each wait goes on from where the last one ended."""

    def __init__(self, home, *args, closed_pipe=False, command=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(**_details(home, args, command), **pipes)
        self.lines = []
        self._unread = queue.Queue()
        if closed_pipe:
            self.process.stdout.close()
        else:
            threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        print(*self.lines[-60:], sep="\n")  # pytest shows it on a failure.
        self.process.kill()
        self.process.wait()

    def _read(self):
        for line in self.process.stdout:
            self._unread.put(line.rstrip("\n"))
        self._unread.put(None)

    def line(self):
        line = self._unread.get(timeout=PATIENCE_SECONDS)
        assert line is not None, f"It ended: {self.process.stderr.read()}"
        self.lines.append(line)
        return line

    def says(self, *texts):
        while True:
            line = self.line()
            if any(text in line for text in texts):
                return line

    def event(self, *kinds):
        while (event := json.loads(self.line()))["event"] not in kinds:
            pass
        return event

    def asked(self):
        """The next view that asks for a move, or else the end of the game."""
        while (event := self.event("view", "over")).get("ask", True) is None:
            pass
        return event

    def type(self, *lines):
        for line in lines:
            text = line if isinstance(line, str) else json.dumps(line)
            print(text, file=self.process.stdin, flush=True)

    def ended(self):
        """Its status, and its standard error."""
        status = self.process.wait(PATIENCE_SECONDS)
        return status, self.process.stderr.read()
