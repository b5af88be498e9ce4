"""Passwords that are known by a command, a user's name or Markdown's layout. `§` stands for an invented one."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_ls.core.files.file import Content, MemoryFile
from recall_ls.core.files.kinds import Role, Tier
from recall_ls.core.rules.files.secret import secret
from recall_ls.core.secrets import MASK, find_secrets, mask_secrets
from recall_ls.core.text.lines import line_starts

STRONG = ["Summer2024!", "Tr0ub4dor&3", "Acme@2026", "xKqPzLmWvRt", "k9Lm#2xQ", r"a7\_Bq\*9z"]
FAIR = [*STRONG, "Otter2931", "s3cr3tW0rd"]
ANY = [*FAIR, "hunter2", "blue-tiger-42", "48151623"]
BLANKS = ["$DB_PASSWORD", "${PW1}", "<password1>", "********", "your-pw-1", "swordfish", "db1.env", "Xk29ab…", MASK]

COMMANDS = [
    *["sshpass -p § ssh -p 2222 pi@host", "`sshpass -p '§' scp a b:`", 'sshpass -p"§" ssh h', "Run sshpass -p§."],
    *["mysql -p§", "mysql -u root -p§ app", "/usr/bin/mariadb -h db1 -uroot -p'§' -e 'select 1'", "mysql.exe -p§"],
    *["docker exec -it mysql mysql -u mysql -p§", "ssh db 'mysqldump -p§' && echo 'done'", "mysqladmin password §"],
    *[
        "mysqldump \\\n  -u root \\\n  -p§ \\\n  app",
        "`mysql -u root\n  -p§`",
        "> mysql \\\n>   -p§",
        "用 mysql -p§连接",
    ],
    *["mysql -u root -p§; ls", "mysql -h 10.0.0.1 -P 3306 -p§|gzip", 'mysql -e "a; b" -p§', "sshpass -p \\\n  § ssh h"],
    *[
        "curl -u a:§ https://x.io",
        "curl -su 'a:§' x",
        'curl -H "A: b; c" --user "a@b.io:§"',
        "curl -ua:§",
        "curl -u :§",
    ],
    *["curl -u a:'§' x", 'curl -u "$USER:§" x', "curl --user=a:§", "curl https://x.io/?a=1&b=2 \\\n -u a:§"],
    *["redis-cli -a § ping", "redis-cli -h r1 AUTH §", "redis-cli AUTH default §", "redis-server --requirepass §"],
    *['mongosh "mongodb://h/db" -u mongo -p §', "docker login -u me -p § r.io", "az login -u me -p §", "http -a a:§ x"],
    *['ldapsearch -x -D "cn=a,dc=b" -w § -b x', "sqlcmd -S h -U sa -P '§'", "sqlcmd -S h `\n  -P §", "plink -pw § h"],
    *["smbclient //h/s -U a%§", r"smbclient -U 'CORP\a%§' -L h", "smbclient -U CORP/a%§", "xfreerdp /u:a /p:§ /v:h"],
    *[
        "htpasswd -b .htpasswd user01 §",
        "htpasswd -nbB user01 §",
        "htpasswd -c -B -b f u §",
        "htpasswd -bc f u § to add",
    ],
    *["mosquitto_pub -h h -p 1883 -u a -P § -t x", "mosquitto_passwd -b file1 user01 §", "ipmitool -U a -P § power on"],
    *["tool --password §", "tool --db-password '§'", "wget --http-password §", "tool --password \\\n  §"],
    *[
        "keytool -list -storepass §",
        "openssl pkcs12 -passin pass:§",
        "gpg --batch --passphrase § -c f",
        "lftp -u a,§ h",
    ],
    *["echo § | sudo -S ls", "echo '§'|sudo -k -S ls", "printf '%s\\n' \"§\" | sudo -S ls", "sudo -S ls <<< '§'"],
    *["echo 'a:§' | chpasswd", "echo a:§ | sudo chpasswd", "chpasswd <<< a:§", "echo § | passwd --stdin a"],
    *["echo § | docker login -u a --password-stdin", 'echo -e "§\\n§" | passwd a', "echo § | \\\n  sudo -S ls"],
    *["nmcli dev wifi connect Home5G password §", "nmcli con modify x wifi-sec.psk §", "wpa_passphrase Home5G §"],
    *["nmcli device wifi connect home password §", "zip -r -P § a.zip b", "unzip -P § a.zip", "7z a -p§ a.7z b"],
    *["7z a backup.zip dir -p§", "rar a -hp§ a.rar", "rabbitmqctl add_user user01 §", "net user user01 § /add"],
    *["sqlplus app/§@orcl", "CREATE USER 'a'@'%' IDENTIFIED BY '§';", "ALTER ROLE a WITH PASSWORD '§';"],
    *['ConvertTo-SecureString "§" -AsPlainText', "sshpass -p § ssh h 'mysql -p§'", "ldappasswd -w § -s §"],
    *["mysql -u git -p§", "htpasswd -n -b user01 §", "htpasswd -nbBC 10 user01 §", 'htpasswd -b file01 user01 "§"'],
    *["echo § | ssh h sudo -S id", "echo § | /usr/bin/sudo -p '' -S id", "mosquitto_sub -t # -P §"],
]
PAIRS = [
    *[
        "Login: admin / §",
        "Credentials: bob / §",
        "- **Login**: `bob` / `§`",
        "**Login:** **bob** / **§**",
        "Login: admin/§",
    ],
    *[
        "Creds: `bob:§`",
        "Credentials (staging): qa@acme.io / §.",
        "Test account: qa@acme.io / § (seeded)",
        "user/pass: bob / §",
    ],
    *["Username / password: Bob / §", "Login is `bob`/`§`", "Log in to the shop with admin / §", "Login: bob : §"],
    *[
        "Credenciais: bob / §",
        "Zugangsdaten: bob / §",
        "Логин/пароль: bob / §",
        "账号密码：bob / §，请保密",
        "账号：admin／§",
    ],
    *[
        "## Credentials\n\n- bob / §",
        "Login:\n```text\nbob:§\n```",
        "| Login | bob / § |",
        "Login for the shop: bob / §",
    ],
    *["Login: admin / § ^tr0a1b2c3d4e", "Default login (bob / §)", "Usuário/senha: bob / §", "ログイン: bob / §"],
    "Login for the shop (staging): bob / §",
    *["Login: josé  /  §", "测试账号：bob / §"],
]
TABLES = [
    "| Host | User | Password |\n|---|---|---|\n| web01 | user01 | § |\n| web02 | user02 | `§` |\n\na | b | host02",
    "Password | Host\n--- | ---\n§ | host01\n**§** | host02",
    "Host | **Admin password** | Notes\n:-- | :-: | --:\nhost01 | § (old) | Build2026\n- | § | x",
    "|Senha do banco|Host|\n|-|-|\n|§|host01|\n||host02|",
    "> | 用户 | 密码 |\n> | --- | --- |\n> | user01 | § |",
    "- Hosts\n  | User | Pass |\n  | --- | --- |\n  | user01 | § |",
    "| Run | Password |\n| --- | --- |\n| a \\| host01 | § |\n| `a|host01` | § |",
    "| App | Login |\n| --- | --- |\n| shop | bob / § |\n| blog | user01 |",
    "| App | User / Password |\n| --- | --- |\n| shop | user01/§ |",
    *["| Password | § |", "| Key | Value |\n|---|---|\n| **DB password** | `§` |\n| Host | host01 |", "Password | §"],
    *["|`DB_PASSWORD`|§|", "| Пароль: | § | host01 |", "| App | Password / PIN |\n|-|-|\n| a | § |"],
    "| db | Password | § |",
]
BELOW = [
    *[
        "Password:\n§",
        "## Password\n\n§\n\nhost01",
        "**Password**\n`§`",
        "**Wi-Fi password:**\n\n> §",
        "Password\n---\n§",
    ],
    *["- Password:\n  - §", "- Password ^tr0a1b2c3d4e\n  - `§` (rotate it)", "1. Senha\n   * §", "- Password:\n  §"],
    *["### Root password (prod)\n```text\n§\n```", "For all of the shop's hosts the password is:\n\n~~~\n§\n~~~"],
    *[
        "password: |\n  §",
        "密码：\n§",
        "Password\n: §",
        "Pass:\n§",
        "- Password:\n  ```\n  §\n  ```",
        "Password:\n\n    §",
    ],
    *["## Passwords\n- §\n- §\n- see host01", "Password of the router:\n§"],
]
PLACES = [
    *((place, FAIR) for place in ["Logins: al / §, bob / §", "## Logins\n\n- al / §\n- shop: bob / §"]),
    ("curl -d '{\n}' -u a:§", FAIR),
    ("Test client qa@acme.io / §; more", [*FAIR, "hunter2"]),
    *((place, ANY) for place in [*COMMANDS, *PAIRS, *TABLES, *BELOW]),
    *((place, FAIR) for place in ["Grafana (admin / §)", "`root:§`", "`user:§`", "SSH: bob / §", "Login: bob/§"]),
    *((place, FAIR) for place in ["tool --user a:§", "| db | password | § |", "| Password | the shop's | § |"]),
    *((place, STRONG) for place in ["Use admin/§", "- Password:\n- §", "root:§@tcp(db:3306)/app"]),
]


@pytest.mark.parametrize(("place", "values"), PLACES, ids=[place for place, _ in PLACES])
def test_a_real_password_is_masked_and_nothing_else(place: str, values: list[str]) -> None:
    for line_end in ["\n", "\r\n", "\r"]:
        for around in ["{}", "Notes\n\n{}\n\nMore\n"]:
            text = around.format(place).replace("\n", line_end)
            for value in values:
                assert mask_secrets(text.replace("§", value)) == text.replace("§", MASK), value


@pytest.mark.parametrize("place", [place for place, _ in PLACES])
def test_a_placeholder_passes_in_each_place(place: str) -> None:
    assert [value for value in BLANKS if find_secrets(place.replace("§", value))] == []


def test_a_quoted_password_is_masked_with_its_spaces_and_signs() -> None:
    for place in ["sshpass -p '§' ssh h", "curl -u 'a:§' x", 'echo "§" | sudo -S ls', "mysql -p'§'"]:
        assert mask_secrets(place.replace("§", "my 0tter; a|b.")) == place.replace("§", MASK)


def test_a_key_may_stand_apart_from_its_label_too() -> None:
    for place in ["## API key\n§", "| App | Token |\n|-|-|\n| a | § |", "| Secret | § |"]:
        assert mask_secrets(place.replace("§", "q8Zr2Lk9Xw4Tb7Nm1Vc5")) == place.replace("§", MASK)
        assert find_secrets(place.replace("§", "Summer2024!")) == []


@pytest.mark.parametrize(
    "text",
    [
        *[
            "mkdir -p Build2026",
            "ssh -p 2222 host01",
            "docker run -p 8080:80 img",
            "mysql -p dbname",
            "mysql -p shop2024",
        ],
        *["psql -p 5432", 'curl -u "$USER:$TOKEN"', "curl -u user01 host01", "curl -u a:$token2", "mysql -P 330600"],
        *[
            "mongosh && mkdir -p Build2026",
            "`mongosh` and `mkdir -p Build2026`",
            "Start mongo, then mkdir -p Build2026",
        ],
        *[
            "sshpass -e ssh h mkdir -p Build2026",
            "mongosh\nmkdir -p Build2026",
            "docker run --name mongo -p 27017:27017",
        ],
        *["docker compose -p shop2024 up", "docker login r.io; docker compose -p shop2024 up", "unzip -p backup2024 a"],
        *["docker run --user 1000:100000", "docker run --user app:group01", "mysql --port=3306 --protocol=tcp4x1"],
        *[
            "ansible --ask-pass host01",
            "psql --no-password shop2024",
            "ffmpeg --two-pass x264enc",
            "redis-cli -n 100000",
        ],
        *[
            "echo Build2026 | sudo tee f",
            "echo Build2026 | sudo -s",
            "echo Build2026 | sum",
            "htpasswd -c file1 user01",
        ],
        *[
            "nmcli dev wifi connect Home5G",
            "net user user01 /add",
            "cat password | sha256sum",
            "grep password | head20",
        ],
        *["sshpass -f pass1.txt ssh h", "openssl rsa -passin env:PW1", "mysql -p$(cat pw1)", "zip -r Build2026.zip a"],
        *[
            "Login: /auth/v2",
            "Login: OAuth2 / SSO",
            "Login: SSO / OAuth2",
            "Login: Google / Microsoft365",
            "Auth: JWT / RS256",
        ],
        *[
            "Login: email / Keycloak26",
            "Login: components/LoginV2",
            "Login: pages/Login2.tsx",
            "Login: feature/OPS-1234",
        ],
        *[
            "Credentials: aws/prod2024",
            "Credentials: ~/.aws/Prod2024",
            "Credentials: vault:Prod2024",
            "Login: db01:5432",
        ],
        *[
            "Account: acme / 123456789012",
            "Account: Acme / Project2024",
            "User: alice / team42",
            "User: alice / Windows11",
        ],
        *[
            "Login: admin / eu-west-1",
            "Login: https://x.io/Login2024",
            "Login: 2026/01/02",
            "Login: admin / user01@acme.io",
        ],
        *["chown root:group01 f", "postgres:16.2-Alpine3", "ubuntu:22@sha256:ab12", "user:123456", "user:pass@host01"],
        *[
            "scp f root@acme.io:Backup2024",
            "/admin/Report2024!",
            "admin/Report2024",
            "Login: admin / admin",
            "test:e2e-ci2",
        ],
        *[
            "Login: bob / Logout: 120000",
            "Roles: admin / editor2",
            "Admin: ops@acme.io / 5550100123",
            "admin/Nav#default",
        ],
        *["SSH: pi@web01:Backup2024", "docker login r.io or docker compose -p shop2024", "influx -password=$PW1"],
        *["sshpass -e ssh h docker compose -p shop2024", "wpa_passphrase home $PW > wlan01"],
        *["find /var/lib/mysql -perm0644", "deploy:Prod2024", "default: gpt-4o / Claude35x", "## Password\n![img1](a)"],
        *["SSH: ubuntu / web-prod-01", "Login: node:20-alpine3", "| User | Pass | Fail |\n|-|-|-|\n| a | 123456 | 0 |"],
        'sh -c "mysqldump -p" >dump01x "a"',
        "| Rate | Lowpass (Hz) | 14-16k% |\n|---|---|---|\n| a | Band2024 | b |",
        "| Suite | Pass | Fail |\n|---|---|---|\n| unit01 | 123456 | 0 |",
        "| User | Password hash | Password changed |\n|---|---|---|\n| user01 | a8f3c2d9e1 | Sprint12 |",
        "| Host | Auth | Jump |\n|---|---|---|\n| host01 | password | host02 |",
        "| Host | Password |\n|---|---|\n| host01 | see Vault2 |\n| host02 | set2x by ops |\n| host03 | 1Password |",
        *["| password | varchar(255) | NOT NULL |", "| Reset password | Ticket4411 |", "| password | string\\|null |"],
        *[
            "DB_PASSWORD=\nDB_HOST=host01",
            "password:\nhost01: a",
            "password:\n  secretRef1:\n    name: a",
            "PASS\nlogin2x",
        ],
        *["## Password\n\nArgon2id is used", "## Password\n\nOtter2931 asked for this", "- Password\n- Office365"],
        *[
            "- Password:\n- host01",
            "## Reset password\n\nTicket4411",
            "Second pass:\nmodel4x",
            "Password:\nroot@web01:~#",
        ],
        *[
            "It asks all of the users for a password\nhost01",
            "Password:\n```\nreset2fa.sh\n```",
            "Password:\nPORT2=host01",
        ],
    ],
)
def test_what_only_looks_alike_passes(text: str) -> None:
    assert find_secrets(text) == []


def assert_findings_are_what_is_masked(file: MemoryFile) -> None:
    starts = line_starts(file.text)
    spans = [finding.span for finding in secret.check(file, None)]
    reported = [(starts[span.line] + span.start, starts[span.line] + span.end) for span in spans]
    assert reported == [(start, end) for start, end, _ in find_secrets(file.text)]


def topic(text: str) -> MemoryFile:
    return MemoryFile(Path("a.md"), Tier.REGISTER, Role.TOPIC, Content(text))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("row", ["| host01 | § |", "host01 | §", "- | §", "# | §"])
def test_each_row_of_a_long_table_is_reported(row: str, line_end: str) -> None:
    lines = ["Host | Password", "--- | ---", *[row.replace("§", "Otter2931")] * 200, "", "host01 | host02", ""]
    file = topic(line_end.join(lines))
    assert len(find_secrets(file.text)) == 200
    assert_findings_are_what_is_masked(file)
    assert_findings_are_what_is_masked(file.revised(Content(file.text.replace("Password", "Build"))))


@pytest.mark.parametrize("place", [*BELOW, *TABLES, "## Login\n\nbob / §", "mysql \\\n-p§", "# | Password\n-|-\n1 | §"])
def test_a_label_counts_wherever_a_chunk_ends(place: str) -> None:
    for above in range(26, 36):
        file = topic("# Note\n" * above + "\n" + place.replace("§", "Otter2931") + "\n\n" + "# Note\n" * 20)
        assert find_secrets(file.text)
        assert_findings_are_what_is_masked(file)


PIECES = [place.replace("§", "Otter2931") for place, _ in PLACES] + ["# Note\n" * 14, "## Password", "Otter2931"] * 20


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["\n", "\n\n", "\r\n", " "])), max_size=30))
def test_findings_and_masks_agree(pieces: list[tuple[str, str]]) -> None:
    text = "".join(piece + joint for piece, joint in pieces)
    assert_findings_are_what_is_masked(topic(text))
    assert len(line_starts(mask_secrets(text))) == len(line_starts(text))


@pytest.mark.parametrize(
    "unit",
    [
        *[
            "mysql -a ",
            "mysql.exe -pa ",
            "x=curl -u a:b ",
            "mysql '",
            "mysql \\\n",
            "\n-a",
            "docker login -a ",
            "--password ",
        ],
        *[
            "echo a|",
            "echo '",
            "sudo -S <<<",
            "htpasswd -b -c ",
            "a/a1",
            "admin:a1@",
            "login: a / ",
            "/",
            "`",
            "*",
            "\n",
        ],
        *["|", "password|", "|password|\n|-|\n", "|-\n", "|a", "password\n", "password:\n\n", "password ", "| |\n"],
    ],
)
@pytest.mark.slow
def test_a_huge_text_is_read_in_one_pass(unit: str) -> None:
    """A search that starts over at each repeat would take minutes."""
    text = f"Password | Login\n-|-\nmysql -a {unit * (100_000 // len(unit))}\n\nsshpass -p Otter2931"
    assert mask_secrets(text).endswith(f"sshpass -p {MASK}")
