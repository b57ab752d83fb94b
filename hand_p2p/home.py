"""Where a player's games, seat secrets and evidence are kept."""

import os
from pathlib import Path

import platformdirs


def default_home() -> Path:
    chosen = os.environ.get("HAND_P2P_HOME", "").strip()
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("hand-p2p", appauthor=False)


def games_folder(home: Path) -> Path:
    return home / "games"


def game_id(log: Path) -> str:
    """The start of the table's id, which ends a saved game's file name."""
    return log.stem.rpartition("_")[2]


def log_paths(home: Path) -> list[Path]:
    """The last one played comes first."""
    dated = []
    for log in games_folder(home).glob("*.handlog"):
        try:
            dated.append((log.stat().st_mtime_ns, log))
        except OSError:
            continue
    return [log for _, log in sorted(dated, reverse=True)]


def seat_path(home: Path, log: Path) -> Path:
    """Apart from the logs, so that sharing the games folder shares no secret."""
    return home / "seats" / f"{log.stem}.seat"


def can_resume(home: Path, log: Path) -> bool:
    return seat_path(home, log).exists()
