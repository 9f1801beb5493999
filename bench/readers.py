"""Reads of much data, during which links must still be made. Each case returns its outcomes, and what it measured."""

import collections
import functools
import json
import time
from concurrent.futures import ThreadPoolExecutor

from servers import KEY

HEADERS = {"X-Api-Key": KEY}
FIRST, LAST = 100_000_001, 101_000_000


@functools.cache
def load_campaign(terse):
    """Stores a million links under one tag, each with a click of yesterday."""
    terse.embedded().sql(f"""
        set gin_pending_list_limit = '1GB';
        insert into link (id, code, url, created_at, domain_id, redirect_status, forward_query, disabled, deleted,
          owner, created_by, tags)
        select n, 'c' || n, 'https://a.example/', now(), 1, 302, false, false, false, 'admin', 'admin', '{{campaign}}'
        from generate_series({FIRST}, {LAST}) n;
        insert into link_total select n, 1, 0 from generate_series({FIRST}, {LAST}) n;
        insert into click_quarter
        select n, date_trunc('hour', now() - interval '1 day'), 1, 0,
          '{{"rDirect":1,"cDE":1,"bFirefox":1,"sLinux":1,"dDesktop":1}}'
        from generate_series({FIRST}, {LAST}) n
        """)
    terse.embedded().sql("vacuum analyze")


def while_creating(terse, seconds, clients, path, also):
    """Each client asks again as soon as it is answered. One more makes links, and asks for the other path."""
    end = time.monotonic() + seconds

    def timed(method, target, body=None):
        started = time.monotonic()
        return str(terse.send(method, target, body, HEADERS, 60)[0]), time.monotonic() - started

    def read():
        answers = []
        while time.monotonic() < end:
            answers.append(timed("GET", path))
            time.sleep(0.1)
        return answers

    creations, others = [], []
    with ThreadPoolExecutor(clients) as threads:
        readers = [threads.submit(read) for _ in range(clients)]
        while not all(reader.done() for reader in readers):
            time.sleep(0.1)
            creations.append(timed("POST", "/shorten", json.dumps({"url": "a.example", "reuse": False})))
            others.append(timed("GET", also))
    answers = [answer for reader in readers for answer in reader.result()]
    slowest = [max(took for _, took in each) for each in (answers, creations, others)]
    figures = "slowest {:.1f} s; {:,} creations, slowest {:.1f} s; other reads {:.1f} s".format(
        slowest[0], len(creations), *slowest[1:]
    )
    failed = collections.Counter(status for status, _ in creations + others if status not in ("200", "201"))
    if failed or slowest[0] > 35:
        raise SystemExit(f"Readers stalled the node: {dict(failed)} among creations and other reads; {figures}")
    return collections.Counter(status for status, _ in answers), figures


def statistics(terse, seconds, clients):
    load_campaign(terse)
    return while_creating(terse, seconds, clients, "/api/v1/stats?tag=campaign", "/api/v1/links?limit=10")


def shares(terse, seconds, clients):
    load_campaign(terse)

    def share(tag):
        url = json.loads(terse.request("/api/v1/shares", {"name": tag, "filter": {"tag": tag}}))["url"]
        return url[url.index("/app/") :]

    return while_creating(terse, seconds, clients, share("campaign"), share("small"))
