"""How a simulation fails."""


class BrokenPromise(AssertionError):
    pass


def require(condition, promise):
    if not condition:
        raise BrokenPromise(promise)
