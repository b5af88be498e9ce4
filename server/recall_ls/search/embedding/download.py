"""Downloads a model into the hub's cache, with progress, and gives up soon on a network that does not answer."""

import hashlib
import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from queue import Empty, SimpleQueue

from recall_ls.search.embedding.files import (
    DESCRIPTIONS,
    PLAIN_WEIGHTS,
    REVISIONS,
    TOKENIZER,
    WEIGHTS,
    ModelError,
    first_line,
    hub_cache,
    read_profile,
)
from recall_ls.search.values import Reporter

ANSWER_TIMEOUT = 8.0
"""Seconds that a user waits for the hub's first answer. The hub's client would retry for minutes."""
PROGRESS_TIMEOUT = 300.0
"""The client reports progress every 10 MB, and notices a broken connection by itself."""
_BACKOFF_SECONDS = 600
_SMALL_FILE = 1_000_000
_ANNOUNCEMENT = "Downloading the model {} ({:.0f} MB), once. No memory or query leaves this machine."


class Backoff:
    """Remembers a slow failure in a file, so that not every command waits for the same dead network."""

    def __init__(self, cache: Path, name: str) -> None:
        source = f"{name} {os.environ.get('HF_ENDPOINT', '')}"
        self._path = cache / f"download-failed-{hashlib.sha256(source.encode()).hexdigest()[:12]}.txt"

    def begin(self, reason: str) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.write_text(reason, "utf-8")

    def reason(self) -> str | None:
        """Why no download is tried now, if none is."""
        with suppress(OSError, ValueError):
            left = _BACKOFF_SECONDS - (time.time() - self._path.stat().st_mtime)
            if 0 < left < _BACKOFF_SECONDS + 60:
                return f"{first_line(self._path.read_text('utf-8'))}; next try in {left / 60:.0f} min"
        return None


def download(name: str, backoff: Backoff, reporter: Reporter, *, awaited: bool, again: bool = False) -> Path:
    """The model's folder. `awaited` says that a user waits for it. `again` replaces the files that are there."""
    if (awaited or again) and (reason := backoff.reason()):
        raise ModelError(reason)
    events: SimpleQueue[tuple[int, int] | Path | Exception] = SimpleQueue()

    def work() -> None:
        try:
            events.put(_fetch(name, again, events.put))
        except Exception as error:  # The client raises its HTTP library's errors, which differ by version.
            events.put(error)

    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    os.environ["HF_HUB_DISABLE_SYMLINKS_WARNING"] = "1"  # Most users of Windows can make none, and a copy does as well.
    os.environ["HF_HUB_DISABLE_XET"] = "1"  # That transfer has a second host, logs and telemetry of its own.
    import_module("huggingface_hub.file_download")  # First, so that a slow import does not count as a silent network.
    # A blocked socket or name lookup cannot be interrupted, so it gets a thread that can be abandoned.
    threading.Thread(target=work, name="recall-download", daemon=True).start()
    title, size, started = f"Downloading {name}", 0, time.monotonic()
    timeout = ANSWER_TIMEOUT if awaited else PROGRESS_TIMEOUT
    try:
        while isinstance(event := events.get(timeout=timeout), tuple):
            timeout, (done, total) = PROGRESS_TIMEOUT, event
            if total and not size:
                size = total
                reporter.notice(_ANNOUNCEMENT.format(name, size / 1e6))
            if done < total:
                reporter.progress(title, done, total)
    except Empty:
        event = TimeoutError(f"no answer for {timeout:.0f} s")
    if size:
        reporter.progress(title, size, size)
    if isinstance(event, Path):
        return event
    reason = f"{name} {'cannot be used' if isinstance(event, ModelError) else 'could not be downloaded'}: {_why(event)}"
    if size or time.monotonic() - started > ANSWER_TIMEOUT / 2:
        backoff.begin(reason)
    raise ModelError(reason)


def _fetch(name: str, again: bool, report: Callable[[tuple[int, int]], None]) -> Path:
    """File by file: the threads of `snapshot_download` would keep the process alive while a request hangs."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError
    from huggingface_hub.utils.tqdm import tqdm

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    revision = REVISIONS.get(name)

    def size_of(file: str, token: bool | None) -> int:
        found = get_hf_file_metadata(hf_hub_url(name, file, revision=revision), token=token, timeout=PROGRESS_TIMEOUT)
        if revision and found.commit_hash != revision:
            raise ModelError(f"the hub does not serve its revision {revision[:7]}")
        return found.size or 0

    # A token tells the hub who the user is, so theirs (None) is sent only to a hub that refuses without (False).
    token: bool | None = False
    try:
        sizes = {TOKENIZER: size_of(TOKENIZER, token)}
    except HfHubHTTPError as error:
        if not error.response.is_client_error:
            raise
        token = None
        sizes = {TOKENIZER: size_of(TOKENIZER, token)}
    for file in (*DESCRIPTIONS, *WEIGHTS):
        report((0, 0))
        try:
            sizes[file] = size_of(file, token)
        except HfHubHTTPError as error:
            if error.response.status_code not in (403, 404):  # Mirrors answer either.
                raise
    weights = next((file for file in WEIGHTS if file in sizes), None)
    if weights is None:
        raise ModelError(f"it has no ONNX weights ({PLAIN_WEIGHTS})")

    # The weights come last, so a folder that has them is complete.
    large = [TOKENIZER, weights] if sizes[TOKENIZER] > _SMALL_FILE else [weights]
    total, done = sum(sizes[file] for file in large), 0

    class Bar(tqdm):
        received = 0

        def update(self, n: float | None = 1) -> None:
            self.n += int(n or 0)
            self.received += max(int(n or 0), 0)
            if self.received > 2 * total:  # The client would start over for ever.
                raise ConnectionError("the transfer keeps breaking off")
            report((done + self.n, total))

    fetch = partial(hf_hub_download, name, revision=revision, cache_dir=hub_cache(), force_download=again, token=token)
    small = [Path(fetch(file)).parents[file.count("/")] for file in sizes if file not in (*WEIGHTS, *large)]
    if small:
        read_profile(small[0], name)  # Refuses before the large files.
    for file in large:
        report((done, total))
        folder = Path(fetch(file, tqdm_class=Bar)).parents[file.count("/")]
        done += sizes[file]
    return folder


def _why(error: Exception) -> str:
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"HTTP {status}" + (", no such model or no access to it" if status in (401, 403, 404) else "")
    return first_line(error)
