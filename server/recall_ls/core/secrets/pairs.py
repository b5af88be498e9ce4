"""Passwords that follow a user's name, as in `Login: admin / …` or `admin:…`.

Paths, images and lists of choices have the same form. So the label, the name, the separator and the value each give
points, and a password needs `_ENOUGH`.
"""

import re
from collections.abc import Iterator

from recall_ls.core.secrets.labels import LABELS, QUALIFIER
from recall_ls.core.secrets.values import CHARACTER, LETTERS, PUNCTUATION, is_name, is_password, strength

_ENOUGH = 3
_LOGIN_LABELS = (
    "login|logon|log in|log-in|logged in|sign in|sign-in|signin|credential|cred|basic auth|zugangsdaten|anmeldedaten"
    "|anmeldung|inloggegevens|inloggning|tunnukset|identifiant|credencial|credenciais|credenciales|credenziali|giriş"
    "|kimlik bilgileri|dane logowania|přihlášení|přihlašovací údaje|đăng nhập|логин|логін|учётные данные"
    "|учетные данные|учётка|учетка|облікові дані|креды|登录|登錄|登入|凭据|凭证|憑證|ログイン|ログイン情報|認証情報"
    "|로그인|connexion|inicio de sesión|inloggen|kirjautuminen|logowanie|вход|вхід|账号|帐号|帳號"
)
_ACCOUNT_LABELS = (
    "account|user|username|auth|access|admin|ssh|rdp|wifi|wi-fi|zugang|konto|benutzer|gebruiker|compte|accès|usuário"
    "|utilisateur|usuario|acesso|acceso|conta|cuenta|utente|kullanıcı|hesap|użytkownik|účet|tài khoản|доступ|аккаунт"
    "|акаунт|пользователь|користувач|账户|用户|用户名|管理员|アカウント|ユーザー|계정"
)
_LOGINS, _ACCOUNTS = _LOGIN_LABELS.split("|"), _ACCOUNT_LABELS.split("|")
"""The first give two points and the second one. Either gives three with a password's label, as in `user/pass`."""
_PASSWORDS = [label for label, is_key in LABELS.items() if not is_key]
_SIGN = r"(?:[\s*_`\"'(>#+=:：|→—–是为-]|\^tr\w{10}|(?<=```)\w{1,10} ?\n|~~~|\b(?:is|are|ist|sind|est|es|é|são)\b)*+\Z"
_RIGHT_BEFORE = rf"s?(?: details| info)?{QUALIFIER}{QUALIFIER}{_SIGN}"
_FURTHER = (
    r"s?\b(?:[^\n]{0,80}(?:[:：]|\b(?:with|as|using|use|mit|avec|com|con|como)|/ \S{1,40}[,;])"
    rf"|[:* ]{{0,5}}\n(?:[ \t]*+(?:[-*+] [^\n]*+)?\n)*+[ \t]*+[-*+] (?:[^\n:]{{1,40}}:)?){_SIGN}"
)
"""More between a label and the pair: words, as in `log in to the shop with`, other pairs, or the items of a list."""
_SUPERUSER = r"(?i)\w*admin\w*|root|user\d*|sa|pi"
"""The names that start no script's or image's name, unlike `test:` or `postgres:`."""
_COMMON_USER = (
    r"(?i)(?:[a-z]{0,12}[-_]?admin(?:istrator)?|root|(?:test|demo|db|app)?[-_]?user|test|tester|demo|guest|pi|sa"
    r"|postgres|ubuntu|elastic|neo4j|deploy|operator)\d{0,3}"
)
_NO_USER = (
    r"(?i)oauth.*|oidc|openid|sso|saml\d?|ldap|jwt|[23m]fa|t?otp|sms|e-?mail|password|passkeys?|google|github"
    r"|gitlab|apple|microsoft|azure|entra|okta|auth0|keycloak|cognito|firebase|supabase|clerk|vault|1password"
    r"|bitwarden|keychain|env|secrets?|op|arn|file|https?|localhost|commit|branch|feat(?:ure)?|fix|src|port|id"
    r"|\d{1,6}|v?[\d.]+\.\d+|.*\.(?:md|py|[jt]sx?)"
)
"""Ways to log in, places where passwords are kept, and other first halves."""
_NO_PASSWORD = r"(?i)(?:pass(?:word)?|pwd?)@|\d{11,}\Z"
"""A placeholder before a host, and an account's number."""
_MARKS = r"[`*\"']{0,3}"
# Each pattern starts with a literal, and passes over a value that has no digit, symbol or run of changing case.
_VALUE = (
    rf"(?P<quote>{_MARKS})(?=[^\s/:]{{0,40}}?(?:[\d!@#$%&]|[a-z][A-Z][a-z]?[A-Z]))"
    rf"(?P<value>(?:(?!<br|</|\|(?!\w)){CHARACTER}){{6,100}}+)(?![…‹]|{CHARACTER}{{9}})"
)
_SEPARATORS = {
    "/": rf"/(?<![:/]/)(?:(?P<space>(?<= /) {{0,4}}| )|(?=[^\s/]{{6,100}}+(?!/))){_VALUE}",
    "／": rf"／(?P<space> ?){_VALUE}",
    ":": rf":(?:(?P<space>(?<= :) |(?<=`:) (?=`))|(?=[^\s/:]{{6,100}}+(?![/:])|[^\s/:]{{6,100}}@)){_VALUE}",
}
_LETTER = rf"[a-zA-Z\d_{LETTERS}]"
_USER_BACKWARDS = rf" {{0,4}}(?P<mark>{_MARKS})(?P<user>{_LETTER}(?:{_LETTER}|[.@+\\-]){{0,59}}+)(?![/$%{{<])"
_HOST = r"@(?:tcp\(|localhost|[\w-]+\.[\w.-]*\w|[a-z][\w-]*:\d)"
_REACH = 240


