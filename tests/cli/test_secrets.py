"""Secrets are hidden wherever they stand, and the settings around them stay."""

import json
import shlex

import pytest

SECRET = "s3cr3t"

# Each is a command line, in which «...» marks what must become REDACTED.
COMMANDS = r"""
train --auth «me:s3cr3t» --lr 1
train --pwd «s3cr3t» --db-pass «s3cr3t» --pass=«s3cr3t» wandb.key=«s3cr3t»
train --password=«s3cr3t,a=b;c» '--api-key=«s3cr3t and more»' --token «1234567890»
curl -u me:«s3cr3t» --user=me@x.org:«s3cr3t» -ume:«s3cr3t» --proxy-user 'me:«s3cr3t x»'
curl -H 'X-Api-Key: «s3cr3t»' -H X-Auth-Token:«s3cr3t» -H 'Cookie: «a=s3cr3t; b=s3cr3t»'
curl -H 'Authorization: Basic «s3cr3t»' Authorization: Bearer «s3cr3t»
train --options a=1,token=«s3cr3t»,b=2 token=«s3cr3t,s3cr3t»,b=2 --env=A=1,HF_TOKEN=«s3cr3t»
train 'host=db password=«s3cr3t» user=me' 'password=«s3cr3t» host=db'
train "host=db password = «'s3cr3t \' s3cr3t'» user=me"
train 'Server=db;Uid=me;Pwd=«s3cr3t s3cr3t»;Encrypt=yes' 'Password=«s3cr3t x»;User Id=me'
train 'Driver={ODBC Driver 18};PWD=«{s3cr3t}};s3cr3t}»;Database=d'
train 'AccountName=a;AccountKey=«s3cr3t/+==»;EndpointSuffix=core.windows.net'
train 'Endpoint=sb://bus/;SharedAccessKeyName=root;SharedAccessKey=«s3cr3t=»'
train 'BlobEndpoint=https://a/;SharedAccessSignature=«sv=1»&sig=«s3cr3t»'
train 'jdbc:sqlserver://db:1433;user=me@srv;password=«s3cr3t»;encrypt=true'
train 'jdbc:mysql://db/d?user=me&password=«s3cr3t»&ssl=1' jdbc:oracle:thin:me/«s3cr3t»@db:1521
train redis://:«s3cr3t»@db:6379/0 'pg://me:«s3cr3t#?/s3cr3t»@db/d' a=x://u:«s3cr3t»@h,b=y://h/a@b
train me:«s3cr3t»@db.example:5432 'me:«s3cr3t»@tcp(db:3306)/d' https://x-token:«s3cr3t»@h/repo
train https://hooks.slack.com/«services/s3cr3t» «eyJhbGciOiJIUzI1NiJ9.eyJzM2NyM3Qi.s3cr3t»
mc alias set store https://minio:9000/ me «s3cr3t» --api S3v4
mc alias set --api S3v4 store https://minio:9000 me «s3cr3t»
bash -c 'mc alias set store https://minio:9000 me «s3cr3t» && train data out'
/usr/bin/htpasswd -c -b -C 10 /etc/htpasswd me «s3cr3t»
htpasswd -nbB me «s3cr3t» htpasswd -c users me train
sshpass -p «s3cr3t» ssh -p 22 host mysql -u me -p«s3cr3t» docker login -u me -p «s3cr3t»
bash -c 'HF_TOKEN=«s3cr3t» python train.py' 'wandb login «0123456789abcdef0123456789abcdef01234567»'
bash -c 'export PGPASSWORD=«"s3cr3t x"»; curl -u "me:«s3cr3t x»" h --pwd «s3cr3t» --lr 1'
train '{"a": {"api_key" : "«s3cr3t\"s3cr3t»"}, "args": ["--token", "«s3cr3t»", "--lr"], "b": 1}'
train '{"inner": "{\"token\": \"«s3cr3t»\", \"lr\": 1}", "empty": "--token=", "b": "c"}'
train "{'password': '«s3cr3t»', 'lr': 1}" 'Namespace(lr=1, hub_token=«s3cr3t»)'
train '+db.password=«s3cr3t s3cr3t»' 'token=«${oc.env:HF_TOKEN,s3cr3t}»' 'token=${oc.env:T,null}'
git clone https://«s3cr3ts3cr3ts3cr3ts3cr3t»@git.example/x
wandb login «local-s3cr3ts3cr3ts3cr3ts3cr3t»
train '+db={user:me,password:«s3cr3t»}' 'credentials=«{user: me, key: s3cr3t}»'
git clone https://«s3cr3t»@h/a git+https://«s3cr3t»:«x-oauth-basic»@h/a redis://«s3cr3t»@db:6379
aws configure set aws_secret_access_key «s3cr3t» --profile work
git config --global user.password «s3cr3t»
npm config set //registry.example/:_authToken «s3cr3t»
train WANDB_API_KEY «s3cr3t» --opts LR 1 DB.PASSWORD «s3cr3t» STEPS 2
/usr/bin/redis-cli -p 6379 -a «s3cr3t» ping
bash -c 'mongosh -u me -p «s3cr3t» && sqlcmd -P «s3cr3t» && wandb login --relogin «s3cr3t»'
gh secret set HF_TOKEN --body «s3cr3t»
aws ssm put-parameter --name db_password --value «s3cr3t»
curl -u «s3cr3t»: https://host smbclient -U me%«s3cr3t» share
redis-cli -h host AUTH «s3cr3t»
poetry config pypi-token.pypi «s3cr3t»
helm registry login host -u me -p «s3cr3t»
train --api-keys «s3cr3t» «s3cr3t» --lr 1 tokens.hub=«s3cr3t» 'api_keys[0]=«s3cr3t»'
""".strip().splitlines()

