"""A prelude that gives the server the command `test.idle`, so that a test can tell "never" from "not yet".

It is answered once no timer is set, no thread is at work, and the watcher has passed on all that happened before. The
answer is how many folders the server has listed so far.
"""

import asyncio
import sys
import threading
from contextlib import suppress
from itertools import count
from pathlib import Path

import watchfiles

from recall_ls.lsp import follower, server

MARK = ".idle-"
NEVER = 3600

listings, jobs, marks, watches = [], set(), count(), {}


def watch(*folders, plain=watchfiles.watch, **options):
    """Keeps the marks from the server, and notes them once it has dealt with what came before them."""
    seen = set()
    for batch in plain(*folders, **options):
        ours = {(change, path) for change, path in batch if Path(path).name.startswith(MARK)}
        yield batch - ours
        seen.update(Path(path) for _, path in ours)
        watches[threading.current_thread()] = folders, seen


def run_in_executor(loop, *arguments, plain=asyncio.BaseEventLoop.run_in_executor):
    jobs.add(job := plain(loop, *arguments))
    job.add_done_callback(jobs.remove)
    return job


def is_busy():
    loop = asyncio.get_running_loop()
    timers = [timer for timer in loop._scheduled if not timer.cancelled() and timer.when() < loop.time() + NEVER / 2]
    return bool(jobs or timers or loop._ready)


def watching():
    return {thread for thread in threading.enumerate() if thread.name == "watch"}


async def catch_up(thread, tops):
    """The system reports the changes in a folder in order, so a file that is made now comes after all of them."""
    while thread.is_alive() and thread not in watches:
        await asyncio.sleep(0.01)
    folders, seen = watches.get(thread, ((), set()))
    made = set()
    for folder in (folder for folder in map(Path, folders) if any(map(folder.is_relative_to, tops))):
        with suppress(FileNotFoundError):
            (mark := folder / f"{MARK}{next(marks)}").touch()
            mark.unlink()
            made.add(mark)
    while thread.is_alive() and not made <= seen:
        await asyncio.sleep(0.01)


async def idle(*tops):
    """`tops` are the test's own folders. The server also watches some above them, in which nothing may be written."""
    while True:
        while is_busy():
            await asyncio.sleep(0.01)
        before = len(listings), watching()
        for thread in before[1]:
            await catch_up(thread, tops)
        if not is_busy() and before == (len(listings), watching()):
            return len(listings)


def create_session(language_server, workspace, plain=server.Session):
    language_server.command("test.idle")(idle)
    return plain(language_server, workspace)


follower.RECHECK_SECONDS = NEVER, NEVER
watchfiles.watch, asyncio.BaseEventLoop.run_in_executor, server.Session = watch, run_in_executor, create_session
sys.addaudithook(lambda event, _: event == "os.scandir" and listings.append(None))
