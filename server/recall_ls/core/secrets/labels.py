"""The words that name a password or a key, and the values that follow them on the same line."""

import re
from collections.abc import Iterator

from recall_ls.core.secrets.values import CHARACTER, PUNCTUATION, is_key, is_password, is_unlike_a_word

_PASSWORD_LABELS = (
    "password|passwd|passphrase|passcode|passwort|pass|pwd|pw|psk|kennwort|wachtwoord|lösenord|salasana|mot de passe"
    "|senha|contraseña|contrasena|parola|şifre|hasło|heslo|mật khẩu|пароль|密码|密碼|口令|パスワード|비밀번호"
)
_KEY_LABELS = (
    "secret|secret_key|secret key|secretkey|api_key|api key|api-key|apikey|access_key|token|bearer|токен|密钥|令牌"
)
LABELS = dict.fromkeys(_PASSWORD_LABELS.split("|"), False) | dict.fromkeys(_KEY_LABELS.split("|"), True)
"""Whether each label, in lower case, names a key. A key is held to more than a password, which a person makes up."""
_STEMS = ("pass", "secret", "api", "pw", "sen", *"ñşłậь密口パ비令")
"""Parts of labels. A single letter is found fastest."""
_BY_STEM = {stem: [label for label in LABELS if stem in label] for stem in _STEMS}
_BY_STEM |= {label: [label] for label in LABELS if not any(stem in label for stem in _STEMS)}
QUALIFIER = (
    r"(?:_(?:prod|dev|staging|test|\d)| \([^()\r\n]{1,30}\)"
    r"| (?:for|of|für|d[aeo]|del|от|від|для)(?: [\w.-]{1,20}){1,3})?"
)
"""What may follow a label to say which password is meant."""
_VALUE = (
    rf"{QUALIFIER}"
    r"[*_`\"'\]]{0,3}(?P<sign>[ \t]{0,20}(?:[:=]=?>?|[：→是为]| (?:is|ist|est|es|é):? )| (?=`)|(?<=bearer) "
    r"|(?<=--password) |(?P<bare> ))(?:[*_]{1,2}(?=[ \t]))?[ \t\xa0]{0,20}(?:\*\*)?(?P<quote>[`\"'“‘«「]{1,2})?"
    # Without quotes, a value ends at the next field of a query or a connection string, and at a line break's stand-in.
    rf"(?P<value>(?:(?(quote)|(?![;&,][\w-]{{1,20}}=|;\w{{1,9}} \w{{1,9}}=|\\[nr]|<br|</)){CHARACTER})++)"
)
_LOGIN = (
    r"(?:(?:\b(?:user\w*|login|admin|root|wi-?fi|ssh|smtp|db)\b.*\W|[^\w \t][ \t]*|^[ \t]*)(?-i:[Pp]ass)"
    r"|(?:(?<!proxy)(?<!cgi)(?<!render)(?<!first)(?<!second)_|db|ssh|store|key|require)pass)\Z"
)
"""Where `pass` means a password, and neither a test's result nor a round of work."""
_AMOUNT = r"\d+ (?:iterations|rounds|ms|seconds|users|rows)"
_TALLY = r"\b(?:fail|skip|error|warn|total)\w{0,4}[:=] ?\d"


def labels_in(lower: str) -> list[str]:
    """The labels that a text in lower case holds. One search rules out all that share a stem."""
    return [label for stem in filter(lower.__contains__, _BY_STEM) for label in _BY_STEM[stem] if label in lower]


def kind_of(label: str) -> str:
    return "a key or token" if LABELS[label] else "a password"


def labelled_values(text: str, lower: str, labels: list[str]) -> Iterator[tuple[int, int, str]]:
    """The values that look real after a label such as `password:` or `API_KEY=`."""
    for label in labels:
        for match in matches_after(label, _VALUE, lower):
            start, end = match.span("value")
            value = text[start:end] if match["quote"] else text[start:end].rstrip(PUNCTUATION)
            sign = match["sign"].strip()
            if len(value) < 6 or text.startswith(("…", "‹"), end) or re.compile(_AMOUNT).match(lower, start):
                continue
            real = is_key(value) if LABELS[label] else is_password(value, assigned=sign == "=")
            if real and match["bare"]:  # Any word may follow the label so.
                real = not LABELS[label] and len(label) > 4 and is_unlike_a_word(value)
            if real and label == "pass":
                before = text[max(0, match.start() - 60) : match.start()].splitlines()[-1]
                is_count = value.isdigit() and _stands_among_counts(before, text[start + len(value) : end + 20])
                real = not is_count and names_a_password(before, sign)
            if real:
                yield start, start + len(value), kind_of(label)


def matches_after(label: str, pattern: str, lower: str) -> Iterator[re.Match[str]]:
    """The matches that start where the label ends, and do not overlap."""
    end, match_at = 0, re.compile(pattern).match
    while (start := lower.find(label, end)) >= 0:
        end = start + len(label)
        inside_a_word = label in ("pw", "psk") and lower[start - 1 : start].isalpha()
        if not inside_a_word and (match := match_at(lower, end)):
            end = match.end()
            yield match


def names_a_password(before: str, sign: str) -> bool:
    """Whether the `pass` that ends `before` is a label."""
    if sign == "=" and not re.search(r"\w\Z", before[:-4]):
        return True
    return sign in ("=", ":", "：") and re.search(_LOGIN, before, re.IGNORECASE) is not None


def _stands_among_counts(before: str, after: str) -> bool:
    """Whether the field next to a `pass` counts results, as in `pass=123456 fail=0`."""
    return bool(re.search(rf"(?i){_TALLY}+[ ,;|]+pass\Z", before) or re.match(rf"(?i)[ ,;|]+{_TALLY}", after))
