"""What a file keeps when it is replaced, and when that is refused."""

import os
import pickle
import signal
import stat
import struct
import sys

import pytest

from recall_ls.core.errors import RecallError
from recall_ls.disk.drafts import sweep
from recall_ls.disk.reader import MARKDOWN_LIMIT, read
from recall_ls.disk.writer import Conflict, check_writable, write
from tests.support import files
from tests.support.disk import watched
from tests.support.stores import store_at

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="modes, owners and attributes as Linux has them"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can act as others")

OLD, NEW = "- one\n", "- one ^id\n"
USER, OTHER, TEAM = 54321, 54322, 54323
ACCESS_LIST = "system.posix_acl_access"


@pytest.fixture
def file(root):
    (root / "notes.md").write_text(OLD)
    return root / "notes.md"


def in_child(prepare, job):
    """What `job` returns, or the message of its `RecallError`, or the signal that ended it."""
    receiving, sending = os.pipe()
    if not (child := os.fork()):
        try:
            prepare()
            os.write(sending, pickle.dumps(job()))
        except BaseException as error:
            os.write(sending, pickle.dumps(str(error) if isinstance(error, RecallError) else error))
        finally:
            os._exit(0)
    os.close(sending)
    with os.fdopen(receiving, "rb") as pipe:
        answer = pipe.read()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return pickle.loads(answer) if answer else -code


def as_user(root, job):
    """Runs `job(file)` without root's powers. Since the folders above `root` are private, it becomes `/`."""
    import ctypes  # noqa: F401 (the writer imports it late, when the library is out of reach)

    def prepare():
        os.chroot(root)
        os.chdir("/")
        os.setgroups([TEAM])
        os.setgid(USER)
        os.setuid(USER)

    return in_child(prepare, lambda: job(root.joinpath("/notes.md")))


def replace(path):
    check_writable(path)
    write(path, OLD, NEW)


def access_list(user):
    """Lets one more user read."""
    entries = (1, 6, -1), (2, 4, user), (4, 0, -1), (16, 4, -1), (32, 0, -1)
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError:
        pytest.skip(f"this file system has no {name}")


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755, 0o2644])
def test_the_mode_stays_and_the_draft_is_never_more_open(file, mode):
    file.chmod(mode)
    seen = []
    with watched(file.parent, lambda _: seen.extend(path.stat().st_mode for path in file.parent.glob(".recall-*"))):
        replace(file)
    assert (stat.S_IMODE(file.stat().st_mode), file.read_text()) == (mode, NEW)
    assert {stat.S_IMODE(one) for one in seen} == {0o600, mode}


def test_extended_attributes_and_access_lists_stay(file):
    attributes = {"user.tag": b"red", ACCESS_LIST: access_list(OTHER)}
    for name, value in attributes.items():
        set_attribute(file, name, value)
    replace(file)
    assert {name: os.getxattr(file, name) for name in attributes} == attributes


def test_a_file_does_not_gain_its_folders_access_list(file):
    set_attribute(file.parent, "system.posix_acl_default", access_list(OTHER))
    replace(file)
    assert ACCESS_LIST not in os.listxattr(file)


def test_links_stay_or_are_refused(file, root):
    (root / "link.md").symlink_to(file.name)
    replace(root / "link.md")
    assert ((root / "link.md").is_symlink(), file.read_text()) == (True, NEW)
    (root / "hard.md").hardlink_to(file)
    with pytest.raises(RecallError, match="2 hard links"):
        check_writable(root / "link.md")
    (root / "dangling.md").symlink_to("nowhere.md")
    with pytest.raises(RecallError, match="leads nowhere"):
        check_writable(root / "dangling.md")


@pytest.mark.parametrize("before", [None, "- two\n", "- one\n- two\n", "- one"])
def test_a_file_that_is_not_as_planned_is_left_alone(file, before):
    with pytest.raises(Conflict):
        write(file, before, NEW)
    assert files.tree(file.parent) == {file.name: OLD.encode()}


def test_a_deleted_file_is_not_brought_back(root):
    with pytest.raises(Conflict):
        write(root / "gone.md", OLD, NEW)
    assert files.tree(root) == {}


def test_half_a_character_is_refused(file):
    with pytest.raises(RecallError, match="not valid Unicode"):
        write(file, OLD, "- \ud83d\n")
    assert files.tree(file.parent) == {file.name: OLD.encode()}


@pytest.mark.parametrize("fatal", [False, True])
def test_a_write_that_the_system_itself_cuts_short(root, fatal):
    import resource

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fatal else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    before, file = files.tree(files.write(root, {files.WORKING: OLD})), root / files.WORKING
    result = in_child(limit, lambda: write(file, OLD, NEW * 10_000))
    assert result == (signal.SIGXFSZ if fatal else f"{file} cannot be written: file too large.")
    assert len(files.tree(root)) == 1 + fatal
    sweep(store_at(root))
    assert files.tree(root) == before


def test_only_our_own_drafts_are_swept(root):
    others = {files.WORKING: b"", ".recall-notes-of-my-own.tmp": b"", ".recall-my-sixteen-chars.tmp": b""}
    folders = ".", "memory/.recall", "memory/archive", "memory/registers"
    sweep(store_at(files.write(root, others | {f"{folder}/.recall-0123456789abcdef.tmp": b"" for folder in folders})))
    assert files.tree(root) == others


@as_root
def test_root_leaves_a_file_with_its_owner(file):
    os.chown(file, USER, TEAM)
    replace(file)
    assert (file.stat().st_uid, file.stat().st_gid, file.read_text()) == (USER, TEAM, NEW)


@as_root
@pytest.mark.parametrize(
    ("owner", "group", "mode", "folder_mode", "result"),
    [
        (USER, TEAM, 0o640, 0o755, (USER, TEAM)),
        (OTHER, TEAM, 0o664, 0o755, (USER, TEAM)),
        (USER, OTHER, 0o644, 0o755, (USER, USER)),
        (USER, OTHER, 0o640, 0o755, "belongs to another user or group"),
        (OTHER, OTHER, 0o606, 0o755, "belongs to another user or group"),
        (OTHER, TEAM, 0o644, 0o755, "is read-only"),
        (USER, USER, 0o444, 0o755, "is read-only"),
        (USER, USER, 0o644, 0o555, "the folder / is read-only"),
        (USER, USER, 0o200, 0o755, "permission denied"),
    ],
)
def test_permissions_of_an_ordinary_user(file, root, owner, group, mode, folder_mode, result):
    os.chown(file, owner, group)
    file.chmod(mode)
    os.chown(root, USER, USER)
    root.chmod(folder_mode)
    refusal = as_user(root, replace)
    if isinstance(result, str):
        assert result in refusal
    else:
        assert (refusal, (file.stat().st_uid, file.stat().st_gid)) == (None, result)
    assert files.tree(root) == {file.name: (OLD if refusal else NEW).encode()}
    assert stat.S_IMODE(file.stat().st_mode) == mode


@as_root
def test_someone_elses_file_in_a_sticky_folder(file, root):
    os.chown(file, OTHER, TEAM)
    file.chmod(0o664)
    root.chmod(0o1777)
    assert as_user(root, replace) == "/notes.md cannot be written: operation not permitted."
    assert files.tree(root) == {file.name: OLD.encode()}


@as_root
def test_a_file_that_the_user_may_not_read(file, root):
    file.chmod(0o600)
    root.chmod(0o755)
    assert as_user(root, lambda path: read(path, MARKDOWN_LIMIT).problem) == "cannot be read: permission denied"
