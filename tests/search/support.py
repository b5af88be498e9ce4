"""A small invented store, a reporter that listens, and a hub on the loopback address that can be made to fail."""

import hashlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from recall_ls.search.values import Passage


def subject(name, description, *body):
    """A topic's passages."""
    header = Passage(f"{name}: {description}", title=name, purpose="header")
    return header, *(Passage(text, title=name, purpose="body") for text in body)


FACTS = tuple(
    Passage(text, heading, "Notes")
    for heading, texts in {
        "Habits": ["Allergic to shellfish", "Has a beagle called Biscuit", "Prefers tabs over spaces in Go"],
        "Backend": [
            "Postgres 16 in production, SQLite in tests",
            "Redis holds sessions for 24 hours",
            "`retry_count` defaults to 3 in the worker config",
            "ERR_CONN_4012 means the pool is exhausted",
            "ERR_CONN_4021 means the TLS handshake failed",
        ],
        "Process": [
            "We ship on Tuesdays",
            "Secrets are kept in Vault",
            "Priya owns billing and reviews Stripe changes",
        ],
    }.items()
    for text in texts
)

SUBJECTS = [
    subject("Invoices", "How customers are billed, VAT and payment reminders"),
    subject("Load tests", "k6 scripts, traffic profiles and latency targets"),
    subject("Translations", "Locale files, plural rules and the Crowdin workflow"),
    subject("Schema changes", "Writing and reviewing database migrations"),
    subject("House plants", "Watering and repotting the ferns and the monstera"),
    subject("会议室预订", "预订流程、投影仪和视频会议设备"),
    subject("年假规定", "年假天数、请假审批和调休"),
]


class Listener:
    def __init__(self):
        self.notices = []
        self.steps = []

    def progress(self, title, done, total):
        self.steps.append((title, done, total))

    def notice(self, message):
        self.notices.append(message)


def found(engine, passages, query, limit=10):
    """The texts of the hits, best first. Plain strings stand for passages without a heading."""
    group = tuple(Passage(item) if isinstance(item, str) else item for item in passages)
    return [group[match.index].text for match in engine.search([group], query, limit).matches]


def recalled(engine, passages, task):
    return [passages[match.index].text for match in engine.relevant([passages], [], task).entries]


def topics(engine, task, subjects=SUBJECTS):
    return [subjects[match.number][0].title for match in engine.relevant([], subjects, task).topics]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Hub(ThreadingHTTPServer):
    """Serves `files` as any model. `fault` is "", "silent", "error", "missing", "private", "cut" or "only main"."""

    daemon_threads = True

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = files
        self.fault = ""
        self.requests = []
        self.headers = []
        self.speaks = threading.Event()  # Ends its silence.
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.speaks.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up on a failing hub."""


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        data = self._answer()
        self.wfile.write(data[: len(data) // 2] if self.server.fault == "cut" and len(data) > 2e6 else data)

    def _answer(self):
        hub = self.server
        hub.requests.append(self.path)
        hub.headers.append(self.headers)
        if hub.fault == "silent":
            hub.speaks.wait()
        revision, _, name = self.path.partition("/resolve/")[2].partition("/")
        data = hub.files.get(name)
        status = {"error": 500, "missing": 401}.get(hub.fault, 404 if data is None else 200)
        if hub.fault == "private" and "Authorization" not in self.headers:
            status = 401
        data = data if status == 200 else b""
        self.send_response(status)
        if status == 404:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", "c" * 40 if revision == "main" or hub.fault == "only main" else revision)
        self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return data

    def log_message(self, format, *args):
        """Silent."""
