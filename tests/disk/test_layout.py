from recall_ls.core.memory.collection import Tier
from recall_ls.disk.layout import find_root, locate
from tests.support.files import ARCHIVE, METADATA, write


def test_an_archive_in_claude_codes_folder_makes_no_store(root):
    folder = write(root / ".claude", {ARCHIVE: "- old\n"})
    assert (locate(folder / ARCHIVE), find_root(folder / "memory")) == (None, None)
    write(folder, {METADATA: "{}"})
    assert (locate(folder / ARCHIVE), find_root(folder / "memory")) == ((folder, Tier.ARCHIVE), folder)
