"""Fake secrets are put together at run time, so that no scanner takes this file for a leak."""

import base64
import random
import re
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_ls.core.secrets import MASK, Secret, find_secrets, mask_secrets

HEX = "0123456789abcdef"


def noise(length: int, alphabet: str = string.ascii_letters + string.digits) -> str:
    return "".join(random.Random(length).choices(alphabet, k=length))


def token(prefix: str, *rest: str) -> str:
    return prefix + "".join(rest)


def armour(edge: str, label: str = "RSA PRIVATE KEY") -> str:
    return f"-----{edge} {label}-----"


def url(login: str, host: str = "db.example.com/app") -> str:
    return f"postgres://{login}@{host}"


GITHUB = token("ghp_", noise(36))
TOKENS = [
    ("an AWS access key", token("AKIA", noise(16, string.ascii_uppercase + "234567"))),
    ("an AWS access key", token("ASIA", noise(16, string.ascii_uppercase))),
    ("a GitHub token", GITHUB),
    ("a GitHub token", token("ghs_", "a" * 36)),
    ("a GitHub token", token("github_pat_", noise(22), "_", noise(59))),
    ("a GitLab token", token("glpat-", noise(20))),
    ("an OpenAI key", token("sk-proj-", noise(74), "-_", noise(80))),
    ("an OpenAI key", token("sk-", noise(20), "T3Blb", "kFJ", noise(20))),
    ("an API key", token("sk-", noise(32, HEX))),
    ("an Anthropic key", token("sk-ant-", "api03-", noise(93), "AA")),
    ("a Slack token", token("xoxb-", noise(12, string.digits), "-", noise(13, string.digits), "-", noise(24))),
    ("a Slack webhook", token("hooks.slack.com", "/services/T0123ABCD/B0123ABCD/", noise(24))),
    ("a Stripe key", token("sk_live_", noise(24))),
    ("a Google API key", token("AIza", noise(35))),
    ("an npm token", token("npm_", noise(36))),
    ("a PyPI token", token("pypi-", "AgEIcHlwaS5vcmc", noise(70))),
    ("a Hugging Face token", token("hf_", noise(34, string.ascii_letters))),
    ("a SendGrid key", token("SG.", noise(22), ".", noise(43))),
    ("a Telegram bot token", token("123456789", ":AA", noise(33))),
    ("a Supabase key", token("sb_secret_", noise(22), "_", noise(8))),
    ("a Supabase key", token("sbp_", noise(40, HEX))),
    ("a Supabase key", token("sbp_", "v0_", noise(40, HEX))),
    ("a Gemini key", token("AQ.", "Ab8RN6", noise(20), "_-", noise(22))),
    ("a GitLab token", token("glpat-", noise(27), ".", noise(9, HEX))),
    ("a Slack token", token("xoxc-", *[noise(12, string.digits) + "-"] * 3, noise(64, HEX))),
    ("an Azure client secret", token(noise(3), "8Q~", noise(20), ".~", noise(12))),
    ("a Terraform token", token(noise(14), ".atlasv1.", noise(67))),
    ("a Vercel token", token("vcp_", noise(56))),
    ("a Tailscale key", token("tskey-", "auth-", noise(12), "-", noise(32))),
    ("a JSON Web Token", token("eyJ", noise(33), ".eyJ", noise(60), ".", noise(43))),
]

BEGIN, END = armour("BEGIN"), armour("END")
BODY = re.findall(".{1,64}", base64.b64encode(random.Random(0).randbytes(201)).decode())
KEY = [BEGIN, *BODY, END]


def found(text: str) -> list[str]:
    return [text[start:end] for start, end, _ in find_secrets(text)]


@pytest.mark.parametrize(("kind", "secret"), TOKENS, ids=[kind for kind, _ in TOKENS])
def test_tokens_are_found_next_to_anything(kind: str, secret: str) -> None:
    for around in ["|", "Use | here", "`|`", "密钥是|请保密", "😀(|).", "KEY=|\r\n", '"a\\n|"', "?k%3D|&b", "\ud800|"]:
        before, after = around.split("|")
        assert find_secrets(before + secret + after) == [Secret(len(before), len(before + secret), kind)]


@pytest.mark.parametrize(("kind", "secret"), TOKENS, ids=[kind for kind, _ in TOKENS])
@pytest.mark.parametrize("escape", ["\\", "\\\\"])
def test_tokens_are_found_through_escapes(kind: str, secret: str, escape: str) -> None:
    escaped = re.sub(r"[_.~/-]", lambda mark: escape + mark[0], secret)
    assert mask_secrets(rf"my\_key \*{escaped}\* and\_more") == rf"my\_key \*{MASK}\* and\_more"
    assert [secret.kind for secret in find_secrets(escaped)] == [kind]


