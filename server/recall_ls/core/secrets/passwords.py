"""Secrets that are known by their place: in a URL, or after a label."""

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


_PASSWORD_LABELS = (
    "password|passwd|passphrase|passcode|passwort|pass|pwd|pw|psk|kennwort|wachtwoord|lösenord|salasana|mot de passe"
    "|senha|contraseña|contrasena|parola|şifre|hasło|heslo|mật khẩu|пароль|密码|密碼|口令|パスワード|비밀번호"
)
_KEY_LABELS = (
    "secret|secret_key|secret key|secretkey|api_key|api key|api-key|apikey|access_key|token|bearer|токен|密钥|令牌"
)
_LABELS = dict.fromkeys(_PASSWORD_LABELS.split("|"), False) | dict.fromkeys(_KEY_LABELS.split("|"), True)
"""Whether each label, in lower case, names a key. A key is held to more than a password, which a person makes up."""
_LETTERS = r"\xc0-\u024f\u0400-\u04ff"
_VALUE = (
    r"(?:_(?:prod|dev|staging|test|\d)| \([^()\r\n]{1,30}\)| (?:for|für|d[aeo]|del|от|від|для)(?: [\w.-]{1,20}){1,3})?"
    r"[*_`\"'\]]{0,3}(?P<sign>[ \t]{0,20}(?:[:=]=?>?|[：|→是为]| (?:is|ist|est|es|é):? )| (?=`)|(?<=bearer) "
    r"|(?<=--password) )(?:[*_]{1,2}(?=[ \t]))?[ \t\xa0]{0,20}(?:\*\*)?(?P<quote>[`\"'“‘«「]{1,2})?"
    # Without quotes, a value ends at the next field of a query or a connection string, and at a line break's stand-in.
    rf"(?P<value>(?:(?(quote)|(?![;&,][\w-]{{1,20}}=|;\w{{1,9}} \w{{1,9}}=|\\[nr]|<br|</))[!#-&(-_a-~{_LETTERS}])++)"
)
_LOGIN = (
    r"(?:(?:\b(?:user\w*|login|admin|root|wi-?fi|ssh|smtp|db)\b.*\W|[^\w \t][ \t]*|^[ \t]*)(?-i:[Pp]ass)"
    r"|(?:(?<!proxy)(?<!cgi)(?<!render)(?<!first)(?<!second)_|db|ssh|store|key|require)pass)\Z"
)
"""Where `pass` means a password, and neither a test's result nor a round of work."""
_REFERENCE = (
    r"(?i:[<\[{(/~\\]|\.{1,2}/|\.env|\^tr|\$[{(]|\$env:|%\w+%\Z|#\{|[a-z]:[\\/]|(?:pr|issue)?#\d+\Z|0x[\da-f]+\Z|pk[_.]|phc_"
    r"|(?:env|vault|secrets?|op|ssm|arn|file|keychain):|\$(?:2[aby]|argon2\w*|\d)\$|--[a-z]|\*\*|xxx"
    r"|.*(?:://|\.\.\.|\*{3}|x{4}|\$[{(]|\{\{|<[a-z_-]+>|your|example|change_?-?me|placeholder|redacted|publishable)"
    r"|[\w.+-]+@[a-z][\w-]*\.[a-z.]+\Z|[\w.-]+\.(?:md|txt|env|json|ya?ml|toml|conf|kdbx|gpg|age|php|html|py|[jt]sx?)\b"
    r"|.*\d{4}-\d\d|(?:19|20)\d\d[01]\d[0-3]\d\Z|enc[(\[]|\*[a-z]+_|(?:1password|lastpass|bitwarden|keepass\w*|vault)[/>]"
    r"|(?!.*[a-z]\d[a-z]{2}|.*\d\d)(?:.*[._/-])?(?:pass(?:w(?:or)?d)?|creds|credentials)\d?(?:[._/-][a-z]|\Z))"
    # Variables, calls, attributes, names in a tree, and tickets.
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
_AMOUNT = r"\d+ (?:iterations|rounds|ms|seconds|users|rows)"
_TALLY = r"\b(?:fail|skip|error|warn|total)\w{0,4}[:=] ?\d"


def labelled_values(text: str) -> Iterator[tuple[int, int, str]]:
    """The values that look real after a label such as `password:` or `API_KEY=`."""
    lower = text.replace("İ", "i").lower()  # The one letter whose lower case is longer.
    for label in filter(lower.__contains__, _LABELS):
        for match in _values_after(label, lower):
            start, end = match.span("value")
            value = text[start:end] if match["quote"] else text[start:end].rstrip(".,;:)]}*_|\\")
            head, sign = value[:200], match["sign"].strip()
            if len(head) < 6 or text.startswith(("…", "‹"), end) or re.compile(_AMOUNT).match(lower, start):
                continue
            real = _is_key(head) if _LABELS[label] else _is_password(head, assigned=sign == "=")
            if real and label == "pass":
                before = text[max(0, match.start() - 60) : match.start()].splitlines()[-1]
                is_count = value.isdigit() and _stands_among_counts(before, text[start + len(value) : end + 20])
                real = not is_count and _names_a_password(before, sign)
            if real and not re.match(_REFERENCE, head):
                yield start, start + len(value), "a key or token" if _LABELS[label] else "a password"


def _values_after(label: str, lower: str) -> Iterator[re.Match[str]]:
    end = 0
    while (start := lower.find(label, end)) >= 0:
        end = start + len(label)
        inside_a_word = label in ("pw", "psk") and lower[start - 1 : start].isalpha()
        if not inside_a_word and (match := re.compile(_VALUE).match(lower, end)):
            end = match.end()
            yield match


def _names_a_password(before: str, sign: str) -> bool:
    """Whether the `pass` that ends `before` is a label."""
    if sign == "=" and not re.search(r"\w\Z", before[:-4]):
        return True
    return sign in ("=", ":", "：") and re.search(_LOGIN, before, re.IGNORECASE) is not None


def _stands_among_counts(before: str, after: str) -> bool:
    """Whether the field next to a `pass` counts results, as in `pass=123456 fail=0`."""
    return bool(re.search(rf"(?i){_TALLY}+[ ,;|]+pass\Z", before) or re.match(rf"(?i)[ ,;|]+{_TALLY}", after))


def _is_password(value: str, *, assigned: bool) -> bool:
    """Whether a value is more than words: those could as well describe a password as be one."""
    if not assigned and re.fullmatch(r"(?!abc)(?=.*[a-f])(?:[0-9a-f]{7}|[0-9a-f]{40})", value):  # A commit.
        return False
    value = re.sub(_JARGON, "", value)
    mixed = r"[^\W\d_]\d|\d[^\W\d_]|[^\W\d_][-_.!@#$%&*+=]+\d{2,}!*\Z|[^\W\d_][!@#$%^&*]+\w|\d[!@#$%&*]+[^\W\d_]"
    return len(value) >= 6 and bool(
        value.isdigit() or re.search(mixed, value) or (value.isalpha() and _is_random(value))
    )


def _is_key(value: str) -> bool:
    return any(map(_is_random, re.findall("[A-Za-z0-9+/]{32,}|[A-Za-z0-9]{16,}", value)))


def _is_random(word: str) -> bool:
    """Whether letters change their case, or give way to digits, more often than in a name."""
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", word)
    numbers = sum(map(str.isdigit, pieces))
    return numbers >= 4 or (len(pieces) >= 5 and len(word) < len(pieces) * (3.5 if numbers else 2.8))
