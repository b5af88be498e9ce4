"""Shows the download of the model and the indexing on standard error."""

import sys
from typing import TYPE_CHECKING

from recall_ls.cli.terminal import warn
from recall_ls.core.text.wording import one_line

if TYPE_CHECKING:
    from rich.progress import Progress


class TerminalReporter:
    """A bar in a terminal. Elsewhere, a line at the start and at each quarter."""

    def __init__(self) -> None:
        self._bars: dict[str, Progress] = {}
        self._quarters: dict[str, int] = {}

    def notice(self, message: str) -> None:
        warn(message, "note")

    def progress(self, title: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            self._draw(title, done, total)
        elif done >= total:
            self._quarters.pop(title, None)
        elif (quarter := 4 * done // total) != self._quarters.get(title):
            self._quarters[title] = quarter
            self.notice(f"{title}: {100 * done // total}%")

    def close(self) -> None:
        while self._bars:
            self._bars.popitem()[1].stop()

    def _draw(self, title: str, done: int, total: int) -> None:
        if title not in self._bars and done < total:
            self._bars[title] = _start_bar(title)
        if bar := self._bars.get(title):
            bar.update(bar.task_ids[0], completed=done, total=total)
            if done >= total:
                self._bars.pop(title).stop()


def _start_bar(title: str) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
    bar.add_task(one_line(title))
    bar.start()
    return bar
