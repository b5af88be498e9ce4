"""Command lines and two servers write to one store at once, while another program appends to it."""

import asyncio
import threading
from itertools import count

from tests.e2e.conftest import start_editor  # noqa: F401
from tests.support.disk import needs_linux_drive
from tests.support.files import ARCHIVE, ID, INBOX, METADATA, WORKING, read, records, tree, write, write_records
from tests.support.program import PROGRAM

EFFECTS = {
    "archive": ("status", "archived"),
    "pin": ("pinned", True),
    "demote": ("tier", "register"),
    "supersede": ("status", "superseded"),
}
PLACES = {"archive": ARCHIVE, "demote": INBOX}


def append_until(done, root, added):
    for number in count():
        line = f"- appended {number}"
        with (root / (WORKING, INBOX, ARCHIVE)[number % 3]).open("a") as file:
            file.write(f"{line}\n")
        added.append(line)
        if done.wait(0.02):
            return


@needs_linux_drive
async def test_nothing_is_lost(root, start_editor):  # noqa: F811
    work = [(f"tr{number:010}", action) for number, action in enumerate([*EFFECTS] * 12)]
    write(root, {WORKING: "".join(f"- entry {id_[2:]} ^{id_}\n" for id_, _ in work), INBOX: "#\n", ARCHIVE: "#\n"})
    write_records(root, *dict(work))

    async def command(*arguments):
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*PROGRAM, *arguments, cwd=root, stdout=pipe, stderr=pipe)
        _, errors = await process.communicate()
        assert process.returncode == 0, errors

    async def command_line(share):
        for id_, action in share:
            await command(action, id_)

    async def server(editor, share):
        for id_, action in share:
            assert (await editor.command("recall.upkeep", {"decisions": [{"id": id_, "action": action}]}))["applied"]
            await editor.command("recall.initIds", {"yes": True})
            await asyncio.sleep(0.05)

    editors = await asyncio.gather(start_editor(), start_editor("neovim"))
    done, added = threading.Event(), []
    appender = threading.Thread(target=append_until, args=(done, root, added))
    appender.start()
    try:
        async with asyncio.TaskGroup() as group:
            for job in (
                *(command_line(work[start:12:3]) for start in range(3)),
                *(command("init-ids", "--yes") for _ in range(2)),
                *(server(editor, share) for editor, share in zip(editors, (work[12:30], work[30:]), strict=True)),
            ):
                group.create_task(job)
    finally:
        done.set()
        appender.join()

    texts, kept = {name: read(root, name) for name in (WORKING, INBOX, ARCHIVE)}, records(root)
    everything = "".join(texts.values())
    assert tree(root).keys() == {*texts, METADATA}
    for id_, action in work:
        field, value = EFFECTS[action]
        assert (kept[id_][field], everything.count(id_)) == (value, 1)
        assert id_ in texts[PLACES.get(action, WORKING)]
    assert sorted(line for line in ID.sub("", everything).split("\n") if "appended" in line) == sorted(added)
    assert sorted(ID.findall(everything)) == sorted(kept)
    assert len(kept) > len(work)
