"""The hidden copy beside a file that takes its place once it is whole and on disk."""

import errno
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.core.hosts.host import Location
from recall_ls.disk.discovery import Discovery
from recall_ls.disk.lock import locked
from recall_ls.disk.paths import real

_NAME = re.compile(r"\.recall-[0-9a-f]{16}\.tmp")
_NOT_OFFERED = (errno.EACCES, errno.EPERM, errno.EINVAL, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EBADF, errno.ENOSYS)
_ACL = "system.posix_acl_access"


def draft_name(target: Path) -> Path:
    return target.with_name(f".recall-{secrets.token_hex(8)}.tmp")


@contextmanager
def drafted(target: Path, data: bytes, like: os.stat_result | None, mode: int = 0o666) -> Iterator[Path]:
    """`like` is the status of the file to be replaced. Whatever has the draft's name at the end is removed."""
    draft = draft_name(target)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if like else mode)) as file:
            file.write(data)
            file.flush()
            if like:
                _copy_owner(target, like, draft)
                _copy_extended_attributes(target, draft)
                if draft.stat().st_mode != like.st_mode:  # Drives with one mode for all files refuse to set any.
                    draft.chmod(stat.S_IMODE(like.st_mode))
            _flush(file.fileno())
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def sync(path: Path) -> None:
    """Makes a file, or the names in a folder, outlast a power cut, where the system offers that."""
    with _where_offered():
        descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)  # Windows asks for that.
        try:
            _flush(descriptor)
        finally:
            os.close(descriptor)


def remove_drafts(folders: Iterable[Path]) -> None:
    """Removes the drafts that a killed process left. The caller holds the lock."""
    for draft in _drafts_in(folders):
        with suppress(OSError):
            draft.unlink()


def sweep(location: Location) -> None:
    """Removes such drafts from all of a collection, unless another process is writing there."""
    files = [*Discovery().listing(location).files, *filter(None, [location.records, location.topic_records])]
    folders = {*(location.path / name for name in location.host.folders), *(real(file).parent for file in files)}
    if any(_drafts_in(folders)):
        with suppress(RecallError), locked(location.path, wait=0):
            remove_drafts(folders)


def _drafts_in(folders: Iterable[Path]) -> Iterator[Path]:
    for folder in folders:
        with suppress(OSError):
            yield from (path for path in folder.iterdir() if _NAME.fullmatch(path.name))


def _flush(descriptor: int) -> None:
    if sys.platform == "darwin":  # There `fsync` stops at the drive's own cache.
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _copy_owner(target: Path, like: os.stat_result, draft: Path) -> None:
    """Only root can give a file away. Another owner or group will do where the mode makes no difference of it."""
    if sys.platform == "win32":
        return
    for owner, group in (-1, like.st_gid), (like.st_uid, -1):
        with _where_offered():
            os.chown(draft, owner, group)
    status = draft.stat()
    of_owner, of_group, of_others = (like.st_mode >> shift & 0o6 for shift in (6, 3, 0))
    if (status.st_uid != like.st_uid and of_owner != of_group) or (
        status.st_gid != like.st_gid and of_group != of_others
    ):
        raise RecallError(
            f"Cannot write {target}: it belongs to another user or group, and saving would change its owner."
        )


def _copy_extended_attributes(target: Path, draft: Path) -> None:
    if sys.platform != "linux":
        return
    with _where_offered():
        names = os.listxattr(target)
        for name in names:
            with _where_offered():
                os.setxattr(draft, name, os.getxattr(target, name))
        if _ACL not in names and _ACL in os.listxattr(draft):  # It came from the folder.
            os.removexattr(draft, _ACL)


@contextmanager
def _where_offered() -> Iterator[None]:
    """Lets pass what this user or file system cannot do, but not a full or failing disk."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NOT_OFFERED:
            raise
