"""Builds a release from git history, fills an instance with every kind of data, and reads it all back."""

import base64
import json
import subprocess
import time
import urllib.parse

from checker import FRESH_SECONDS
from servers import KEY, ROOT, wait_for

# Oldest first. Each can do all that the earlier ones can.
RELEASES = ["69a375d", "19c4a1e"]
FIRST, LAST = RELEASES[0], RELEASES[-1]
BASE_URL = "https://s.example"
FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0"
VISITOR = {"User-Agent": FIREFOX, "Referer": "https://news.example/a", "CF-IPCountry": "NP"}
ROLES = ["admin", "editor", "creator", "viewer"]

LINKS = [
    {"alias": "plain"},
    {"alias": "Größe-🦊", "title": '=Größen, "alle"', "tags": ["mail", "a, b"]},
    {"alias": "password", "password": "sésame"},
    {"alias": "limited", "maxVisits": 50},
    {"alias": "used-up", "maxVisits": 1},
    {"alias": "scheduled", "startsAt": "2090-01-01T00:00:00Z", "expiresAt": "2091-01-01T00:00:00.5Z"},
    {"alias": "expired", "expiresAt": "2020-01-01T00:00:00Z"},
    {"alias": "permanent", "redirectStatus": 308, "forwardQuery": True},
    {"alias": "mail", "url": "mailto:team@example.com?subject=Hi there"},
    {"alias": "blocked", "url": "https://sub.blocked.example/"},
    {"alias": "plain", "domain": "go.example", "url": "https://example.com/other-domain"},
    {"alias": "edited", "title": "Old", "tags": ["old"], "password": "first"},
    *({"alias": alias} for alias in ["disabled", "deleted", "restored", "erased"]),
    {"secret": True},
]

# Each of these stores a digest, so sending it again must make no link.
JSON, FORM = "application/json", "application/x-www-form-urlencoded"
REPEATS = [
    {"path": "/shorten", "type": JSON, "body": '{"url":"https://example.com/reused"}'},
    {"path": "/shorten", "type": JSON, "body": '{"url":"example.com/reused","domain":"go.example"}'},
    {"path": "/shorten", "type": JSON, "key": "json", "body": '{"url":"example.com/é","tags":["a"],"title":null}'},
    {"path": "/shorten", "type": JSON, "key": "password", "body": '{"url":"example.com/p","password":"sésame"}'},
    {"path": "/shorten", "type": FORM, "key": "form", "body": "url=a.example&secret=on&maxVisits=2&tags=a&title="},
    {"path": "/shorten/bulk", "type": JSON, "key": "bulk", "body": '[{"url":"a.example","secret":true},{"url":"?"}]'},
]
ROWS = """\
url,code,title,tags,created,clicks,starts at,expires,max visits,password,redirect status,forward query,status
https://example.com/row/plain,,,,,,,,,,,,
https://example.com/row/options,,Café,a;b,2024-03-14,7,2024-01-01,2090-01-01 12:30,,,301,yes,
https://example.com/row/limited,,,,,2,,,9,,,,
https://example.com/row/password,,,,,,,,,sésame,,,
https://example.com/row/disabled,,,,,,,,,,,,disabled
https://example.com/row/coded,app,,,2020-02-02,1200,,,,,,,
"""

# The first release has none of these.
RULE = {"when": {"system": ["linux"], "language": ["de"], "from": "2020-01-01T00:00:00Z"}, "url": "example.com/linux"}
SPLIT = [{"url": "example.com/a", "weight": 3}, {"url": "example.com/b", "weight": 1}]
ROUTED_LINKS = [
    {"alias": "ruled", "rules": [RULE], "tags": ["routed"]},
    {"alias": "split", "split": SPLIT, "tags": ["routed"]},
    {"alias": "docs", "url": "https://example.com/docs/{path}", "forwardPath": True, "tags": ["routed"]},
    {"alias": "docs/login", "confirm": True},
    {"alias": "over", "expiresAt": "2020-01-01T00:00:00Z", "expiredUrl": "example.com/over"},
]
UPSERT = {"path": "/shorten", "type": JSON, "body": '{"url":"example.com/sku","externalId":"sku-1","upsert":true}'}
ROUTED_ROWS = """\
url,code,forward path,confirm,expired url,external id,split
https://example.com/row/forwards/,,yes,,,,
https://example.com/row/confirms,,,yes,example.com/over,,
https://example.com/row/identified,,,,,row-1,
https://example.com/row/split,,,,,,"[{""url"":""a.example"",""weight"":1},{""url"":""b.example"",""weight"":2}]"
https://example.com/row/under,docs/row,,,,,
"""
LOGO = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
PERSON = """
insert into person (issuer, subject, name, email, owner, former_owners, role, signed_in_at)
values ('https://id.example', 'subject', 'A member', 'member@example.com', 'a-member', '{former}', 'MEMBER', now())
"""


