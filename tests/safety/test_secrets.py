"""Fake secrets are put together here, so that no scanner takes this file for a leak."""

import random
from string import ascii_letters, digits

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from acquis.safety import find_secrets, redact, visible

BODY = "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1A2"
HEX = "9f86d081884c7d659a2feaa0c55ad015"
UUID = "550e8400-e29b-41d4-a716-446655440000"
COMMIT = "2fd4e1c67a2d28fced849ee1bb76e7391b93eb12"
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
TOKENS = [
    *(prefix + BODY for prefix in ("ghp_", "ghs_", "github_pat_11AB_", "glpat-", "AIza", "ya29.")),
    *(prefix + BODY for prefix in ("sk-", "sk-ant-api03-", "sk-proj-", "hf_", "gsk_", "npm_")),
    *(prefix + BODY for prefix in ("sk_live_", "rk_test_", "whsec_", "xoxb-1234-", "pypi-Ag")),
    *(prefix + HEX for prefix in ("dop_v1_", "shpat_", "dapi", "pul-", "xkeysib-", "hvb.")),
    "AKIA" + "IOSFODNN7EXAMPLE",
    "hvs." + BODY,
    "123456789:AA" + BODY,
    f"SG.{BODY[:22]}.{BODY}",
    f"eyJ{BODY}.eyJ{BODY}.{BODY}",
]


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("frame", ["use {} here", "`{}`", '{{"k":"{}"}}', "a\\n{}", "clé:{}."])
def test_a_token_is_redacted_whole(token, frame):
    text, kinds = redact(frame.format(token))
    assert (text, len(kinds)) == (frame.format("[redacted]"), 1)


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("postgres://app:{}@db.example:5432/shop", "hunter2"),
        ("postgres://app:{}@db.example/shop", "p@ss:w0rd"),
        ("postgres://app:{}@db.example/shop", "ab/cd+ef"),
        ("redis://:{}@localhost", "secret"),
        ("smtp://me@example.com:{}@mail.example", "tiger"),
        ("https://bot:{}@registry.example/@scope/name", "s3cr3t"),
        ("Authorization: Bearer {}", BODY),
        ("-H 'authorization: Basic {}'", "dXNlcjpwYXNz"),
        ("DB_PASSWORD={} npm start", "correcthorse"),
        ("DB_PASS={}", "correcthorse"),
        ("password: {}", "hunter2"),
        ("host=db password={} sslmode=require", "correct-horse"),
        ("https://{}@git.example/shop.git", HEX),
        ("https://files.example/a?sv=1&sig={}", BODY),
        ("Cookie: session={}; theme=dark", HEX),
        ("password={}&user=me", "hunter2"),
        ("Server=db;Password={};Timeout=3", "Xy7!kq"),
        ('{{"password": "{}"}}', "swordfish"),
        ("passphrase = '{}'", "correct horse battery staple"),
        ("The password is {}.", "Tr0ub4dor&3"),
        ("mot de passe : {}", "Soleil2026!"),
        ("**Password:** {}", "Soleil2026!"),
        ("tool --password {} --verbose", "hunter22"),
        ("mysql -u root -p{} shop", "hunter2"),
        ("curl -u admin:{} https://example.com", "hunter2"),
        ("aws_secret_access_key = {}", "wJalrXUtnFEMI/K7MDENG/" + "bPxRfiCYEXAMPLEKEY"),
        ("x-api-key: {}", HEX),
        ("HEROKU_API_KEY={}", UUID),
        ("https://example.com/?access_token={}&page=2", BODY),
        ("client_secret: '{}'", BODY),
        ("AccountKey={};Suffix=core", BODY + "=="),
        ("https://hooks.slack.com/services/{}", "T0001/B0002/" + BODY),
        ("AZURE_OPENAI_KEY={}", HEX),
        ("curl 'https://maps.example/geocode?q=Lyon&key={}&lang=fr'", BODY),
        ("DB_PASSWORD={}", "xK9mP" + ".qL2vN8w"),
        ("DB_PASSWORD={}", "correct" + ".horse.battery"),
        ("DB_PASSWORD={}", "пароль" + "длинный"),
        ('DB_PASSWORD="{}"', "Tiger" + "(moon)9"),
        ("SECRET_KEY = '{}'", "a[" + BODY + '"(x'),
        ('password: "{}"', "[Pass" + "]word!"),
        ('os.environ["API_KEY"] = "{}"', BODY[:20]),
        ('os.getenv("DB_PASSWORD", "{}")', "hunter2"),
        ('config.setPassword("{}");', "hunter2"),
        ('requests.get(url, auth=("me", "{}"))', "swordfish"),
        ('curl -d "{{\\"password\\": \\"{}\\"}}"', "swordfish"),
        ("<password>{}</password>", "swordfish"),
        ("curl -su admin:{} https://example.com", "swordfish"),
        ("curl -s \\\n  -u 'admin:{}' \\\n  https://example.com", "sword fish"),
        ("curl.exe -b 'a=1; b=2' -u admin:{} example.com", "swordfish"),
        ("Run curl with -u admin:{} instead.", "hunter2"),
        ("mysql -p{} shop", "12345"),
        ('password = "{}"', "my(Secret)" + "Pass"),
        ("password: {} # staging", "swordfish"),
        ("BOT={}", f"{BODY[:24]}.{BODY[:6]}.{BODY}"),
        ("redis-cli -h cache -a {} ping", "swordfish"),
        ("echo '{}' | docker login -u me --password-stdin", "swordfish"),
        ("any-tool -u me -p {}", "hunter2"),
        ("app:{}@tcp(db:3306)/shop", "swordfish"),
        ("CREATE USER app WITH PASSWORD '{}';", "swordfish"),
        ("create user app identified by '{}';", "swordfish"),
        ("- name: DB_PASSWORD\n  value: {}\n- name: PORT", "swordfish"),
        ('{{"name": "API_TOKEN", "value": "{}"}}', HEX),
        ('{{"name":"DB_PASSWORD","value":"{}"}}', "swordfish"),
        ('{{"value":"{}","name":"DB_PASSWORD"}}', "swordfish"),
        ('{{\\"name\\":\\"DB_PASSWORD\\",\\"value\\":\\"{}\\"}}', "swordfish"),
        ('{{"Name":"/db/password","Type":"SecureString","Value":"{}"}}', "swordfish"),
        ("ParameterKey=DbPassword,ParameterValue={}", "swordfish"),
        ("DB_PASSWORD={}", "$uper" + "S3cret9"),
        ('DB_PASSWORD="{}"', "$uper" + "S3cret9"),
        ("DB_PASSWORD='{}'", "$uper" + "S3cret9"),
        ("DB_PASSWORD='{}'", "$word" + "fish"),
        ("mysql -p'{}' shop", "$word" + "fish"),
        ("postgres://bob:{}@db/app", "$uper" + "S3cret9"),
        ("postgres://bob:{}@db/app", "p@ss9Xw" + "/2Lq"),
        ("postgres://bob:{}@db.example/app?user=a@b", "a/b:9" + "@Xw@2Lq"),
        ("git+https://bot:{}@git.example/team/app@main", "hunter2"),
        ("| password | {} |", "xK9mP" + ".qL2vN8w"),
        ("Use | **API key** | `{}` | staging | there", HEX),
        ("| user | password |\n|---|---|\n| deploy22 | {} |\n\n| a | hunter3 |", "hunter2"),
        (" id | password\n----+---------\n  1 | {}\n(1 row)", "hunter2"),
        ("Command '['mysql', '-u', 'root', '-p{}']' returned 1", "swordfish"),
        ('["curl","-u","bob:{}","https://example.com"]', "swordfish"),
        ("invalid value '{}' for '--password <PASSWORD>'", "swordfish"),
        ("db_password\n  Too short [type=too_short, input_value='{}', input_type=str]", "hunter2"),
        ("near 'IDENTIFIED BY '{}'' at line 1", "swordfish"),
        ("CREATE USER app WITH PASSWORD '{}';", "sword''fish"),
        ("jdbc:oracle:thin:scott/{}@db:1521/orcl", "swordfish"),
        ("printf '%s' {} | docker login --password-stdin", "swordfish"),
        ("any-tool put --name /db/password --value '{}'", "swordfish"),
        ("curl -b 'theme=dark; sessionid={}' example.com", HEX),
        ("A temporary password is generated for root@localhost: {}", "hunter2"),
        ("['sshpass', '-p', '{}', 'ssh']", "swordfish"),
        ("DBPW={}", "swordfish"),
        ("The staging password:\n\n```\n{}\n```", BODY[:16]),
        ("## Password\n\n{}\n", BODY[:16]),
        ("SMTP_PSW={}", "swordfish"),
        ("Пароль: {}", "hunter2"),
        ("密码：{}", "hunter2"),
        ("vault login {}", "s." + BODY[:16]),
        ("wandb login {}", COMMIT),
        ("127.0.0.1:6379> AUTH {}", BODY[:12]),
        ('dotnet user-secrets set "Db:Password" "{}"', BODY[:12]),
        ("mc alias set local http://localhost:9000 admin {}", "swordfish"),
        ("heroku config:set STRIPE={}", BODY[:22]),
        ("DB_PASSWORD='{}'", "hunter" + "$ABC9"),
        ("DB_PASSWORD={}", "$uper" + ".S3cret9"),
        ("postgres://bob:{}@db/app,bob@example.com", "12#x@ss" + ".wo/2Lq"),
        ("ftp://bob:{}@files/app", "p@ss9Xw" + "/2Lq"),
        ("| Admin password (staging) | {}", "xK9\\|mP" + ".qL2"),
        ("The password for the staging box is {}, for now.", "hunter2"),
        ("The staging key is {}.", HEX),
        ("It worked with {} in the box.", BODY),
        ("TOKEN={} make", BODY * 20),
        ("key:\n{}\nthen restart", f"{BEGIN}\n{BODY}\n{BODY}\nAb==\n{END}"),
        ("key: {}\nthen restart", f"{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n{BODY}\n{BODY}\nAb=="),
        ('"key": "{}", "id": 1', f"{BEGIN}\\n{BODY}\\n{END}"),
    ],
)
def test_a_secret_is_known_by_its_place(frame, secret):
    assert redact(frame.format(secret))[0] == frame.format("[redacted]")


