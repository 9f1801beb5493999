"""A drill's clients. Each draws its choices from the seed, and every answer goes into the record."""

import http.client
import itertools
import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from checker import BOUND_SECONDS
from record import NO_ANSWER, REFUSED, Request
from servers import KEY

VISITOR = "203.0.113.7"
FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:133.0) Gecko/20100101 Firefox/133.0"


class Workload:
    def __init__(self, nodes, record, seed):
        self.nodes, self.record, self.seed = nodes, record, seed
        self.numbers = itertools.count()
        self.codes = []
        self.edited = [self.create(nodes[0]).code for _ in range(40)]
        # Never edited, so that a node which has served one must go on serving it.
        self.pinned = [self.create(nodes[1]).code for _ in range(10)]
        self.remembered = set()
        self.ending = threading.Event()

    def __enter__(self):
        roles = [self.creator, self.creator, self.visitor, self.visitor, self.visitor, self.regular]
        roles += [lambda choices, half=half: self.editor(choices, self.edited[half::2]) for half in (0, 1)]
        self.threads = ThreadPoolExecutor(len(roles))
        self.clients = [self.threads.submit(role, random.Random(f"{self.seed}/{n}")) for n, role in enumerate(roles)]
        return self

    def __exit__(self, failed, *_):
        self.ending.set()
        self.threads.shutdown(wait=not failed)
        for client in [] if failed else self.clients:
            client.result()

    def send(self, kind, node, code, method, path, fields=None, **more):
        visit = method == "GET"
        headers = {"User-Agent": FIREFOX, "X-Forwarded-For": VISITOR} if visit else {"X-Api-Key": KEY}
        request = Request(kind, node.name, code, fields and fields["url"], time.monotonic(), 0, NO_ANSWER, **more)
        try:
            body = fields and json.dumps(fields).encode()
            request.status, answer, body = node.send(method, path, body, headers, BOUND_SECONDS[kind] + 5)
            if visit:
                request.url = answer["Location"]
            elif request.status == 201:
                request.code = json.loads(body)["code"]
                self.codes.append(request.code)
        except ConnectionRefusedError:
            request.status = REFUSED
        except (OSError, http.client.HTTPException):
            pass
        request.end = time.monotonic()
        self.record.requests.append(request)
        return request

    def new_url(self):
        return f"https://example.com/{next(self.numbers)}"

    def create(self, node, alias=None, max_visits=None):
        fields = {"url": self.new_url(), "alias": alias, "maxVisits": max_visits}
        return self.send("create", node, alias, "POST", "/shorten", fields, max_visits=max_visits)

    def edit(self, node, code):
        return self.send("edit", node, code, "PATCH", f"/api/v1/links/{code}", {"url": self.new_url()})

    def visit(self, node, code, kind="visit"):
        return self.send(kind, node, code, "GET", "/" + code)

    def guess_a_key(self):
        """Makes a rate limit take note of the visitor."""
        for node in self.nodes:
            node.send("GET", "/api/v1/links", headers={"X-Api-Key": "guess", "X-Forwarded-For": VISITOR})

    def turns(self, choices):
        while not self.ending.wait(choices.uniform(0, 0.06)):
            yield choices.choice(self.nodes)

    def creator(self, choices):
        for node in self.turns(choices):
            # Both creators go for the same alias within the same tenth of a second.
            contested = {"alias": f"alias{int(time.monotonic() * 10)}"}
            made = self.create(node, **choices.choice([{}, {}, contested, {"max_visits": 3}]))
            if made.acknowledged:
                self.visit(node, made.code)

    def editor(self, choices, codes):
        last = {}
        for node in self.turns(choices):
            code = choices.choice(codes)
            path, before = f"/api/v1/links/{code}", last.get(code)
            if before and (before.kind == "delete" or not before.acknowledged):
                last[code] = self.send("restore", node, code, "POST", path + "/restore", repeat=not before.acknowledged)
            elif choices.random() < 0.2:
                last[code] = self.send("delete", node, code, "DELETE", path)
            else:
                self.edit(node, code)
            self.visit(node, code)

    def visitor(self, choices):
        for node in self.turns(choices):
            unknown = [f"unknown{next(self.numbers)}"]
            self.visit(node, choices.choice(choices.choice([self.edited, self.codes[-8:], self.codes, unknown])))

    def regular(self, choices):
        for node in self.turns(choices):
            entry = node.process.pid, choices.choice(self.pinned)
            if self.visit(node, entry[1], "cached" if entry in self.remembered else "visit").acknowledged:
                self.remembered.add(entry)
