"""Stand-ins for what Wine 8 lacks. Python runs this first there, and it is never shipped."""

import sys

sys.modules["_wmi"] = None  # `platform` would call it, and Wine aborts.

try:
    from trio._core import _io_windows
except ImportError:
    pass
else:  # Wine has no SIO_BSP_HANDLE_SELECT, so ask for the base handle.
    _underlying = _io_windows._get_underlying_socket
    _io_windows._get_underlying_socket = lambda sock, **_: _underlying(sock)
