"""Whether a value looks like a real password or key, wherever it stands."""

import re

LETTERS = r"\xc0-\u024f\u0400-\u04ff"
CHARACTER = rf"[!#-&(-_a-~{LETTERS}]"
"""What a value is made of: neither quotes nor the scripts that are written without spaces."""
PUNCTUATION = ".,;:)]}*_|\\"
"""What belongs to the sentence when it ends a value without quotes."""
_REFERENCE = (
    r"(?i:[<\[{(/~\\]|\.{1,2}/|\.env|\^tr|\$[{(]|\$env:|%\w+%\Z|#\{|[a-z]:[\\/]|(?:pr|issue)?#\d+\Z|0x[\da-f]+\Z|pk[_.]|phc_"
    r"|(?:env|vault|secrets?|op|ssm|arn|file|keychain):|\$(?:2[aby]|argon2\w*|\d)\$|--[a-z]|\*\*|xxx"
    r"|.*(?:://|\.\.\.|\*{3}|x{4}|\$[{(]|\{\{|<[a-z_-]+>|your|example|change_?-?me|placeholder|redacted|publishable)"
    r"|[\w.+-]+@[a-z][\w-]*\.[a-z.]+\Z|[\w.-]+\.(?:md|txt|env|json|ya?ml|toml|conf|kdbx|gpg|age|php|html|py|[jt]sx?)\b"
    r"|.*\d{4}-\d\d|(?:19|20)\d\d[01]\d[0-3]\d\Z|enc[(\[]|\*[a-z]+_|(?:1password|lastpass|bitwarden|keepass\w*|vault)[/>]"
    r"|(?!.*[a-z]\d[a-z]{2}|.*\d\d)(?:.*[._/-])?(?:pass(?:w(?:or)?d)?|creds|credentials)\d?(?:[._/-][a-z]|\Z))"
    # Variables, calls, attributes, names in a tree, and tickets.
    r"|.*[…‹]|[\w.@-]+[/:](?:\$[A-Z_]{3,}\Z|<\w+>)"
    r"|\$(?:[A-Z_]+|[a-z_]+)(?:\d?(?:_\w+)?\Z|[.\[-])"
    r"|(?=[^(\[<]*(?:[a-z]{3}|[A-Z]{4}))[A-Za-z_][\w.:>?-]*(?:\([\w()\[\],.:=$]*\Z|[(\[]\w*[)\]]|\[\d?\Z|<[A-Z][a-z]{2})"
    r"|[A-Z][A-Z\d]*(?:_[A-Z\d]+)*_[A-Z]+\d?(?:=|\Z)|[a-z_]+\d?(?:[?!]?\.[A-Za-z_]+\d?)+!?\Z"
    r"|[a-z\d_.-]+(?:/[a-z\d_.#-]*)+\Z|[a-z]+(?:[A-Z][a-z]+)*(?:Pass\w*[a-z]|Pass|Pwd?|Input|Value)\d?\Z|[A-Z]+-\d+\Z"
)
"""What stands for a password, says where it is, or is not secret."""
_JARGON = (
    r"(?i)(?<![a-z\d])(?:(?:sha|md|aes|rsa|hs|rs|utf|base|u?int|pkcs|wpa|tls|rfc|[bs]crypt|argon|pbkdf|oauth|fido|ed"
    r"|min|max|len|length|cost|rounds|(?:var)?char|string|python|v)[-_=:]?\d{1,5}(?:i?d|i|url|-?chars)?|1password|auth0|[23]fa|k8s"
    r"|\d{1,4}[-+]?(?:char\w*|bytes?|bits?|digits?|days?|hex|m?s|[dhx]))(?![a-z\d!@#])"
)
"""Words with digits that say how a password is made or kept."""
_NAME = (
    r"(?i:(?:windows|win|office|microsoft|ubuntu|debian|rhel|centos|macos|ios|iphone|android|chrome|firefox|safari"
    r"|keycloak|bitwarden|recaptcha|webauthn|auth0v|postgres(?:ql)?|mysql|node|java|php|route|sprint|phase|step|tier"
    r"|level|q[1-4]|[ug]id|[a-z-]+-(?:prod|staging|dev))[-_]?\d{1,4}(?:\.\d+)*|(?:sha|md)\d+sum|x509[a-z]*"
    r"|[a-z]{2}-[a-z]+-\d[a-z]?|v?\d+(?:\.\d+)+(?:[-+@].*)?|\d+-(?:alpine|slim).*|.*@(?:sha256.*|v?\d+\.[\d.x]+)|\d+x\d+"
    r"|[\w.-]+\.(?:sh|ps1|sql|log|pem|key|csv|png|pdf|cs|go|rs|vue|com|org|net|io|dev|local|lan|internal)(?::\d+)?"
    r"|[\w.-]+@[\w.-]+:.*|(?:acct|cus|org|usr)_\w{12,}|!\[.*)|U0[A-Z\d]{7,9}|[A-Za-z_]{2,}\d?=[^=].*"
)
"""Products, versions, files, hosts, prompts, IDs and settings."""


def is_password(value: str, *, assigned: bool = False) -> bool:
    """`assigned` says that it is given to a program, and so is not a commit that a sentence mentions."""
    head = value[:200]
    return len(head) >= 6 and _is_more_than_words(head, assigned=assigned) and not re.match(_REFERENCE, head)


def is_key(value: str) -> bool:
    head = value[:200]
    runs = re.findall("[A-Za-z0-9+/]{32,}|[A-Za-z0-9]{16,}", head)
    return any(map(_is_random, runs)) and not re.match(_REFERENCE, head)


def is_name(value: str) -> bool:
    """Whether a value names something else. That counts only where its place leaves a doubt."""
    return re.fullmatch(_NAME, value[:200]) is not None


def is_unlike_a_word(password: str) -> bool:
    """For a value that nothing but a space parts from its label."""
    has_all_kinds = all(re.search(kind, password[:200]) for kind in ("[a-z]", "[A-Z]", r"\d"))
    return has_all_kinds and strength(password) == 2 and not is_name(password)


def strength(password: str) -> int:
    """How unlike a name it is: 0 for `host01`, 1 for `Summer2024`, and 2 with a symbol or at random."""
    head = password[:200]
    both_cases = head not in (head.lower(), head.upper())
    if re.search(r"[!@#$%^&*]", head) or (both_cases and head.isalnum() and _is_random(head)):
        return 2
    return int(both_cases and re.search(r"\d\d|\d[a-z]", head) is not None)


def _is_more_than_words(value: str, *, assigned: bool) -> bool:
    """Whether a value is more than words: those could as well describe a password as be one."""
    if not assigned and re.fullmatch(r"(?!abc)(?=.*[a-f])(?:[0-9a-f]{7}|[0-9a-f]{40})", value):  # A commit.
        return False
    value = re.sub(_JARGON, "", value)
    mixed = r"[^\W\d_]\d|\d[^\W\d_]|[^\W\d_][-_.!@#$%&*+=]+\d{2,}!*\Z|[^\W\d_][!@#$%^&*]+\w|\d[!@#$%&*]+[^\W\d_]"
    return len(value) >= 6 and bool(
        value.isdigit() or re.search(mixed, value) or (value.isalpha() and _is_random(value))
    )


def _is_random(word: str) -> bool:
    """Whether letters change their case, or give way to digits, more often than in a name."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", word)
    numbers = sum(map(str.isdigit, pieces))
    return numbers >= 4 or (len(pieces) >= 5 and len(word) < len(pieces) * (3.5 if numbers else 2.8))
