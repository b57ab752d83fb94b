"""The bytes of a `.handlog` file, and of the evidence file that has the same layout.

A length has a checksum of its own. Otherwise a damaged length could point past the end of the
file, and damage would pass for a write that was cut short.
"""

import struct
import zlib

from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import FRAME_BYTES_MAX

LOG_MAGIC = b"\x89HANDLOG\r\n\x1a\n"
EVIDENCE_MAGIC = b"\x89HANDEVD\r\n\x1a\n"
FORMAT_VERSION = 1
FILE_BYTES_MAX = 256 * 1024 * 1024

_WORD = struct.Struct(">I")
_PREFIX_BYTES = 2 * _WORD.size


def header(magic: bytes) -> bytes:
    return magic + _WORD.pack(FORMAT_VERSION)


def block(data: bytes) -> bytes:
    length = _WORD.pack(len(data))
    return length + _checksum(length) + data + _checksum(data)


def read_blocks(file: bytes, magic: bytes) -> tuple[list[bytes], int]:
    """The whole blocks, and where they end. Anything after that is a tail that was cut short."""
    if not magic.startswith(file[: len(magic)]):
        raise Invalid("not_a_game")
    end = len(header(magic))
    if len(file) < end:
        return [], 0
    (version,) = _WORD.unpack_from(file, len(magic))
    if version != FORMAT_VERSION:
        raise Invalid("other_file_version", theirs=version, ours=FORMAT_VERSION)
    blocks: list[bytes] = []
    while len(file) - end >= _PREFIX_BYTES:
        start = end + _PREFIX_BYTES
        (length,) = _WORD.unpack_from(file, end)
        if file[end:start] != _WORD.pack(length) + _checksum(_WORD.pack(length)):
            if file.count(0, end) == len(file) - end:
                break  # After a power cut, a file can have grown without its new bytes.
            raise Invalid("damaged_file", step=len(blocks), offset=end)
        if length > FRAME_BYTES_MAX:
            raise Invalid("damaged_file", step=len(blocks), offset=end)
        data, stop = file[start : start + length], start + length + _WORD.size
        if stop > len(file):
            break
        if file[start + length : stop] != _checksum(data):
            raise Invalid("damaged_file", step=len(blocks), offset=end)
        blocks.append(data)
        end = stop
    return blocks, end


def _checksum(data: bytes) -> bytes:
    return _WORD.pack(zlib.crc32(data))


def salvage_blocks(data: bytes, magic: bytes) -> tuple[list[bytes], int, bool]:
    """As `read_blocks`, but only as far as any damage, and with whether there was some."""
    try:
        return *read_blocks(data, magic), False
    except Invalid as invalid:
        if invalid.code == "not_a_game":
            return [], 0, True
        if invalid.code != "damaged_file":
            raise
        return *read_blocks(data[: invalid.facts["offset"]], magic), True
