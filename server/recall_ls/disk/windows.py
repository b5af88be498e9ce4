"""What Windows offers and Python does not pass on. Import it only there."""

# The assertion comes first, so that type checks for other systems pass over the rest.
# ruff: noqa: E402
import sys

assert sys.platform == "win32"

import ctypes
import msvcrt
import os
from ctypes import wintypes
from pathlib import Path

_GENERIC_READ, _READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _BASIC_INFO = 0x8000_0000, 0x80, 7, 3, 0
_UNIX_EPOCH = 116_444_736_000_000_000
"""In the 100 ns since 1601 that Windows counts in."""

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.restype = wintypes.HANDLE


def open_shared(path: str | Path, access: int = _GENERIC_READ) -> int:
    """A descriptor to read from. Unlike Python's own, it lets other programs rename and delete the file meanwhile."""
    handle = _kernel.CreateFileW(os.fspath(path), wintypes.DWORD(access), _SHARE_ALL, None, _OPEN_EXISTING, 0, None)
    if handle == wintypes.HANDLE(-1).value:
        raise ctypes.WinError(ctypes.get_last_error())
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)


def changed_ns(path: Path) -> int | None:
    """What `st_ctime_ns` is elsewhere. None on a drive that does not record it."""
    descriptor, info = open_shared(path, _READ_ATTRIBUTES), (ctypes.c_int64 * 5)()
    try:
        handle = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor))
        _kernel.GetFileInformationByHandleEx(handle, _BASIC_INFO, info, ctypes.sizeof(info))
    finally:
        os.close(descriptor)
    _created, _accessed, _written, changed, _attributes = info
    return (changed - _UNIX_EPOCH) * 100 if changed > _UNIX_EPOCH else None