ORDINARY = r"""
python -u train.py --max_tokens 5 --tokenizer gpt2 --eos_token '</s>' --think_token '<think>'
train --forward_pass fast cls_pw=1.0 --metric pass@1 pass@1=0.5 --img_token=32000 --mode_token [CLS]
train --text_key text --sort-key=length --password_file /run/pw --token '$HF_TOKEN' --author me
docker run -u 1000:1000 -p 80:80 -v '$PWD:/work' -e PWD=/work image:tag@sha256:0a docker://i:t@sha256:0a
train task:recall@10 model:org/name@main db@package=mysql ssh://git@host:22/x git@host.org:a/b
srun -p gpu -w login -u http://host:80/a@b --user me --no-auth data.csv --use_auth_token --lr 1
train out/sk-learn-baseline-with-a-long-name hf_model_with_a_rather_long_plain_name
train 'a=1,max_tokens=2;b=3' 'token=${oc.env:HF_TOKEN}' '{"token": null, "pad_token": "x"}'
train --tokens 4096 tokens=1.5B 'tokens=[1,2]' --special_tokens a b --tokenizer.path x
docker run -e HF_TOKEN image ls -a data postgres://me@db/d abfss://box@store.example/a
python mongo_loader.py -p 4 --value 3
train --db mysql -p 3306 sample_token data.csv https://git@host/a secrets.yaml:3
bash -c 'export HF_TOKEN && train'
bash -c 'HF_TOKEN= train --token "$(cat key)" --lr 1' 0123456789abcdef0123456789abcdef01234567
""".strip().splitlines()


def plain(marked):
    return marked.replace("«", "").replace("»", "")


def hidden(marked):
    first, *parts = marked.split("«")
    return first + "".join("REDACTED" + part.split("»")[1] for part in parts)


@pytest.fixture
def recorded(runlens):
    def run(words):
        description = json.loads(runlens("describe", "--format", "json", "--", *words).stdout)
        return shlex.split(description["command"])

    return run


@pytest.fixture
def logged(runlens, tmp_path):
    """What a record keeps of settings that a run logged."""

    def run(settings):
        line = {"metrics": {"loss": 1}, "dimensions": settings}
        (tmp_path / "metrics.jsonl").write_text(json.dumps(line) + "\n")
        return json.loads(runlens("report", tmp_path, "--format", "json").stdout)["dimensions"]

    return run


@pytest.mark.parametrize("line", COMMANDS + ORDINARY)
def test_a_command_loses_its_secrets_and_nothing_else(recorded, line):
    expected = shlex.split(hidden(line))
    assert recorded(shlex.split(plain(line))) == expected
    assert recorded(expected) == expected


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_that_was_logged_as_one_text(logged, line):
    once = logged({"command": shlex.join(shlex.split(plain(line)))})
    assert SECRET not in once["command"]
    assert logged(once) == once