LABELS = [
    *["pass=|", "user=app pass=| host=db", "password: |", "DB_PASSWORD=|", r"DB\_PASSWORD=|", "export PGPASSWORD='|'"],
    *["- **Password**: `|`", "- **Password:** |.", "Password: **|**", '{"dbPassword": "|", "a": 1}', "`SMTP_PASS=|`"],
    *[r"{\"password\":\"|\"}", "Server=db;Pwd=|;User Id=app", "?password=|&next=1", "'password' => '|',", "- Pass: |"],
    *[
        "user: app, pass: |",
        "The password is `|`",
        "password for the staging db: |",
        "Password (prod): | ^tr0a1b2c3d4e",
    ],
    *[
        "Senha do banco: |",
        "Пароль: |",
        "数据库密码：|，请保密",
        "密码是|请保密",
        "Contraseña: |",
        "İyi Passwort = |\r\n",
    ],
    *["mysql --password | -h db", "(pw: |)"],
]


@pytest.mark.parametrize("around", LABELS)
def test_a_real_looking_value_after_a_label_is_a_password(around: str) -> None:
    before, after = around.split("|")
    values = ["hunter2", "Summer2024!", "Tr0ub4dor&3", "Acme@2026", "blue-tiger-42", "48151623", "xKqPzLmWvRt"]
    values += ["s3cr3t-pass", "correctHorseBattery9", "x7Gh(29kL", "a8f3c2d9"]
    for value in [*values, noise(24), noise(32, HEX), "k9<Lm#2x", r"a7\_Bq\*9z", "$ecr3tW0rd", "Привет123", "p@ssword"]:
        assert find_secrets(before + value + after) == [Secret(len(before), len(before + value), "a password")], value


@pytest.mark.parametrize("label", ["API_KEY=", "client_secret: ", "**Token**: `", "Authorization: Bearer "])
def test_a_key_after_a_label_must_be_long_and_random(label: str) -> None:
    for value in [noise(32, HEX), noise(24), f"acme_{noise(300)}=="]:
        assert found(label + value) == [value]
    for value in ["hunter2", "db-creds-2024", "AccessTokenIssuerV2", "0x" + noise(40, HEX), "pk_live_" + noise(24)]:
        assert found(label + value) == []


@pytest.mark.parametrize(
    "value",
    [
        *["string", "string|null", "Option<String>", "varchar(255)", "required!", "postgres", "see the vault", MASK],
        *["$DB2_PASSWORD", "${PW1:-x}", "$(cat pw1)", "%DB_PW1%", "{{ db_pw1 }}", "DB2_PASSWORD", "process.env.DB2_PW"],
        *[
            "form.password1",
            "newPassword2",
            "z.string().min(8)",
            'os.environ["PW1"]',
            "b64decode(raw[8:])",
            "password2",
        ],
        *[
            "/run/secrets/db1",
            "~/.pgpass2",
            r"C:\keys\db1",
            "kv/prod/db1",
            "op://dev/db1/pw",
            "db1.env",
            "db1-password",
        ],
        *["<password1>", r"\<pw1234\>", r"\*\*\*\*\*\*", "****1234", "Xk29ab…", "your-password-123", "changeme123"],
        *[
            "argon2id",
            "PBKDF2-SHA256",
            "base64-encoded",
            "1Password",
            "12-character minimum",
            "min=12",
            "8-64",
            "8位以上",
        ],
        *["min8chars", "600000 iterations", "LastPass/Prod2", "*db_pw1", "ENC[AES256_GCM,data:a8f]"],
        *[
            "2026-03-01",
            "v2.3.1",
            "a1b2c3d",
            "OPS-1234",
            "#1234",
            "ops1@acme.io",
            "^tr0a1b2c3d4e",
            "\nline12 of it",
        ],
    ],
)
def test_what_describes_a_password_is_none(value: str) -> None:
    for label in ["password: ", "- **Senha**: `", "The password is "]:
        assert find_secrets(label + value) == []


@pytest.mark.parametrize("label", ["aws_secret_access_key = ", "AWS_SECRET_ACCESS_KEY=", "**AWS secret key**: `"])
def test_an_aws_secret_key_is_known_by_its_label(label: str) -> None:
    secret = token(noise(13), "/", noise(7), "/", noise(18))
    assert found(label + secret) == [secret]
    assert found(secret) == []