def paired_passwords(text: str) -> Iterator[tuple[int, int, str]]:
    for separator in filter(text.__contains__, _SEPARATORS):
        for match in re.finditer(_SEPARATORS[separator], text):
            start = match.start("value")
            value = match["value"] if match["quote"].strip("*") else match["value"].rstrip(PUNCTUATION)
            if "@" in value and match["space"] is None and (host := re.search(_HOST, value)):
                value = value[: host.start()]
            if _is_pair(text[max(0, match.start() - _REACH) : match.start()], match, value):
                yield start, start + len(value), "a password"


def names_a_login(title: str) -> bool:
    return len(title) < 100 and _label_points(title.lower()) > 0


def _is_pair(before: str, match: re.Match[str], value: str) -> bool:
    if not (name := re.match(_USER_BACKWARDS, before[::-1])):
        return False
    user, before = name["user"][::-1], before[: len(before) - name.end()]
    is_spaced = match["space"] is not None or bool(name["mark"] and match["quote"])
    is_path = match[0][0] == "/" and not is_spaced
    is_address = "@" in user and re.search(r"@.+\.[a-z]{2,}\Z", user) is not None
    is_common = is_address or re.fullmatch(_COMMON_USER, user) is not None
    strong = strength(value)
    if is_path and not (is_common or strong):
        return False
    label = _label_points(before.lower(), anywhere=is_address and is_spaced and not value.isdigit())
    if label + is_common + (not is_path) + strong < _ENOUGH:
        return False
    doubts = (
        not label and (not is_common or (is_path and not re.search(r"\d", value) and not value.isalpha())),
        not label and not is_spaced and strong < 2 and not re.fullmatch(_SUPERUSER, user),
        label == 1 and not is_common and user[0].isupper() and strong < 2,  # Two names, such as a client and a project.
        label < 2 and value.isdigit() and len(value) > 8,  # A telephone's number.
        label < 2 and "@" in user and match[0][0] == ":",  # A host and a path, as `scp` takes them.
    )
    if any(doubts) or not is_password(value) or is_name(value) or re.match(_NO_PASSWORD, value):
        return False
    return (is_spaced and strong == 2) or not re.fullmatch(_NO_USER, user)


def _label_points(before: str, *, anywhere: bool = False) -> int:
    """The points for the label that `before` ends with. If so said, one `anywhere` in its last line gives a point."""
    logins = [label for label in _LOGINS if label in before]
    accounts = [label for label in _ACCOUNTS if label in before]
    passwords = [label for label in _PASSWORDS if label in before]
    for label in passwords:
        if (start := _start(label, _RIGHT_BEFORE, before, inside=True)) is not None:
            first = before[:start].removesuffix(" and ").rstrip(" /:&+,和")
            if first.endswith((*logins, *accounts, "mail", "id")):
                return 3
    for points, labels, rest in (2, logins, _RIGHT_BEFORE), (1, accounts, _RIGHT_BEFORE), (1, logins, _FURTHER):
        if any(_start(label, rest, before) is not None for label in labels):
            return points
    line = before.rpartition("\n")[2]
    return int(anywhere and any(label in line for label in (*logins, *accounts, *passwords, "test", "demo")))


def _start(label: str, rest: str, before: str, *, inside: bool = False) -> int | None:
    """Where the last `label` starts, if `rest` follows it. It may not be `inside` a word or a path unless so said."""
    start = before.rfind(label)
    is_apart = inside or not re.match("[a-z/.]", before[start - 1 : start])
    return start if is_apart and re.compile(rest).match(before, start + len(label)) else None
