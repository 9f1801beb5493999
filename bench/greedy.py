"""Small inputs that ask for much memory. Each case returns its outcomes, and what it measured."""

import collections
import contextlib
import io
import json
import socket
import time
import zipfile

from servers import KEY, wait_for

HEADERS = {"X-Api-Key": KEY}
LONG = "https://example.com/" + "x" * 65_000


def workbook(cells, texts=""):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as parts:
        parts.writestr("xl/workbook.xml", "<workbook xmlns:r='r'><sheets><sheet r:id='1'/></sheets></workbook>")
        relation = "<Relationship Id='1' Type='worksheet' Target='worksheets/sheet1.xml'/>"
        parts.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{relation}</Relationships>")
        parts.writestr("xl/sharedStrings.xml", f"<sst>{texts}</sst>")
        parts.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>")
    return file.getvalue()


def files():
    yield workbook("<c r='ZZZZZZ2'><v>1</v></c>")
    yield workbook("", "<si><t>a</t></si>" * 6_000_000)
    yield workbook("".join(f"<name{n}/>" for n in range(3_000_000)))
    yield json.dumps([{"url": "a.example", "tags": ["я" * 262_000] * 100}] * 4, ensure_ascii=False).encode()
    yield json.dumps([{"url": "a.example", "x": {f"{n:01000}": 0 for n in range(150_000)}}]).encode()
    yield "\n".join(["url,alias,domain", *(f"a.example,a,{n}{'я' * 200_000}" for n in range(600))]).encode()


def imports(terse):
    outcomes = collections.Counter()
    for file in files():
        job = json.loads(terse.send("POST", "/api/v1/imports?dryRun=true", file, HEADERS, 120)[2])

        def state():
            return json.loads(terse.request(f"/api/v1/imports/{job['id']}"))["state"]

        wait_for("an import to end", lambda: state() != "running")
        outcomes[state()] += 1
    return outcomes, ""


def long_links(terse):
    """Makes links with the longest URLs, and returns the code of one that has a long history."""
    codes = [code for n in range(20) for code in terse.shorten([f"{LONG}/{n}/{m}" for m in range(50)])]
    for n in range(60):
        terse.send("PATCH", f"/api/v1/links/{codes[0]}", json.dumps({"url": f"{LONG}/{n}"}), HEADERS)
    return codes[0]


def slow_readers(terse, seconds, size, path):
    """Each client asks many times in a row, which fills its socket, and reads nothing until the end."""
    outcomes = collections.Counter()
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(socket.socket()) for _ in range(size)]
        for client in clients:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
            client.settimeout(30)
            client.connect(("127.0.0.1", terse.port))
            client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\nX-Api-Key: {KEY}\r\n\r\n".encode() * 60)
        time.sleep(seconds)
        for client in clients:
            try:
                outcomes[client.recv(12)[9:].decode() or "closed"] += 1
            except OSError:
                outcomes["closed"] += 1
    return outcomes, ""


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def fold(terse):
    """Stores what nodes hand over after an outage: batches in which every click is on another link."""
    database, quarter = terse.embedded(), varint(int(time.time()) // 900)
    profile = b"\0" + b"\7Unknown" * 5
    batches = [
        b"\1"
        + b"".join(b"\0" + (profile if n == 0 else b"") + varint(start + n) + quarter + b"\1" for n in range(120_000))
        for start in range(10**6, 10**6 + 720_000, 120_000)
    ]
    rows = "".join(f"\\\\x{batch.hex()}\n" for batch in batches)
    started = time.monotonic()
    database.sql("copy click_batch (data) from stdin", input=rows)
    stored = "select count(*) from link_total where link_id >= 1000000"
    wait_for("the fold", lambda: time.sleep(1) or int(database.sql(stored)) >= 720_000, 300)
    return {"folded": 720_000}, f"in {time.monotonic() - started:.0f} s"


def ageing(terse):
    """Gives a million links an old quarter each, and measures for a minute how fast those become days."""
    database = terse.embedded()
    database.sql("""
        insert into click_quarter
        select 2000000 + n, date_trunc('day', now() - interval '10 days', 'UTC') + n % 96 * interval '15 minutes', 1, 0,
          '{"rDirect":1,"cDE":1,"bFirefox":1,"sLinux":1,"dDesktop":1}'
        from generate_series(1, 1000000) n
        """)
    time.sleep(60)
    aged = int(database.sql("select count(*) from click_day"))
    database.sql("delete from click_quarter where link_id > 2000000")
    if aged * 24 * 60 < 10**7:
        raise SystemExit(f"Ageing took only {aged:,} quarters in a minute")
    return {"aged": aged}, f"in a minute, or {aged * 24 * 60 / 10**6:.0f} million a day"
