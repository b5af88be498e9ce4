"""Downloads a model into the hub's cache, with progress, and gives up soon on a network that does not answer."""

from __future__ import annotations

import hashlib
import logging
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from recall_ls.search.model_files import (
    DESCRIPTIONS,
    TOKENIZER,
    WEIGHTS,
    ModelError,
    ModelFiles,
    first_line,
    hub_cache,
    in_folder,
    pooling_of,
)
from recall_ls.search.values import Reporter

PATIENCE_SECONDS = 8.0
"""How long someone is kept waiting for a hub that has not answered at all. Its client would retry for minutes."""
_ONCE_ANSWERED = 2.5
"""A hub that has answered is there, and a mirror may first have to fetch a file itself."""
_UNATTENDED = 6
"""In the background, waiting costs no one anything."""
PAUSE_SECONDS = 600
"""How long a download that failed slowly is not tried again by a command that would wait for it."""


class Pause:
    """Remembers a costly failure in a file, so that not every command waits for the same dead network."""

    def __init__(self, cache: Path, name: str) -> None:
        source = f"{name} {os.environ.get('HF_ENDPOINT', '')}"
        self._path = cache / f"download-failed-{hashlib.sha256(source.encode()).hexdigest()[:12]}.txt"

    def begin(self, reason: str) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.touch(0o600)
            self._path.write_text(reason, "utf-8")

    def reason(self) -> str | None:
        """Why no download is tried now, if none is."""
        with suppress(OSError, ValueError):
            left = PAUSE_SECONDS - (time.time() - self._path.stat().st_mtime)
            if 0 < left < PAUSE_SECONDS + 60:
                return f"{first_line(ModelError(self._path.read_text('utf-8')))}; next try in {left / 60:.0f} min"
            self._path.unlink()
        return None


def download(
    name: str, pause: Pause, reporter: Reporter, stop: threading.Event, *, awaited: bool, again: bool = False
) -> ModelFiles:
    """`awaited` says that a user waits for the answer. `again` replaces the files that are already there."""
    if (awaited or again) and (reason := pause.reason()):
        raise ModelError(reason)
    transfer = _Transfer(name, again)
    title = f"Downloading {name}"
    shown = (0, 0)
    transfer.start()
    try:
        while not transfer.finished.wait(0.05):
            if stop.is_set():
                raise ModelError("the download was stopped")
            if transfer.done < transfer.total and shown != (transfer.done, transfer.total):
                if not shown[1]:
                    reporter.notice(_announcement(name, transfer.total))
                shown = (transfer.done, transfer.total)
                reporter.progress(title, *shown)
            patience = PATIENCE_SECONDS * (_UNATTENDED if not awaited else _ONCE_ANSWERED if transfer.answered else 1)
            if transfer.silent_for() > patience:
                transfer.error = ModelError(f"{name} could not be downloaded: no answer for {patience:.0f} s")
                break
    finally:
        transfer.abandoned = True
        if transfer.files and not shown[1]:
            reporter.notice(_announcement(name, transfer.total))
        if shown[1]:
            reporter.progress(title, shown[1], shown[1])
    if transfer.files:
        return transfer.files
    error = transfer.error or ModelError(f"{name} could not be downloaded")
    if transfer.done or transfer.silent_for() > PATIENCE_SECONDS / 4:
        pause.begin(str(error))
    raise error


def _announcement(name: str, size: int) -> str:
    return f"Downloading the model {name} ({size / 1e6:.0f} MB), once. No memory or query leaves this machine."


