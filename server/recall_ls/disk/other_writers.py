"""Tells whether a program that takes no lock is in the middle of writing a file."""

import os
import signal
import sys
import time
from typing import BinaryIO

QUIET_SECONDS = 0.1


def has_writer(file: BinaryIO) -> bool | None:
    """Whether anyone has the file open for writing, or None if the system does not say.

    Linux grants a read lease only while no one has. The lease is given back at once.
    """
    if sys.platform != "linux":
        return None
    import fcntl

    try:
        # Should someone open the file in this instant, the default signal for that would end our process.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        return True
    except OSError:
        return None
    return False


def outlast_writers(file: BinaryIO, seconds: float) -> bool:
    """Waits until no one is known to be writing the file. False if someone still is."""
    deadline = time.monotonic() + seconds
    while has_writer(file):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.0005)
    return True


def outlast_changes(file: BinaryIO, seconds: float) -> bool:
    """Where writers cannot be seen: waits until the file holds something and is left alone. False if it is not."""
    deadline, last = time.monotonic() + seconds, None
    while True:
        status = os.fstat(file.fileno())
        if status.st_size and last == (status.st_size, status.st_mtime_ns):
            return True
        if time.monotonic() > deadline:
            return False
        last = status.st_size, status.st_mtime_ns
        time.sleep(QUIET_SECONDS)
