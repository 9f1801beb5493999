"""A cell of two nodes, and the ways in which a drill breaks it."""

import contextlib
import time

from record import Absence
from servers import Postgres, Redis, Terse, wait_for

RECOVERY_SECONDS = 10


class Cell:
    def __init__(self, sandbox, record, java_options):
        self.record = record
        self.redis = Redis(sandbox).start()
        self.postgres = Postgres(sandbox, "primary").create()
        self.standby = self.postgres.standby()
        self.postgres.start()
        self.standby.start()
        servers = f"127.0.0.1:{self.postgres.port},127.0.0.1:{self.standby.port}"
        settings = {
            "SPRING_DATASOURCE_URL": f"jdbc:postgresql://{servers}/postgres?targetServerType=primary",
            "SPRING_DATASOURCE_USERNAME": "terse",
            "SPRING_DATA_REDIS_URL": self.redis.url,
        }
        self.nodes = [Terse(sandbox, name, java_options, **settings).launch() for name in ("one", "two")]
        for node in self.nodes:
            node.await_ready()

    @contextlib.contextmanager
    def without(self, part):
        absence = Absence(part, time.monotonic())
        self.record.absences.append(absence)
        yield absence
        absence.end = time.monotonic()

    def await_recovery(self, clients):
        """Returns the seconds until each node is healthy, makes a link and finds it."""
        started = time.monotonic()

        def works(node):
            return (
                node.request("/actuator/health")
                and (made := clients.create(node)).acknowledged
                and clients.visit(node, made.code).acknowledged
            )

        wait_for("both nodes to recover", lambda: all(map(works, self.nodes)), RECOVERY_SECONDS)
        for absence in self.record.absences:
            absence.recovered = min(absence.recovered, time.monotonic() + 1)
        return time.monotonic() - started


def node_killed(cell, clients, seconds):
    with cell.without("one") as absence:
        absence.killed = time.monotonic()
        cell.nodes[0].kill()
        cell.nodes[0].start()


def node_stopped(cell, clients, seconds):
    with cell.without("two"):
        cell.nodes[1].stop()
        cell.nodes[1].start()


def redis_stopped(cell, clients, seconds):
    cell.redis.stop()
    time.sleep(seconds)
    cell.redis.start()


def redis_frozen(cell, clients, seconds):
    cell.redis.freeze()
    time.sleep(seconds)
    cell.redis.thaw()


def redis_emptied(cell, clients, seconds):
    cell.redis.call("flushall")


def redis_back_with_stale_data(cell, clients, seconds):
    """Nobody else visits these links, so that after the edit a node finds them in Redis alone."""
    one, two = cell.nodes
    codes = [clients.create(one).code for _ in range(10)]
    for code in codes:
        clients.codes.remove(code)
        clients.visit(two, code)
    cell.redis.call("save")
    cell.redis.kill()
    for code in codes:
        clients.edit(one, code)
    time.sleep(3)
    cell.redis.start()
    (cell.redis.folder / "dump.rdb").unlink()
    seconds = cell.await_recovery(clients)
    for code in codes:
        for node in cell.nodes:
            clients.visit(node, code)
    return seconds


def node_started_without_redis(cell, clients, seconds):
    cell.redis.freeze()
    node_stopped(cell, clients, seconds)
    time.sleep(3)
    cell.redis.thaw()


def postgres_crashed(cell, clients, seconds):
    with cell.without("postgres"):
        cell.postgres.kill()
        time.sleep(seconds)
        cell.postgres.start()


def postgres_frozen(cell, clients, seconds):
    with cell.without("postgres"):
        cell.postgres.freeze()
        time.sleep(seconds)
        cell.postgres.thaw()


def postgres_connections_cut(cell, clients, seconds):
    with cell.without("postgres"):
        for _ in range(5):
            time.sleep(0.4)
            cell.postgres.database.sql(
                "select pg_terminate_backend(pid) from pg_stat_activity"
                " where backend_type = 'client backend' and pid <> pg_backend_pid()"
            )


def node_started_without_postgres(cell, clients, seconds):
    node = cell.nodes[0]
    with cell.without("one"):
        node.stop()
        with cell.without("postgres"):
            cell.postgres.kill()
            node.launch()
            wait_for("the node to say what it waits for", lambda: "Waiting for" in node.log.read_text())
            time.sleep(3)
            cell.postgres.start()
        node.await_ready()


def postgres_failed_over(cell, clients, seconds):
    """The drill promotes the standby, as an operator's tool would. The nodes must find it."""
    with cell.without("postgres"):
        cell.postgres.kill()
        time.sleep(3)
        cell.standby.program("pg_ctl", "promote")
        cell.postgres = cell.standby


# Each with the outage that a running node may log, once. Failover comes last, since it uses up the standby.
ALL = {
    node_killed: None,
    node_stopped: None,
    redis_stopped: "Redis",
    redis_frozen: "Redis",
    redis_emptied: None,
    redis_back_with_stale_data: "Redis",
    node_started_without_redis: "Redis",
    postgres_crashed: "PostgreSQL",
    postgres_frozen: "PostgreSQL",
    postgres_connections_cut: "PostgreSQL",
    node_started_without_postgres: "PostgreSQL",
    postgres_failed_over: "PostgreSQL",
}
SHORT = [node_killed, redis_back_with_stale_data, postgres_frozen, postgres_failed_over]