@pytest.mark.parametrize(
    "text",
    [
        "",
        f"Fixed in {noise(40, HEX)} ^tr0a1b2c3d4e",
        f"Image sha256:{noise(64, HEX)}",
        "Tenant 123e4567-e89b-12d3-a456-426614174000",
        token("sk-", "x" * 48),
        token("ghp_", "X" * 36),
        token("sk-ant-", "api03-", "x" * 40, "…"),
        token("sk-proj-", "your-openai-api-key-goes-here"),
        token("xoxb-", "your-bot-token-goes-here"),
        token("AKIA", "IOSFODNN7", "EXAMPLE"),
        token("aws_secret_access_key = ", noise(30), "EXAMPLEKEY"),
        token("sb_publishable_", noise(31)),
        "The password is in the vault",
        "PASS: test_login2, and the second pass: gpt4o-mini. Tests pass: 120of120",
        "Nightly: pass=123456 fail=0",
        "Rows: total=250000, pass=249990",
        "PASS=104857 SKIPPED: 12",
        "upw=cache2x bypass=cache2x proxy_pass=backend1 password_file=db1secret max_tokens=100000 PWD=/home/app1",
        "<http://localhost:3000>,a@example.com http://localhost:3000<br>a@example.com http://<host>:<port>/@me",
        r"file://C:\_work\a@b",
        token("task-", noise(40)),
        token("pk_live_", noise(24)),
        "See sk-learn-pipelines-and-their-many-transformers and npm_config_registry_for_the_team",
        "http://localhost:3000/@vite/client",
        "http://localhost:${PORT}/users/a@example.com",
        "https://example.com:8443?to=a@example.com",
        "打开http://localhost:3000联系a@example.com",
        "http://[::1]:80/a@b",
        "ssh://git@example.com:22/repo and git+ssh://git@example.com:team/repo@v1",
        f"docker://alpine:3.20@sha256:{noise(64, HEX)}",
        armour("BEGIN", "PUBLIC KEY") + "\n" + "\n".join(BODY),
        f"- Key files start with `{BEGIN}`\n- Rotate them yearly",
        f"- Old keys start with {BEGIN}\n- Fixed in {noise(40, HEX)}",
        f"Paste all between {BEGIN} and {END} into the form",
        f"- It opens with `{BEGIN}`\n- Keep it safe\n- It closes with `{END}`",
        f"{BEGIN}\n...\n{END}",
        f"{BEGIN}\n<your key here>\n{END}",
    ],
)
def test_text_without_secrets_is_returned_as_it_is(text: str) -> None:
    assert find_secrets(text) == []
    assert mask_secrets(text) is text


@pytest.mark.parametrize("text", ["user=app pass=482913 port=5432", "pass=482913\nfail=0", "pass=hunter22 fail=0"])
def test_only_a_number_next_to_a_count_is_taken_for_one(text):
    assert [secret.kind for secret in find_secrets(text)] == ["a password"]


@pytest.mark.parametrize(
    "password",
    [
        *["hunter2", "password", "12345", "p@ss:w0rd", "a%2Fb", "ab/cd+ef==", "$ecret1", "!?#", "MONKEY", "密码"],
        *["k9<Lm2", "<k9Lm2", "12<ab", "k<9>m", r"k9\<Lm\_2"],
    ],
)
def test_only_the_password_of_a_url_is_masked(password: str) -> None:
    for user in ["admin", "", "<user>"]:
        assert mask_secrets(f"Use `{url(f'{user}:{password}')}`.") == f"Use `{url(f'{user}:{MASK}')}`."


@pytest.mark.parametrize(
    "login",
    [
        *(f"app:{blank}" for blank in ["", "${DB_PASSWORD}", "$DB_PASSWORD", "<password>", "****", "xxxx", "{{pw}}"]),
        *(f"app:{blank}" for blank in ["[YOUR-PASSWORD]", "%s", "%DB_PASS%", "DB_PASSWORD", "...", MASK]),
        *(f"app:{blank}" for blank in [r"\<password\>", r"DB\_PASSWORD", "&lt;password&gt;", "<db-pass>", "<密码>"]),
        "${USER:-app}:${PASS}",
        "user:password",
        "app",
    ],
)
def test_a_placeholder_is_no_password(login: str) -> None:
    assert find_secrets(url(login)) == []


def test_secrets_come_in_order_and_never_overlap() -> None:
    text = f"{url('a:hunter2')} {GITHUB}\n{url(f'a:{GITHUB}!')} {url(f'{GITHUB}:x-oauth-basic')}"
    assert found(text) == ["hunter2", GITHUB, GITHUB + "!", GITHUB]


@pytest.mark.parametrize(
    "joint", ["\n", "\r\n", "\r", "\n    ", "\n> ", "\n- ", "\n# ", "\\n", "\\\\n", " ", "", '\\n" +\n  "', "<br>"]
)
def test_a_private_key_is_one_secret_however_its_lines_are_joined(joint: str) -> None:
    key = joint.join(KEY)
    text = f"- Deploy key: {key}\n- Prefers tabs"
    assert find_secrets(text) == [Secret(14, 14 + len(key), "a private key")]
    assert not any(line in mask_secrets(text) for line in KEY)