def build(commit=LAST):
    """Returns a released jar, which is built once and then kept under target."""
    folder = ROOT / "target/releases" / commit
    if not (folder / "target/terse.jar").exists():
        folder.mkdir(parents=True, exist_ok=True)
        source = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        subprocess.run(["tar", "-x"], cwd=folder, input=source, check=True)
        subprocess.run(["./mvnw", "--batch-mode", "--quiet", "-Dmaven.test.skip", "package"], cwd=folder, check=True)
    return folder / "target/terse.jar"


def call(node, method, path, fields=None):
    sent = fields if isinstance(fields, bytes) else fields and json.dumps(fields).encode()
    status, _, body = node.send(method, path, sent, {"X-Api-Key": KEY})
    if status >= 300:
        raise SystemExit(f"{method} {path} got {status}: {body[:300]}")
    return body and json.loads(body)


def repeat(node, request):
    headers = {"X-Api-Key": KEY, "Content-Type": request["type"]}
    headers |= {"Idempotency-Key": request["key"]} if "key" in request else {}
    return json.loads(node.send("POST", request["path"], request["body"].encode(), headers)[2])


def repeats(commit):
    return REPEATS if commit == FIRST else [*REPEATS, UPSERT]


def files(commit):
    return [ROWS] if commit == FIRST else [ROWS, ROUTED_ROWS]


def import_rows(node, commit):
    """Returns each file's report."""
    file, reports = node.folder / "rows.csv", []
    for rows in files(commit):
        file.write_text(rows)
        reports.append(json.loads(node.command("import", "--json", file).communicate()[0]))
    return reports


def populate(node, commit, database, repeater=None):
    """Stores every kind of data that this release knows."""
    call(node, "POST", "/api/v1/domains", {"host": "go.example", "rootUrl": "example.com", "notFoundUrl": "a.example"})
    for role in ROLES:
        key = {"name": role, "role": role, "owner": "team", "key": f"a-test-key-of-role-{role}"}
        call(node, "POST", "/api/v1/keys", key | {"expiresAt": "2090-01-01T00:00:00Z"})
    for number, link in enumerate(LINKS):
        call(node, "POST", "/shorten", {"url": f"https://example.com/{number}?a=1#b"} | link)
    for code in ["plain", "plain", "limited", "used-up", "deleted", "erased"]:
        node.send("GET", "/" + code, headers=VISITOR)
    node.send("GET", "/plain", headers={"User-Agent": "curl/8.5.0"})
    edit = {
        "url": "example.com/new",
        "title": None,
        "password": None,
        "owner": "team",
        "expiresAt": "2090-01-01T00:00Z",
    }
    call(node, "PATCH", "/api/v1/links/edited", edit)
    call(node, "PATCH", "/api/v1/tags?tag=old", {"name": "new"})
    call(node, "PATCH", "/api/v1/links/disabled", {"disabled": True})
    call(node, "DELETE", "/api/v1/links/deleted")
    call(node, "DELETE", "/api/v1/links/restored")
    call(node, "POST", "/api/v1/links/restored/restore")
    call(node, "POST", "/api/v1/links/erased/erase")
    call(node, "POST", "/api/v1/blocked-hosts", {"host": "blocked.example"})
    if commit != FIRST:
        add_routing(node)
        add_team(node, database)
    # Another node must first hear of the domain.
    time.sleep(FRESH_SECONDS if repeater else 0)
    for request in repeats(commit):
        repeat(repeater or node, request)
    import_rows(node, commit)


