"""Passwords in URLs."""

import re
from collections.abc import Iterator

_NEVER = r"\s/`\"‹›\u3000-\u303f\uff00-\uff20"
_PORT = r"(?:\d{1,5}|\$?\{?\w{0,20}(?:PORT|port)\}?)(?:[/?,;|)\]>]|</|<br|[^\x00-\x7f])"
# A password may hold an unescaped `@` or a few slashes. Neither form passes `//`, where the next search starts.
_URL = (
    rf"://(?P<user>[^{_NEVER}:?#\[\]]*):(?!{_PORT}|\\)"
    rf"(?P<password>[^{_NEVER}]+|[^{_NEVER}@]+(?:/[^{_NEVER}@]+){{1,4}})@(?!sha256:)(?=[\w\[$<{{%/‹])"
)
_BLANK_PASSWORD = (
    r"(?i:(?:.{0,80}\}:)?\$\{.*\}|\$\(.*\)|#?\{.*\}|\[.*\]|%[a-z_]+%|%(?:\(\w+\))?s|[*•.…_#-]+|x{3,}|redacted"
    r"|token|x-oauth-basic|your[-_]?(?:[a-z]+[-_])?(?:password|pass|token)(?:[-_]here)?)"
    r"|\$[A-Z][A-Z_]*\d?|\$[a-z]+_[a-z_]+|\$(?:password|pass|token)|(?:[A-Z_]*_)?(?:PASSWORD|PASS|TOKEN|SECRET|KEY)"
    r"|<[^<>]*>|<[\w.-]+>.*|.*<[A-Za-z_-]{2,}>.*|&lt;.*&gt;|.*EXAMPLE(?:KEY)?"
)
_BLANK_LOGIN = r"(?i)(?:my|db)?_?user(?:name)?:(?:my|db)?_?(?:password|passwd|pass|pwd)"


def url_passwords(text: str) -> Iterator[tuple[int, int, str]]:
    if "@" not in text or "://" not in text:
        return
    for match in re.finditer(_URL, text):
        user, password = match.groups()
        revision = "@" in user and "/" in password  # ssh://git@host:team/repo@v1
        if not (
            revision or re.fullmatch(_BLANK_PASSWORD, password) or re.fullmatch(_BLANK_LOGIN, f"{user}:{password}")
        ):
            yield *match.span("password"), "a password in a URL"
