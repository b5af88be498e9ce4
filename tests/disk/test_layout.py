from recall_ls.disk.discovery import Discovery
from tests.support.files import ARCHIVE, METADATA, write
from tests.support.stores import store_at


def test_an_archive_in_claude_codes_folder_makes_no_store(root):
    folder = write(root / ".claude", {ARCHIVE: "- old\n"})
    assert (Discovery().owner(folder / ARCHIVE).host.id, Discovery().store(folder / "memory")) == ("claude-code", None)
    write(folder, {METADATA: "{}"})
    assert Discovery().owner(folder / ARCHIVE) == Discovery().store(folder / "memory") == store_at(folder)