ORDINARY = [
    "vault login username=ci-2024",
    "AUTH XOAUTH2",
    "密码：至少8位字符",
    'dotnet user-secrets set "Api:Url" "http://localhost:5000"',
    f"BUILD_ID={BODY[:22]}",
    f"Fixed in {COMMIT} and {COMMIT[:7]}; request {UUID}; sha256:{HEX}{HEX}",
    f"Idempotency token: {UUID}",
    "Use a Bearer token, not basic authentication. Bearer authentication is simpler.",
    "Authorization: Bearer $TOKEN, Bearer <token> or Bearer YOUR_ACCESS_TOKEN",
    "postgres://user:password@localhost, mysql://root:${DB_PASSWORD}@db, x://u:<pass>@h",
    "http://localhost:8080/users/@me and ssh://git@example.com:2222/a/b@v1",
    "password = os.environ['DB_PASSWORD']; token = process.env.GITHUB_TOKEN",
    "password: string; apiKey: config.apiKey; secret = load_secret(name)",
    "API_KEY=your-api-key-here PASSWORD=changeme TOKEN=xxxxxxxxxxxx SECRET=$SECRET",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "The password is required. Password: minimum 8 characters. The password is base64-encoded.",
    "login(password=new_password, access_token=refreshTokenV2, max_token=100000)",
    "PWD=/home/me/shop and private_key: ~/.ssh/id_ed25519",
    "Use sk-learn-compatible-estimators-everywhere and task-runner-for-the-whole-repository",
    f"The file starts with {BEGIN} and ends with {END}.",
    "mysql -u root -p shop, or mysql --port=3306",
    "GOOGLE_APPLICATION_CREDENTIALS=service-account.json SSH_PRIVATE_KEY=id_ed25519",
    f"CREDENTIALS=keys/shop-{HEX[:12]}.json DB_PASSWORD_FILE=/run/secrets/db2",
    "docker run --name mysql -p3306:3306, or docker run --name mongo -p 127.0.0.1:27017:27017",
    "find /var/lib/mysql -print; mysql -P3306 -p",
    r"mysql -u app -p\$APP_PASSWORD, mysql -p\${APP_PASSWORD} or mysql -p$(cat pw)",
    'mysql -u app -p"$APP_PASSWORD"\nmysql -ppassword\nThen redis-cli -a "$PW" ping',
    "postgres://user:secret@db, postgres://shop:shop@db, curl -u user:pass, user:pw@tcp(db)",
    "DB_PASSWORD=secret API_TOKEN=TOKEN_GOES_HERE SECRET_KEY=some-long-random-string",
    "CREATE USER app WITH PASSWORD '<new password>';",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password",
    f"The token bug came with {COMMIT}. The cache key is {HEX}. KMS_KEY_ID={UUID}",
    f"See https://docs.example/d/{BODY}/edit, request req_{BODY}, and dist/{BODY}.js",
    f"ssh-ed25519 AAAA{BODY} has the fingerprint SHA256:{BODY}",
    "--- PASS: TestTokenRefresh401 (0.02s), password: Optional[str], with --pwd D:/shop2",
    "GITHUB_TOKEN=ghp_" + "x" * 36 + " API_KEY=YOURAPIKEY VAULT_SECRET=secret/data/shop",
    "Run unzip and then grep -P 'a+b', or use mysql with the -pwd flag.",
    "DB_PASSWORD=$dbPassword2 API_KEY=$s3AccessKey PGPASSWORD='$PGPASS' PASSWORD='$password'",
    "| password | varchar(255) |\n| token | The token of user 42 |\n| API_KEY | `$API_KEY` |",
    "| test | pass | python3.12 |\ncat password | sha256sum",
    "mysql -u root -p shop_2024; invalid value 'nowhere' for '--password-file <PATH>'",
    "| token | 2024-01-02T10:00:00Z | and postgres://db:5432/app?user=bob@example.com",
    "Postgres16 checks it, and the password is hashed with argon2id.",
]


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == (text, ())