def add_routing(node):
    for number, link in enumerate(ROUTED_LINKS):
        call(node, "POST", "/shorten", {"url": f"https://example.com/routed/{number}?utm_source=mail"} | link)
    call(node, "PATCH", "/api/v1/links/ruled", {"alias": "renamed"})
    call(node, "POST", "/api/v1/links/split/codes", {"alias": "poster", "domain": "go.example"})
    call(node, "PATCH", "/api/v1/domains/go.example", {"expiredUrl": "example.com/sorry"})
    call(node, "PUT", "/api/v1/domains/go.example/well-known/assetlinks.json", b"[]")
    call(node, "PUT", "/api/v1/domains/go.example/logo", base64.b64decode(LOGO))
    for path in ["/ruled", "/renamed", "/split", "/docs/a/b"]:
        node.send("GET", path, headers=VISITOR | {"Accept-Language": "de"})
    edit = call(node, "POST", "/api/v1/edits", {"filter": {"tag": "routed"}, "change": {"title": "Routed"}})
    wait_for("the edit", lambda: call(node, "GET", "/api/v1/edits/" + edit["id"])["state"] == "done")


def add_team(node, database):
    """The person is inserted with SQL, because only a provider could sign one in."""
    database.sql(PERSON)
    for role in ["manager", "member"]:
        call(node, "POST", "/api/v1/keys", {"name": role, "role": role, "key": f"a-test-key-of-role-{role}"})
    shared = {"tag": ["routed"], "createdFrom": "2020-01-01", "deleted": False, "timeZone": "Asia/Kathmandu"}
    call(node, "POST", "/api/v1/shares", {"name": "Routed", "filter": shared})


def answers(node, commit, first_day, last_day):
    """What the node answers to requests that change nothing. A HEAD request counts no click."""
    days = f"from={first_day}&to={last_day}&interval=month"
    paths = ["links", "links?deleted=true", "links?sort=clicks&limit=3", "links?q=gr%C3%B6ssen", "links?tag=new"]
    paths += ["tags", "keys", "domains", "blocked-hosts", "stats?" + days]
    visits = [("s.example", "/erased"), ("s.example", "/PLAIN."), ("go.example", "/"), ("go.example", "/unknown")]
    if commit != FIRST:
        paths += ["people", "shares", "audit?action=key", "links?externalId=sku-1", "links/renamed/history"]
        paths += ["links/ruled/route?system=linux&language=de", "links/split/route"]
        paths += [f"report?by={by}&from={first_day}&to={last_day}" for by in ["link", "tag", "utm_source"]]
        visits += [("s.example", path) for path in ["/ruled", "/docs/a/b", "/docs/login", "/over"]]
        visits += [("go.example", "/poster"), ("go.example", "/.well-known/assetlinks.json")]
        shares = call(node, "GET", "/api/v1/shares")["items"]
        visits += [("s.example", share["url"].removeprefix(BASE_URL)) for share in shares]
    for link in call(node, "GET", "/api/v1/links")["items"] + call(node, "GET", "/api/v1/links?deleted=true")["items"]:
        code, domain = urllib.parse.quote(link["code"], safe=""), link["domain"]
        visits.append((domain, f"/{code}?q=1"))
        if link["code"] in ("edited", "disabled", "deleted", "restored"):
            paths.append(f"links/{code}/history?domain={domain}")
        if link["clicks"]:
            paths.append(f"links/{code}/stats?domain={domain}&{days}")

    def visit(host, path):
        status, headers, _ = node.send("HEAD", path, headers={"Host": host})
        return {"host": host, "path": path, "status": status, "location": headers["Location"]}

    reads = {path: call(node, "GET", "/api/v1/" + path) for path in paths}
    for key in reads["keys"]["items"]:
        # Reading the answers is itself a use.
        key.pop("lastUsedAt", None)
    return {
        "reads": reads,
        "visits": [visit(*each) for each in visits],
        "repeats": [request | {"answer": repeat(node, request)} for request in repeats(commit)],
    }


def jobs(node):
    """The reports of all imports and edits, which a database keeps and a backup does not."""
    paths = [
        f"{kind}/{job['id']}" for kind in ["imports", "edits"] for job in call(node, "GET", "/api/v1/" + kind)["items"]
    ]
    return {path: call(node, "GET", "/api/v1/" + path) for path in paths}


def differences(released, current, place=""):
    """Lists where an answer lacks or contradicts a part of the released one. It may have more fields."""
    if isinstance(released, dict) and isinstance(current, dict):
        for name, value in released.items():
            yield from differences(value, current.get(name), f"{place}/{name}")
    elif isinstance(released, list) and isinstance(current, list) and len(released) == len(current):
        for number, pair in enumerate(zip(released, current)):
            yield from differences(*pair, f"{place}/{number}")
    elif released != current:
        yield f"{place} was {released!r}, and is {current!r}"
