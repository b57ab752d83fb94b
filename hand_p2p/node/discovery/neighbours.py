"""The nodes that mDNS has told of. Anyone can make up any number, so only so many are kept."""

from collections.abc import Callable

from hand_p2p.peer.messages.advert import Nearby

NODES_MAX = 64


class Neighbours:
    def __init__(self, own_instance: str) -> None:
        self.answers: Callable[[Nearby], bool] = lambda node: True  # The others are dropped first.
        self._own_instance = own_instance
        self._news: dict[str, bool] = {}  # Instances to look up afresh (True), or to forget.
        self._heard: dict[str, Nearby] = {}

    @property
    def nearby(self) -> tuple[Nearby, ...]:
        return tuple(self._heard.values())

    @property
    def has_news(self) -> bool:
        return bool(self._news)

    def note(self, name: str, is_there: bool) -> None:
        if not name.startswith(self._own_instance) and len(self._news) < NODES_MAX:
            self._news[name] = is_there

    def doubt_all(self) -> None:
        """On another network, any of them may be out of reach."""
        self._news = dict.fromkeys(self._heard, True) | self._news

    def take_news(self) -> list[str]:
        """Forget those that have gone, and return those to look up."""
        news, self._news = self._news, {}
        self._heard = {name: node for name, node in self._heard.items() if news.get(name, True)}
        return [name for name, is_there in news.items() if is_there]

    def hear(self, name: str, node: Nearby | None) -> None:
        """None if what it says is no advert."""
        if node is None:
            self._heard.pop(name, None)
        else:
            self._heard[name] = node
        if len(self._heard) > NODES_MAX:
            del self._heard[min(self._heard, key=lambda old: self.answers(self._heard[old]))]
