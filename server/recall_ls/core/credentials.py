"""Finding and masking secrets: tokens of a well-known shape, private keys and passwords in URLs.

Every search starts from a cheap literal test, and patterns are compiled when first needed (`re` keeps them).
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recall_ls.core.private_keys import key_spans

MASK = "‹secret›"
"""What stands in for a secret. Square or angle brackets could turn into a link, a placeholder or HTML."""


class Secret(NamedTuple):
    """A secret's offsets in a text, and its kind as it reads in a sentence: "a GitHub token"."""

    start: int
    end: int
    kind: str


def find_secrets(text: str) -> list[Secret]:
    """The secrets in a file or a part of one, in order. Those that overlap are one, of the first's kind."""
    keys = [Secret(start, end, "a private key") for start, end in key_spans(text)]
    found: list[Secret] = []
    for secret in sorted([*keys, *_tokens(text), *_passwords(text)], key=lambda secret: secret.start):
        if not found or found[-1].end <= secret.start:
            found.append(secret)
        elif found[-1].end < secret.end:
            found[-1] = found[-1]._replace(end=secret.end)
    return found


def mask_secrets(text: str) -> str:
    """The text with `MASK` for each line of each secret. Line ends, indentation, bullets and IDs stay."""
    masked = _mask(text)
    if masked is not text and find_secrets(masked):
        # What was left has closed up into a new secret. Keys could do so over and over, so their marks go too.
        return _mask(masked).replace("PRIVATE KEY", MASK)
    return masked


def _mask(text: str) -> str:
    parts: list[str] = []
    done = 0
    for start, end, _ in find_secrets(text):
        secret = text[start:end]
        many_lines = "\n" in secret or "\r" in secret
        parts += text[done:start], re.sub(r"(?!- )[^\s>][^\r\n]*", _mask_line, secret) if many_lines else MASK
        done = end
    return "".join([*parts, text[done:]]) if parts else text


def _mask_line(line: re.Match[str]) -> str:
    if re.fullmatch(r"(?:```+|~~~+)[a-z]{0,12}", line[0]):
        return line[0]
    tag = re.search(r" \^tr[0-9a-f]{10}\Z", line[0].rstrip())
    return MASK + tag[0] if tag else MASK


# Tokens

# Spaces separate the shapes of one kind.
# Most lengths are lower bounds, since vendors lengthen their tokens and people paste them cut short.
# To stay linear, a repeat that a failure can follow is bounded, or cannot run over the start of another token.
_SHAPES = {
    "an AWS access key": r"A(?:KIA|SIA|BIA|CCA)[A-Z0-9]{16}",
    "an Alibaba Cloud access key": r"LTAI[A-Za-z0-9]{20}",
    "an Amazon Bedrock key": r"ABSK[A-Za-z0-9+/]{100,}=*",
    "a GitHub token": r"gh[pousr]_[A-Za-z0-9]{30,} github_pat_\w{36,}",
    "a GitLab token": r"gl(?:pat|dt|rt|ptt|ft|cbt|imt|oas|soat|agent|ffct)-[\w-]{20,}(?:\.\w\w\.[0-9a-z]{9}\b)?",
    "an Anthropic key": r"sk-ant-[a-z]{3,8}\d\d-[\w-]{20,} sk-ant-[\w-]{32,}",
    "an OpenRouter key": r"sk-or-v1-[A-Za-z0-9]{32,}",
    "an OpenAI key": r"sk-(?:proj|svcacct|admin|None)-[\w-]{20,} sk-[A-Za-z0-9]{20}T3BlbkFJ[A-Za-z0-9]{20,}",
    "an API key": r"sk-[A-Za-z0-9]{32,}",
    "a Groq key": r"gsk_[A-Za-z0-9]{48,}",
    "an xAI key": r"xai-[A-Za-z0-9]{60,}",
    "a Perplexity key": r"pplx-[A-Za-z0-9]{48,}",
    "a Hugging Face token": r"hf_[A-Za-z0-9]{30,} api_org_[A-Za-z]{34}",
    "a Slack token": r"xox(?:e\.xox)?[abeoprs]-(?:\d|[A-Za-z0-9]{8})[A-Za-z0-9-]{14,} xapp-\d-[A-Za-z0-9-]{20,}",
    "a Slack webhook": r"hooks\.slack\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]{1,24}/){2,3}[A-Za-z0-9]{16,}",
    "a Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d{17,20}/[\w-]{60,}",
    "a Telegram bot token": r"(?:bot)?\d{8,12}:AA[\w-]{32,}",
    "a Stripe key": r"[sr]k_(?:live|test|prod)_[A-Za-z0-9]{12,}",
    "a webhook signing secret": r"whsec_[A-Za-z0-9+/]{32,}=*",
    "a Google API key": r"AIza[\w-]{35,}",
    "a Google OAuth secret": r"GOCSPX-[\w-]{28,} ya29\.(?:c\.)?[\w-]{30,}",
    "an Azure storage key": r"AccountKey=[A-Za-z0-9+/]{86}==",
    "an npm token": r"npm_[A-Za-z0-9]{36,}",
    "a PyPI token": r"pypi-AgE[\w-]{50,}",
    "a RubyGems key": r"rubygems_[0-9a-f]{48}",
    "a Docker Hub token": r"dckr_[po]at_[\w-]{27,}",
    "a SendGrid key": r"SG\.[\w-]{20,24}\.[\w-]{39,}",
    "a DigitalOcean token": r"do[opr]_v1_[0-9a-f]{64}",
    "a Shopify token": r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}",
    "a Databricks token": r"dapi[0-9a-f]{32}",
    "a PlanetScale token": r"pscale_(?:tkn|oauth|pw)_[\w=-]{32,}",
    "a Postman key": r"PMAK-[0-9a-f]{24}-[0-9a-f]{34}",
    "a Twilio key": r"SK[0-9a-f]{32}",
    "a Linear key": r"lin_api_[A-Za-z0-9]{40,}",
    "a Notion token": r"ntn_\d{11}[A-Za-z0-9]{35,}",
    "an Atlassian token": r"ATATT3[\w=-]{100,}",
    "a Sentry token": r"sntryu_[0-9a-f]{64} sntrys_eyJ[\w+/=]{60,}",
    "a Grafana token": r"glsa_[A-Za-z0-9]{32}_[0-9a-fA-F]{8} glc_[A-Za-z0-9+/]{32,}=*",
    "a Vault token": r"hv[sb]\.[\w-]{90,}",
    "a 1Password token": r"ops_eyJ[\w+/-]{250,}=*",
    "an age private key": r"AGE-SECRET-KEY-1[A-Z0-9]{58}",
    "a JSON Web Token": r"eyJ[A-Za-z0-9]{12,}\.ey[\w-]{8,}\.[\w-]{10,}",
}
_KINDS = [kind for kind, shapes in _SHAPES.items() for _ in shapes.split()]
# A token may also follow an escape, as in `\n` or `%3D`. The empty group that tells the shapes apart comes last,
# since `re` skips an alternative fastest when it starts with a literal.
_TOKEN = (
    r"(?a)(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-D]))"
    rf"(?:{'|'.join(f'{shape}()' for shapes in _SHAPES.values() for shape in shapes.split())})(?![A-Za-z0-9])"
)
_TOKEN_CHARACTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.+/=:"
_RUNS = bytes(ord("#" if byte in _TOKEN_CHARACTERS else " ") for byte in range(256))
_SHORTEST_RUN = b"#" * 20
_AWS_SECRET = (
    r"(?ai)(?:aws[ _-]?secret(?:[ _-]?key)?|secret[ _-]?access[ _-]?key)[ \t*`\"':=]{1,8}(?:is `?)?"
    r"([a-z0-9+/]{40})(?![a-z0-9+/])"
)
"""AWS's secret keys have no prefix, so they are known by their label."""
_BLANK_TOKEN = r"(?i)x{8}[-_.=]*\Z|(?<![a-z0-9])your[-_]?(?:[a-z]{1,12}[-_]){0,3}(?:api|key|token|secret)"


