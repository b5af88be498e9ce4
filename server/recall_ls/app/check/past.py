"""The earlier versions of a file, which tell what has been deleted from it on purpose."""

from contextlib import suppress
from pathlib import Path

from recall_ls.core.errors import RecallError
from recall_ls.core.plans.settling import PastVersion
from recall_ls.disk.journal.files import OTHERS, OURS, journal_files, key_of
from recall_ls.disk.journal.reading import Damaged, read_steps_in
from recall_ls.disk.journal.seen import read_seen, seen_file


def past_versions(folder: Path, original: Path, copy: Path) -> list[PastVersion]:
    """The oldest first. What cannot be read is passed over, and so is a fix of `copy` and the undoing of that."""
    versions: list[PastVersion] = []
    with suppress(RecallError, OSError):
        key = key_of(folder)
        for file in (one for one in reversed(journal_files()) if one.key == key and one.kind in (*OURS, *OTHERS)):
            with suppress(Damaged):
                steps, is_ours = read_steps_in(file, folder), file.kind in OURS
                if not (is_ours and any(step.path == copy for step in steps)):
                    texts = (step.texts[1] for step in steps if step.path == original)
                    versions += (PastVersion(text, is_ours) for text in texts if text is not None)
        seen = (kept := seen_file(folder)) and read_seen(kept, folder)
        if seen and (last := seen.versions.get(original)) and last.text is not None:
            versions.append(PastVersion(last.text, was_changed_by_us=False))
    return versions
