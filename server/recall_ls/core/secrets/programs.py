"""The programs that take a password as an argument.

Spaces separate the programs of one usage, which is a pattern for what stands right before the password. In it, a space
is any gap between arguments, and these words have a meaning:

| `WORD`   | any argument           | `OPTION` | an option, perhaps with a number  |
| `ARGS`   | some arguments         | `FIRST`  | no other argument stands before   |
| `USER`   | a user's name          | `FINAL`  | one argument is left              |
| `QUOTE`  | a quote, if any        | `HOST`   | the password ends at its last `@` |
"""

_USAGES = {
    # With a space, MySQL takes the word for a database and asks for the password.
    "mysql mariadb mysqldump mariadb-dump mysqlimport mysqlcheck mysqlshow mysqlpump mysqlbinlog mysqlsh mysqlslap "
    "mariadb-check mariadb-import mariabackup xtrabackup mycli": "-p",
    "mysqladmin mariadb-admin": "-p|password ",
    "mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles cqlsh cypher-shell "
    "rabbitmqadmin influx rdesktop psexec PsExec useradd usermod": "-p(?!assw) ?",
    "redis-cli valkey-cli keydb-cli redis-benchmark": "-a ?|(?:AUTH|auth) (?:WORD )??FINAL|requirepass ",
    "sqlcmd SQLCMD bcp osql isql tsql ipmitool mosquitto mosquitto_pub mosquitto_sub mosquitto_rr": "-P ?",
    "sqlplus": "USER/HOST",
    "CREATE ALTER GRANT create alter grant": "(?i:identified (?:with WORD )?by |password (?=['\"]))",
    "sshpass": "FIRST(?:-v |-P WORD )*-p ?",
    "ssh-keygen": "-[NP] ",
    "plink pscp psftp putty": "-pw ",
    "xfreerdp xfreerdp3 wlfreerdp cmdkey": "/p(?:ass)?:",
    "docker podman buildah nerdctl skopeo helm oras crane oc az cf fly": "login ARGS-p(?:=| )?",
    "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapcompare ldapmodrdn": "-[xLZ]{0,5}w ?",
    "ldappasswd slappasswd": "-[was] ?",
    "snmpget snmpwalk snmpset snmpbulkwalk": "-[AX] ",
    "curl": "(?:-[A-Za-z]{0,5}[uU] ?|--(?:proxy-)?user(?:=| ))USER:",
    "http https xh": "(?:-a |--auth(?:=| ))USER:",
    "etcdctl ab": "(?:-[uA] |--user(?:=| ))USER:",
    "lftp": "-u USER,",
    "smbclient rpcclient smbcacls smbget smbtree samba-tool winexe": "(?:-U ?|--user(?:name)?(?:=| ))USER%",
    "net": "FIRSTuser WORD |/user:WORD |-U ?USER%",
    "zip unzip zipcloak": "-[a-z]{0,4}P ?",
    "7z 7za 7zr 7zz rar unrar": "-h?p",
    "openssl": "-k |-pass(?:in|out|word)? QUOTEpass:|passwd (?:OPTION )+",
    "security": "(?:add-[a-z]+-password|[a-z]+-keychain) ARGS-[wp] ",
    # With `-n`, no file stands before the user.
    "htpasswd": r"(?=-\w*n)(?:OPTION )++WORD |(?=-\w*b)(?:(?!-\w*n)OPTION )++(?!-)WORD WORD ",
    "mosquitto_passwd": "-b (?:OPTION )*+WORD WORD ",
    "nmcli": r"(?:password|[a-z0-9-]+\.(?:psk|password)) ",
    "wpa_passphrase": "FIRSTWORD ",
    "rabbitmqctl": "(?:add_user|change_password|authenticate_user) WORD ",
    "ConvertTo-SecureString": "FIRST(?:-String )?|-String ",
}
USAGE_OF = {program: usage for programs, usage in _USAGES.items() for program in programs.split()}

SIGNS = ("nmcli", "sqlplus", "rabbitmqctl", "redis-cli", "net use", "freerdp", "identified ")
SIGNS_WITH_PASS = ("wpa_pass", "password '", "mysqladmin", "/pass:")
"""A command that has a password and no option has one of these, in lower case."""
