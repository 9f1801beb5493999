"""Runs a round of load, and prints rounds beside their baseline's."""

import json
import re
import statistics
import subprocess
import time
from pathlib import Path

from servers import KEY

CONNECTIONS = 64


def wrk(server, script, seconds, *arguments, connections=CONNECTIONS, strict=True):
    """Returns what report.lua printed."""
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "20s", "-s", script]
    command += [f"http://127.0.0.1:{server.port}", "--", *map(str, arguments)]
    output = subprocess.run(command, cwd=Path(__file__).parent, check=True, capture_output=True, text=True).stdout
    result = json.loads(output.splitlines()[-1])
    if strict and (result["broken"] or result["refused"]):
        raise SystemExit(f"{script} met broken connections or statuses of 400 and above:\n{output}")
    return result


def create(terse, links_a_request, seconds, **options):
    result = wrk(terse, "shorten.lua", seconds, KEY, links_a_request, time.time_ns() // 1_000_000, **options)
    terse.await_creations()
    return result


def pgbench(database, seconds, script):
    command = ["pgbench", "-n", "-M", "prepared", f"-c{CONNECTIONS}", "-j1", f"-T{seconds}", "-f", "-"]
    return float(re.search(r"tps = ([\d.]+)", database.run(*command, input=script).stdout)[1])


def rates(results, each=1):
    return [result["rate"] * each for result in results]


def heading(*columns):
    print("|", " | ".join(columns), "|\n" + "| --- " * len(columns) + "|", flush=True)


def show(work, ours, baseline, unit, target):
    ratios = sorted(a / b for a, b in zip(ours, baseline))
    digits = 0 if unit == "/s" else 2
    print(
        f"| {work} | {statistics.median(ours):,.{digits}f} {unit} | {statistics.median(baseline):,.{digits}f} {unit} "
        f"| {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}) | {target} |",
        flush=True,
    )
