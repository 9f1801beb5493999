"""The checker must pass what the promises allow, and name each thing that they forbid."""

import unittest

from checker import violations
from record import NO_ANSWER, Absence, Record, Request


def at(time, kind, node, status, url=None, seconds=0.01, **more):
    return Request(kind, node, "code", url, time, time + seconds, status, **more)


MADE = at(0, "create", "one", 201, "old")
LIMITED = at(0, "create", "one", 201, "old", max_visits=1)
EDITED = at(10, "edit", "one", 200, "new")
OUTAGE = Absence("postgres", 11, 20, 21)
KILL = Absence("one", 10, 20, 21, killed=10)

# What is expected, the requests, the absences, and the clicks stored.
CASES = [
    (None, [MADE, EDITED, at(11.9, "visit", "two", 302, "old")], [], 1),
    ("stale", [MADE, EDITED, at(12.1, "visit", "two", 302, "old")], [], 1),
    ("stale", [MADE, EDITED, at(10.1, "visit", "one", 302, "old")], [], 1),
    (None, [MADE, EDITED, at(21.9, "visit", "two", 302, "old")], [OUTAGE], 1),
    ("stale", [MADE, EDITED, at(22.1, "visit", "two", 302, "old")], [OUTAGE], 1),
    ("wrong place", [MADE, at(5, "visit", "two", 302, "new"), EDITED], [], 1),
    (None, [MADE, at(12, "edit", "one", 503, "new"), at(30, "visit", "one", 302, "new")], [OUTAGE], 1),
    (None, [MADE, at(12, "edit", "one", 503, "new"), at(30, "visit", "one", 302, "old")], [OUTAGE], 1),
    ("stale", [MADE, at(5, "delete", "one", 204), at(8, "visit", "two", 302, "old")], [], 1),
    (
        "stale",
        [
            MADE,
            at(12, "edit", "one", 503, "lost"),
            at(25, "edit", "one", 200, "new"),
            at(26, "visit", "one", 302, "lost"),
        ],
        [OUTAGE],
        1,
    ),
    ("gone", [LIMITED, at(1, "visit", "one", 410), at(2, "visit", "one", 302, "old")], [], 1),
    ("gone", [MADE, at(5, "visit", "two", 410)], [], 0),
    ("lost", [MADE, at(12, "visit", "two", 404)], [OUTAGE], 0),
    ("twice", [MADE, at(0, "create", "two", 201, "other")], [], 0),
    ("wrong place", [MADE, at(1, "create", "two", 409, "other"), at(2, "visit", "two", 302, "other")], [], 1),
    ("no excuse", [MADE, at(5, "visit", "two", 503)], [OUTAGE], 0),
    ("no excuse", [MADE, at(12, "cached", "two", 503)], [OUTAGE], 0),
    ("no excuse", [MADE, at(12, "visit", "two", NO_ANSWER)], [KILL], 0),
    ("hung", [MADE, at(12, "visit", "two", 503, seconds=11)], [OUTAGE], 0),
    ("maxVisits", [LIMITED, *[at(1, "visit", "one", 302, "old")] * 2], [], 2),
    ("clicks", [MADE, at(5, "visit", "one", 302, "old")], [], 2),
    ("clicks", [MADE, at(8.9, "visit", "one", 302, "old")], [KILL], 0),
    (None, [MADE, at(9.1, "visit", "one", 302, "old")], [KILL], 0),
]


class CheckerTest(unittest.TestCase):
    def test_names_each_broken_promise_and_no_kept_one(self):
        for expected, requests, absences, clicks in CASES:
            with self.subTest(requests=requests):
                found = list(violations(Record(requests, absences, {"code": clicks})))
                self.assertEqual(len(found), 1 if expected else 0, found)
                self.assertIn(expected or "", "".join(found))
