"""Builds snapshots of one topic folder, reusing all that has not changed since the last."""

from collections.abc import Mapping
from pathlib import Path

from recall_ls.app.buffers import Buffer
from recall_ls.app.folder_reader import FolderReader
from recall_ls.core.topics.folder import Host, TopicFile, TopicFolder
from recall_ls.disk.exclusion import is_excluded
from recall_ls.disk.hosts import TopicLocation
from recall_ls.disk.listing import Listing, is_markdown
from recall_ls.disk.reader import Content


def holds(location: TopicLocation, path: Path) -> bool:
    """Whether a file at `path` is one of the folder's. Only Claude Code reads subfolders."""
    inside = path.is_relative_to(location.path) if location.host is Host.CLAUDE_CODE else path.parent == location.path
    return inside and is_markdown(path.name)


def topic_file(path: Path, content: Content) -> TopicFile:
    return TopicFile(path, content.text, content.encoding, content.modified, content.problem)


class TopicLoader:
    def __init__(self, location: TopicLocation, buffers: Mapping[Path, Buffer]) -> None:
        self.location = location
        self.reader = FolderReader(buffers)
        self._known: dict[Path, tuple[Content, TopicFile]] = {}
        self._last: TopicFolder | None = None
        self._asked: tuple[tuple[str, ...], Path | None] | None = None
        self._opened: set[Path] = set()

    def load(self, exclude: tuple[str, ...], project: Path | None, *, fresh: bool) -> TopicFolder:
        """Without `fresh`, the disk is taken to be as it was last seen. An unchanged folder gives the same snapshot."""
        if not fresh and self._last and self._asked == (exclude, project) and self._opened == self._counting():
            return self._after_typing(self._last)
        folder, host = self.location
        if fresh or self._last is None:
            listing = Listing()
            listing.add(folder, deep=host is Host.CLAUDE_CODE)
            self.reader.refresh(listing, lambda path: holds(self.location, path))
        self._asked, self._opened = (exclude, project), self._counting()
        bases = (project, folder) if project else (folder,)
        known, excluded = {}, set()
        for path, content in self.reader.contents():
            if is_excluded(path, exclude, bases):
                excluded.add(path)
            elif (old := self._known.get(path)) and (old[0] is content or old[0] == content):
                known[path] = old
            else:
                known[path] = content, topic_file(path, content)
        if self._last is None or known != self._known or excluded != self._last.excluded:
            files = {path: file for path, (_, file) in known.items()}
            self._known, self._last = known, TopicFolder(folder, host, files, frozenset(excluded))
        return self._last

    def _counting(self) -> set[Path]:
        """The open documents, without those whose file is gone."""
        return {path for path in self.reader.opened() if self.reader.content(path)}

    def _after_typing(self, last: TopicFolder) -> TopicFolder:
        """Only open documents can have changed, so the others are not looked at."""
        changed = []
        for path in self._opened:
            if (old := self._known.get(path)) and (content := self.reader.content(path)) and content != old[0]:
                changed.append(topic_file(path, content))
                self._known[path] = content, changed[-1]
        self._last = last.edited(changed) if changed else last
        return self._last
