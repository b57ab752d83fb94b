"""A stand-in for a VPN between two network namespaces: `tunnel.py SECONDS PID PID`.

It gives each an adapter, wg0, and carries packets between the two after a delay.
"""

import ctypes
import fcntl
import os
import queue
import struct
import sys
import threading
import time
from contextlib import suppress

TUNSETIFF, IFF_TUN_NO_PI = 0x400454CA, 0x1001


def adapter_in(pid):
    assert ctypes.CDLL(None).setns(os.open(f"/proc/{pid}/ns/net", os.O_RDONLY), 0) == 0
    adapter = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(adapter, TUNSETIFF, struct.pack("16sH", b"wg0", IFF_TUN_NO_PI))
    return adapter


def carry(source, target, seconds):
    on_the_way = queue.Queue()

    def deliver():
        for due, packet in iter(on_the_way.get, None):
            time.sleep(max(due - time.monotonic(), 0))
            with suppress(OSError):  # The other end is not up yet.
                os.write(target, packet)

    threading.Thread(target=deliver).start()
    while packet := os.read(source, 65536):
        on_the_way.put((time.monotonic() + seconds, packet))


if __name__ == "__main__":
    ends = [adapter_in(pid) for pid in sys.argv[2:]]
    print("made", flush=True)
    threading.Thread(target=carry, args=(*ends, float(sys.argv[1]))).start()
    carry(*reversed(ends), float(sys.argv[1]))
