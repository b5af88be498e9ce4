"""Every kind of finding. This table feeds the editor, the CLI, the settings and the docs."""

from enum import StrEnum
from typing import NamedTuple


class Severity(StrEnum):
    """Gravest first."""

    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"
    HINT = "hint"


class Rule(NamedTuple):
    code: str
    severity: Severity
    explanation: str


_E, _W, _I, _H = Severity

RULES = {
    rule.code: rule
    for rule in [
        Rule("untagged-entry", _W, "An entry has no ID."),
        Rule("malformed-id", _W, "A line's last word starts with `^` and is no ID."),
        Rule("misplaced-id", _W, "An entry's ID is not last on its line."),
        Rule("duplicate-id", _E, "An ID stands in more than one place."),
        Rule("missing-metadata", _I, "An ID has no record in `metadata.json`."),
        Rule("multi-line-entry", _H, "An untagged entry has several lines, so bulk tagging skips it."),
        Rule("other-bullet", _H, "A bullet does not open with a dash and a space, so it is no entry."),
        Rule("unclosed-block", _W, "A fence or comment never closes, and hides the rest of the file."),
        Rule("invalid-metadata", _E, "`metadata.json` cannot be used. Nothing is written until it is mended."),
        Rule("invalid-config", _E, "`config.toml` does not parse, or holds a setting that cannot be used."),
        Rule("unreadable-file", _E, "A file cannot be opened, is neither UTF-8 nor UTF-16, or is over 16 MiB."),
        Rule("unreadable-date", _H, "A date in an entry's record cannot be read, and counts as unknown."),
        Rule("over-budget", _W, "Working memory has more words than its budget."),
        Rule("stale-entry", _H, "A register has entries that are due for review."),
        Rule("duplicate-entry", _I, "Two live entries say the same or nearly the same."),
        Rule("secret", _E, "A file holds a token, a private key or a password."),
        Rule("merge-conflict", _E, "A file holds the markers of a git merge conflict."),
        Rule("changed-on-disk", _W, "Another program changed a file that has unsaved edits. Only in an editor."),
        Rule("invalid-frontmatter", _E, "A topic's header does not parse or close, or a second one follows it."),
        Rule("missing-field", _W, "A topic's header lacks its description, or its topic or name."),
        Rule("cut-value", _W, "YAML takes the end of a header value for a comment."),
        Rule("host-ignores-header", _W, "The host passes over this header, and knows the file by its name only."),
        Rule("index-overflow", _W, "`MEMORY.md` is longer than what Claude Code loads of it."),
        Rule("not-in-index", _W, "No index leads to this Claude Code topic."),
        Rule("broken-link", _W, "A link to a memory file leads nowhere."),
        Rule("long-topic", _I, "A topic's body is long enough for topic recall to shorten it."),
        Rule("beyond-host-limit", _I, "Clacky lists only the 20 topics last modified, and this is not one of them."),
    ]
}