@pytest.mark.parametrize(
    "lines",
    [
        [armour("BEGIN", "OPENSSH PRIVATE KEY"), *BODY, armour("END", "OPENSSH PRIVATE KEY")],
        [armour("BEGIN", "PRIVATE KEY"), "abc", armour("END", "PRIVATE KEY")],
        [BEGIN, "Proc-Type: 4,ENCRYPTED", f"DEK-Info: AES-128-CBC,{noise(32, HEX)}", "", *BODY],
        [armour("BEGIN", "PGP PRIVATE KEY BLOCK"), "Comment: Alice's key", "", *BODY, "=aB3d"],
        [BEGIN + " (the old one)", *BODY],
        [BEGIN, BODY[0], "[a few lines cut]", *BODY[2:], END],
        [BEGIN, "MIIEow...", END],
        [BEGIN, *BODY],
        [BEGIN, *BODY[:2]],
        [BEGIN],
        [*BODY, END],
    ],
)
@pytest.mark.parametrize("after", ["", "\n- Tabs\n- Go", "\n\nNotes\n", "\n## Notes", "\nRotate it yearly", "\n```"])
def test_a_private_key_ends_where_its_material_does(lines: list[str], after: str) -> None:
    key = "\n".join(lines)
    assert found(f"Deploys\n\n{key}{after}") == [key]


def test_a_key_without_an_end_does_not_reach_to_the_end_of_another() -> None:
    cut, whole = "\n".join(KEY[:3]), "\n".join(KEY)
    assert found(f"{cut}\n- Prefers tabs\n{whole}") == [cut, whole]
    assert found(f"{cut}\n- Prefers tabs\n- Keys close with {END}") == [cut]


def test_masking_a_key_keeps_the_shape_of_the_file() -> None:
    text = f"- {BEGIN} ^tr0a1b2c3d4e\r\n  ```\r  {BODY[0]}\n\n  {END}\n  ```\n- Next"
    assert mask_secrets(text) == f"- {MASK} ^tr0a1b2c3d4e\r\n  ```\r  {MASK}\n\n  {MASK}\n  ```\n- Next"


def test_a_password_is_masked_where_it_is_repeated_unless_it_is_a_word() -> None:
    assert mask_secrets("password: Zr8Wq4Tn6Yb2\n\nUse Zr8Wq4Tn6Yb2") == f"password: {MASK}\n\nUse {MASK}"
    assert mask_secrets(f"{url('admin:gardener')} for the gardener") == f"{url(f'admin:{MASK}')} for the gardener"


def test_masking_uncovers_no_new_secret() -> None:
    assert find_secrets(mask_secrets(f"{BEGIN}{BEGIN}{BODY[0]} and {BODY[1]}")) == []


PIECES = [*KEY, *(secret for _, secret in TOKENS), "https://", "u:", "hunter2", "@h", "\\n", "- ", *"\r\n -_./:>`=茶"]
PIECES += ["password: ", "pass=", "token=", "\\", "<", '"', " ^tr0a1b2c3d4e "]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_masking_leaves_the_line_ends_and_no_secret(text: str) -> None:
    masked = mask_secrets(text)
    assert re.findall("\r\n|\r|\n", masked) == re.findall("\r\n|\r|\n", text)
    assert find_secrets(masked) == []


@pytest.mark.parametrize(
    "unit",
    [
        *["a", "eyJ-", "eyJaaaaaaaaaaaaa-", "sk-", "://a:", "://a:b/c", ":", "-", " ", "\\", BEGIN + " a ", END],
        *["\\_", "pass", "pass=", "pass='", "pw for a ", "token=a;", "vcp_", "://a:<"],
    ],
)
def test_a_huge_line_is_read_in_one_pass(unit: str) -> None:
    """A search that starts over at each repeat would take minutes."""
    filler = unit * (200_000 // len(unit))
    assert found(f"@ ://{filler} {GITHUB}") == [GITHUB]
    assert found(f"{BEGIN}{filler} {END} {GITHUB}")[-1] == GITHUB


@pytest.mark.parametrize(
    ("text", "is_secret"),
    [
        ("user admin password Xk29fjQ7a", True),
        ("senha Inverno!2031 no painel", True),
        ("the password reset#123 flow", False),
        ("password Argon2id hashing", False),
        ("password ResetFlowV2 is next", False),
        ("password Windows2019 policy", False),
    ],
)
def test_after_a_label_and_a_bare_space_only_a_value_unlike_any_word_counts(text, is_secret):
    assert bool(find_secrets(text)) is is_secret