def test_logged_settings(logged):
    variables = [{"value": SECRET, "name": "HF_TOKEN"}, {"lr": 0.001}]
    found = logged(
        {
            "wandb/key": SECRET,
            "time/token": "0.25",
            "variables": json.dumps(variables),
            "table": f"|lr|1|\n| api key | {SECRET} |\n|b|2|",
            "yaml": f"db:\n  password: {SECRET} {SECRET}\n  port: 1",
            "key": f"-----BEGIN RSA PRIVATE KEY-----\n{SECRET}",
        }
    )
    assert SECRET not in json.dumps(found)
    assert found["time/token"] == "0.25"
    assert json.loads(found["variables"]) == [variables[0] | {"value": "REDACTED"}, variables[1]]
    assert found["table"].endswith("|b|2|")
    assert found["yaml"].endswith("port: 1")


def test_a_config_and_a_framework_in_a_description(runlens, tmp_path):
    config = tmp_path / "c.yaml"
    config.write_text(f"dsn: host=db password={SECRET}\nargs: [--pwd, 12, -n, 3]\nmy_token: <x>")
    flags = ["--config", config, "--framework", f"x=git+https://me:{SECRET}@host/x"]
    run = json.loads(runlens("describe", "--format", "json", *flags).stdout)
    assert run["config"] == {
        "dsn": "host=db password=REDACTED",
        "args": ["--pwd", "REDACTED", "-n", 3],
        "my_token": "<x>",
    }
    assert run["frameworks"] == {"x": "git+https://me:REDACTED@host/x"}


def test_an_excerpt_stars_a_secret_and_keeps_its_caret(runlens, tmp_path):
    (tmp_path / "c.json").write_text(f'{{"token": "{SECRET}", "lr": ?}}')
    *_, line, caret = runlens("config", tmp_path / "c.json", status=2).stderr.splitlines()
    assert line.endswith('{"token": ********, "lr": ?}')
    assert line[caret.index("^")] == "?"


def test_an_error_does_not_repeat_a_secret_argument(runlens):
    message = runlens("describe", "train.py", "--hf-token", SECRET, status=2).stderr
    assert "REDACTED" in message
    assert SECRET not in message