def _tokens(text: str) -> Iterator[Secret]:
    """Tries the shapes only in long runs of the characters that tokens are made of, which prose has few of."""
    runs = text.encode("ascii", "replace").translate(_RUNS) + b" "
    end = 0
    while (start := runs.find(_SHORTEST_RUN, end)) >= 0:
        end = runs.find(b" ", start)
        for match in re.compile(_TOKEN).finditer(text, start, end):
            if match.lastindex and not re.search(_BLANK_TOKEN, match[0]):
                yield Secret(*match.span(), _KINDS[match.lastindex - 1])
        if end - start >= 40:
            for match in re.compile(_AWS_SECRET).finditer(text, max(0, start - 40), end):
                if not re.search(_BLANK_TOKEN, match[1]):
                    yield Secret(*match.span(1), "an AWS secret key")


# Passwords in URLs

_NEVER = r"\s/`\"‹›\u3000-\u303f\uff00-\uff20"
_PORT = r"(?:\d{1,5}|\$?\{?\w{0,20}(?:PORT|port)\}?)(?:[/?,;|)\]]|[^\x00-\x7f])"
# A password may hold an unescaped `@` or a few slashes. Neither form passes `//`, where the next search starts.
_URL = (
    rf"://(?P<user>[^{_NEVER}:?#\[\]]*):(?!{_PORT}|\\)"
    rf"(?P<password>[^{_NEVER}<>]+|[^{_NEVER}<>@]+(?:/[^{_NEVER}<>@]+){{1,4}})@(?!sha256:)(?=[\w\[$<{{%/‹])"
)
_BLANK_PASSWORD = (
    r"(?i:(?:.{0,80}\}:)?\$\{.*\}|\$\(.*\)|#?\{.*\}|\[.*\]|%[a-z_]+%|%(?:\(\w+\))?s|[*•.…_#-]+|x{3,}|redacted"
    r"|token|x-oauth-basic|your[-_]?(?:[a-z]+[-_])?(?:password|pass|token)(?:[-_]here)?)"
    r"|\$[A-Z][A-Z_]*\d?|\$[a-z]+_[a-z_]+|\$(?:password|pass|token)|(?:[A-Z_]*_)?(?:PASSWORD|PASS|TOKEN|SECRET|KEY)"
)
_BLANK_LOGIN = r"(?i)(?:my|db)?_?user(?:name)?:(?:my|db)?_?(?:password|passwd|pass|pwd)"


def _passwords(text: str) -> Iterator[Secret]:
    if "@" not in text or "://" not in text:
        return
    for match in re.finditer(_URL, text):
        user, password = match.groups()
        revision = "@" in user and "/" in password  # ssh://git@host:team/repo@v1
        if not (
            revision or re.fullmatch(_BLANK_PASSWORD, password) or re.fullmatch(_BLANK_LOGIN, f"{user}:{password}")
        ):
            yield Secret(*match.span("password"), "a password in a URL")
