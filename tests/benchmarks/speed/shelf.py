"""The home screen and the league, with many saved games."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import msgspec

from hand_cli.saved.shelf import Shelf
from tests.benchmarks.speed import processes
from tests.benchmarks.speed.floor import best
from tests.benchmarks.speed.logs import solo_game
from tests.ui.web.test_guards import Socket


def fill(home, count):
    """One real game is read and checked. The other files are given its summary in the cache."""
    (folder := Path(home, "games")).mkdir()
    (first := folder / "2026-01-01_2000_00000000.handlog").write_bytes(solo_game(5)[0])
    shelf = Shelf(Path(home))
    shelf.check(shelf.games()[0])
    logs = [first.with_stem(f"2026-01-01_2000_{number:08x}") for number in range(1, count)]
    for log in logs:
        log.touch()
    cache = Path(home, "summaries.cache")
    ((key, (summary, *rest)),) = msgspec.json.decode(cache.read_bytes()).items()
    known = {}
    for log in (first, *logs):
        stat = log.stat()
        facts = (key.split()[0], ascii(log.name), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
        known[" ".join(map(str, facts))] = [summary | {"table": log.stem}, *rest]
    cache.write_bytes(msgspec.json.encode(known))
    assert all(game.is_checked for game in Shelf(Path(home)).games())


def shelf():
    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        fill(few, 100)
        fill(many, 1000)
        for name, wanted in (("home screen", "games"), ("league", "league")):
            measures = (lambda at=at, key=wanted: _seconds_until(at, key) for at in (few, many))
            hundred, thousand = best(*measures)
            note = f"{thousand * 1000:.0f} ms from launch"
            yield f"The {name} with 1,000 games over 100", thousand / hundred, "<=", 2, note


def no_cache():
    log = solo_game(5)[0]

    def seconds(home):
        Path(home, "summaries.cache").unlink(missing_ok=True)
        return _seconds_until(home, "games")

    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        for home, count in ((few, 10), (many, 1000)):
            (folder := Path(home, "games")).mkdir()
            for number in range(count):
                (folder / f"2026-01-01_2000_{number:08x}.handlog").write_bytes(log)
        ten, thousand = best(lambda: seconds(few), lambda: seconds(many))
    yield "The first list with no cache, 1,000 games over 10", thousand / ten, "<=", 2, ""


def _seconds_until(home, wanted):
    command = [processes.PROGRAM, "--ui", "browser", "--no-open", "--no-mdns"]
    environment, start = os.environ | {"HAND_P2P_HOME": home}, time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        url = next(word for line in process.stdout for word in line.split() if "#" in word)
        page = Socket(url)
        page.next("picture", lambda picture: picture["home"]["games"])
        if wanted == "league":
            page.send({"do": "league"})
            page.next("picture", lambda picture: picture.get("league"))
        seconds = time.perf_counter() - start
        process.kill()
    return seconds