@pytest.mark.parametrize(
    "override",
    [
        "+hf_token=x",
        "~hf_token=x",
        "hf_token.a=x",
        "+tokens.hub=x",
        "api_keys[0].a=x",
        "+url=x",
        f"hf_token=[{SECRET}",
    ],
)
def test_a_failed_override_does_not_show_a_secret(runlens, tmp_path, override):
    url = f"https://me:{SECRET}{'x' * 60}@host"
    tree = {"hf_token": SECRET, "tokens": {"hub": SECRET}, "api_keys": [SECRET], "url": url}
    (tmp_path / "c.json").write_text(json.dumps(tree))
    message = runlens("config", tmp_path / "c.json", "--set", override, status=2).stderr
    assert "REDACTED" in message
    assert SECRET not in message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.yaml", f"tokens:\n  hub: {SECRET}: x\n"),
        ("c.yaml", f"password: *{SECRET}\n"),
        ("c.yaml", f"password: !!int {SECRET}\n"),
        ("c.json", f'{{"credentials": {{\n "s3": {SECRET}\n}}}}'),
        ("c.toml", f'[credentials]\ns3 = "{SECRET}" x\n'),
    ],
)
def test_a_faulty_line_under_a_secret_key(runlens, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    message = runlens("config", tmp_path / name, status=2).stderr
    assert "******" in message
    assert SECRET not in message


def test_a_config_that_is_written_back_keeps_its_values(runlens, tmp_path):
    (tmp_path / "c.yaml").write_text(f"hf_token: {SECRET}\nlr: 1\n")
    written = runlens("config", tmp_path / "c.yaml", "--set", "lr=2").stdout
    assert written == f"hf_token: {SECRET}\nlr: 2\n"


def test_what_lies_under_a_secret_key_and_secrets_as_keys(runlens, tmp_path):
    config = {
        "tokens": {"hub": SECRET, "spare": [SECRET], f"{SECRET}-{SECRET}-{SECRET}": "me"},
        "data": {"tokens": 4096, "special_tokens": ["a"], "tokenizer": "gpt2"},
        "mirrors": {f"https://me:{SECRET}1@h": 1, f"https://me:{SECRET}2@h": 2},
    }
    (tmp_path / "c.json").write_text(json.dumps(config))
    run = json.loads(runlens("describe", "--format=json", "--config", tmp_path / "c.json").stdout)
    assert run["config"] == {
        "tokens": {"hub": "REDACTED", "spare": ["REDACTED"], "REDACTED": "REDACTED"},
        "data": config["data"],
        "mirrors": {"https://me:REDACTED@h": 1, "https://me:REDACTED@h (2)": 2},
    }


def test_a_record_of_a_description_that_kept_its_secrets(runlens, tmp_path):
    flags = ["--keep-secrets", "--framework", f"x=git+https://me:{SECRET}@host/x"]
    runlens("describe", *flags, "--output", tmp_path / "description.json")
    record = json.loads(runlens("report", tmp_path, "--format=json").stdout)
    assert record["description"]["frameworks"] == {"x": "git+https://me:REDACTED@host/x"}


def test_a_series_of_numbers_is_no_secret(runlens, tmp_path):
    (tmp_path / "m.csv").write_text("step,pass,auth,tokens,password\n1,1,7,8,1234\n2,1,9,8,1234\n")
    (run,) = json.loads(runlens("metrics", tmp_path / "m.csv", "--format=json").stdout)["runs"]
    assert run["metrics"] == {"step": 2, "pass": 1, "auth": 9, "tokens": 8}
    assert run["dimensions"] == {"password": "REDACTED"}


def test_the_names_of_a_trace(runlens, tmp_path):
    names = [
        "load https://me:«s3cr3t»@host/data",
        "fetch --token «s3cr3t»",
        "password: «s3cr3t»",
        "forward pass: layer1",
        "sample_token: decode",
        "prefill tokens=512",
        "void ns::token::pass<auth, 1>(Token, char const*)",
    ]
    event = {"ph": "X", "cat": "kernel", "pid": 0, "tid": 7, "dur": 1}
    events = [event | {"name": plain(name), "ts": 10 + i} for i, name in enumerate(names)]
    events[0]["args"] = {"api_key": SECRET, "tokens": 4096}
    events.append(event | {"ph": "M", "name": "thread_name", "args": {"name": plain(names[0])}})
    run, out = tmp_path / "run", tmp_path / "out"
    run.mkdir()
    out.mkdir()
    (run / "t.json").write_text(json.dumps({"hf_token": SECRET, "traceEvents": events}))

    result = json.loads(runlens("trace", run, "--format=json").stdout)
    assert {k["name"] for k in result["ranks"][0]["kernels"]} == set(map(hidden, names))
    runlens("trace", run / "t.json", "--export", out / "one.json")
    runlens("trace", run, "--export", out / "all.json")
    runlens("report", run, "--output", out / "r.json", "--html", out / "r.html")
    assert not [file.name for file in out.iterdir() if SECRET in file.read_text()]
    exported = json.loads((out / "one.json").read_text())["traceEvents"]
    assert [e["name"] for e in exported[: len(names)]] == list(map(hidden, names))
    assert exported[0]["args"] == {"api_key": "REDACTED", "tokens": 4096}


@pytest.mark.parametrize(
    "text",
    [
        "hf_token: &t made-up-value\nhub: *t",
        'setup: wandb.login(key="made-up-value")',
        "setup: echo made-up-value | docker login --password-stdin",
    ],
)
def test_a_secret_that_no_key_of_its_own_names(runlens, tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    printed = runlens("report", tmp_path, "--format=json").stdout
    assert "REDACTED" in printed
    assert "made-up-value" not in printed


def test_an_export_judges_each_number_of_events_that_are_otherwise_alike(runlens, tmp_path):
    event = {"ph": "X", "cat": "kernel", "name": "k", "pid": 0, "tid": 7, "ts": 5, "dur": 1}
    events = [event | {"args": {"token": number}} for number in (12, 98765432109876543, 34)]
    (tmp_path / "t.json").write_text(json.dumps({"traceEvents": events}))
    runlens("trace", tmp_path / "t.json", "--export", tmp_path / "out.json")
    exported = json.loads((tmp_path / "out.json").read_text())["traceEvents"]
    assert [one["args"]["token"] for one in exported[:3]] == [12, "REDACTED", 34]
