"""The usual votes, as a script sends them."""

from hand_p2p.rules.intents import Vote


def drop(seats, bot=True):
    return Vote("drop", "" if not seats else "yes" if bot else "close", tuple(seats))


def stop(agree=True):
    return Vote("stop", "yes" if agree else "")


def admit(seat):
    return Vote("admit", "yes", (seat,))


def cover(seat):
    return Vote("cover", "yes", (seat,))


def rejoin():
    return Vote("rejoin")


def again():
    return Vote("again")


def decline(about, seat=None):
    return Vote(about, "no", () if seat is None else (seat,))
