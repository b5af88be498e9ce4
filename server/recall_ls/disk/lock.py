"""One writer at a time for a store or topic folder, among our own processes."""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.disk.paths import real
from recall_ls.disk.reader import cause_of
from recall_ls.disk.user_folders import cache_folder

WAIT_SECONDS = 60


@contextmanager
def locked(folder: Path, wait: float = WAIT_SECONDS, on_wait: Callable[[], None] | None = None) -> Iterator[None]:
    """The system releases the lock when its process ends, so a kill leaves none behind. `on_wait` may raise."""
    deadline = time.monotonic() + wait
    with ExitStack() as stack:
        try:
            while not _try_lock(folder, stack):
                if time.monotonic() > deadline:
                    raise RecallError(f"Another recall process is still writing to {folder}. Try again.")
                if on_wait:
                    on_wait()
                time.sleep(0.01)
        except OSError as error:
            raise RecallError(f"{folder} cannot be locked for writing: {cause_of(error)}.") from error
        yield


def _try_lock(folder: Path, stack: ExitStack) -> bool:
    try:
        if not _lock_folder(folder, stack):
            _lock_file(folder, stack)
    except (BlockingIOError, TimeoutError):
        stack.close()
        return False
    return True


def _lock_folder(folder: Path, stack: ExitStack) -> bool:
    """Locks the folder itself, which needs no file and holds between users. Windows and NFS cannot."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError:
        return False
    stack.callback(os.close, descriptor)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except OSError:
        return False
    return True


def _lock_file(folder: Path, stack: ExitStack) -> None:
    from filelock import FileLock

    name = hashlib.sha256(os.fsencode(os.path.normcase(real(folder)))).hexdigest()[:32]
    stack.enter_context(FileLock(cache_folder() / "locks" / f"{name}.lock", timeout=0))