def test_check_finds_no_secret_in_what_the_scribes_wrote(brain):
    """Files quote, fold and label a text, and put hashes and sessions beside it."""
    observations = [
        {"pattern_id": f"reset-{n}-password", "title": text, "lesson": text, "outcome": "validated"}
        for n, text in enumerate(ORDINARY)
    ]
    for project in ("shop", "blog"):
        for number in range(3):
            session = f"{BODY}{number}"
            brain.close({"project": project, "session": session, "observations": observations})
    assert len(brain.context(project="new").patterns) > 1
    assert [problem for problem in brain.check() if "secret" in problem.message] == []


@pytest.mark.parametrize("size", [24, 32, 48])
@pytest.mark.parametrize("frame", ["ACME_KEY={}", "Our token for Acme, {}, expires in May."])
def test_a_secret_of_no_known_shape_is_known_by_how_random_it_is(frame, size):
    chance = random.Random(size)
    secrets = ["".join(chance.choices(ascii_letters + digits, k=size)) for _ in range(200)]
    assert sum(secret in redact(frame.format(secret))[0] for secret in secrets) <= 6


def test_secrets_are_found_with_their_lines():
    text = f"one\n{BEGIN}\n{BODY}\n{END}\n\nTOKEN={TOKENS[0]}\n"
    assert [it[:2] for it in find_secrets(text)] == [(2, "private key"), (6, "GitHub token")]


@pytest.mark.parametrize("hidden", ["\u200d", "\u200c", "\u200b", "\ufe0f", "\xad", "\x1b[0m"])
def test_a_hidden_character_cannot_split_a_token(hidden):
    assert redact(visible(hidden.join(TOKENS[0])))[0] == "[redacted]"


PIECES = [
    *TOKENS[::4],
    BEGIN,
    END,
    BODY,
    "password",
    "token",
    "Bearer ",
    "x://",
    "curl -u ",
    "_KEY",
    HEX,
    "', '-p",
    "mysql",
    *"|$/=:@ \n\"'[]-a1",
]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_redacted_text_holds_no_secret(text):
    redacted, kinds = redact(text)
    assert (redact(redacted), find_secrets(redacted)) == ((redacted, ()), [])
    assert bool(kinds) == (redacted != text)