class _Transfer(threading.Thread):
    """Runs apart, since a blocked socket or name lookup cannot be interrupted, only left behind."""

    def __init__(self, name: str, again: bool) -> None:
        super().__init__(name="recall-download", daemon=True)
        self.finished = threading.Event()
        self.abandoned = self.answered = False
        self.done = self.total = 0
        self.files: ModelFiles | None = None
        self.error: ModelError | None = None
        self._model, self._again = name, again
        self._heard: float | None = None
        self._token: bool | None = False
        """As the client takes it: False for none, and None for the user's, if there is one."""

    def silent_for(self) -> float:
        return 0 if self._heard is None else time.monotonic() - self._heard

    def run(self) -> None:
        try:
            self.files = self._fetch_model()
        except ModelError as error:
            self.error = ModelError(f"{self._model} cannot be used: {error}")
        except Exception as error:  # The client raises its HTTP library's errors, which differ by version.
            self.error = ModelError(f"{self._model} could not be downloaded: {_explain(error)}")
        finally:
            self.finished.set()

    def _fetch_model(self) -> ModelFiles:
        _set_up_client()
        self._heard = time.monotonic()
        if not self._has_tokenizer():
            raise ModelError(f"it has no {TOKENIZER}")
        found = next(((name, size) for name in WEIGHTS if (size := self._size(name)) is not None), None)
        if found is None:
            raise ModelError(f"it has no ONNX weights ({WEIGHTS[1]})")
        for name in DESCRIPTIONS:
            if self._size(name) is not None:
                self._fetch(name)
        folder = self._fetch(TOKENIZER).parent
        pooling_of(folder)  # Refuses before the large file. That comes last, so a folder that has it is complete.
        weights, self.total = found
        self._fetch(weights)
        return in_folder(folder)

    def _has_tokenizer(self) -> bool:
        """A token tells the hub who the user is, so it is sent only to a hub that refuses without."""
        from huggingface_hub.errors import HfHubHTTPError

        try:
            return self._size(TOKENIZER) is not None
        except HfHubHTTPError as error:
            if not error.response.is_client_error:
                raise
        self._token = None
        return self._size(TOKENIZER) is not None

    def _size(self, file: str) -> int | None:
        """None if there is no such file. Unlike a download, this fails at once when there is no network."""
        from huggingface_hub import get_hf_file_metadata, hf_hub_url
        from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError

        url, timeout = hf_hub_url(self._model, file), 2 * _UNATTENDED * PATIENCE_SECONDS
        try:
            size = get_hf_file_metadata(url, token=self._token, timeout=timeout).size or 0
        except EntryNotFoundError:
            size = None
        except HfHubHTTPError as error:
            if file == TOKENIZER or error.response.status_code not in (403, 404):  # As mirrors say "no such file".
                raise
            size = None
        self._alive()
        return size

    def _fetch(self, file: str) -> Path:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.utils.tqdm import tqdm

        transfer = self

        class Bar(tqdm):
            def __init__(self, *args: Any, **options: Any) -> None:
                super().__init__(*args, **(options | {"disable": True}))  # type: ignore[no-untyped-call]
                self.received = self.furthest = options.get("initial", 0)

            def update(self, n: float | None = 1) -> None:
                self.received += int(n or 0)
                if self.received > self.furthest:  # Starting over and over is no progress.
                    self.furthest = self.received
                    transfer.done = self.received if transfer.total else 0
                    transfer._alive()

        path = hf_hub_download(
            self._model, file, cache_dir=hub_cache(), force_download=self._again, token=self._token, tqdm_class=Bar
        )
        self._alive()
        return Path(path)

    def _alive(self) -> None:
        if self.abandoned:
            raise ModelError("the download was stopped")
        self._heard, self.answered = time.monotonic(), True


def _set_up_client() -> None:
    """Makes the client report progress often enough to tell a slow line from a dead one, and keeps it quiet."""
    from huggingface_hub import constants, file_download  # noqa: F401 (a slow import is not a silent network)

    constants.DOWNLOAD_CHUNK_SIZE = 64 << 10
    constants.HF_HUB_DISABLE_XET = True  # That transfer also keeps logs, and has telemetry of its own.
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)


def _explain(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (401, 403, 404):
        return f"there is no such model, or no access to it (HTTP {status})"
    if status:
        return f"the hub answered HTTP {status}"
    if type(error).__name__ == "OfflineModeIsEnabled":
        return "HF_HUB_OFFLINE is set"
    return first_line(error)
