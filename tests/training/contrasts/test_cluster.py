import os
import socket
import subprocess
import sys
import time
from functools import partial
from types import SimpleNamespace

import psutil
import pytest
import yaml
from contrast_corpus import QUICK, evaluate
from distributed import LocalCluster

from phonoscope.errors import PhonoscopeError
from phonoscope.training.contrasts import cluster as cluster_module
from phonoscope.training.contrasts.cluster import Cluster

GRIDS = ("languages", "families", "held-out")
LOOPBACK = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}


@pytest.fixture(scope="module")
def in_process(tones, tmp_path_factory):
    return evaluate(tones, tmp_path_factory.mktemp("cache"), grids=GRIDS).results


def test_local_workers_give_the_same_cells_and_open_no_port(tones, tmp_path, in_process):
    this = psutil.Process()
    children, connections = set(this.children()), set(this.net_connections())
    with Cluster(2) as cluster:
        assert evaluate(tones, tmp_path, cluster, grids=GRIDS).results == in_process
        started = set(this.children()) - children
        assert len(started) >= 2
        assert {each for process in (this, *started) for each in process.net_connections()} <= connections


def test_a_fault_does_not_wait_for_the_other_jobs():
    def sleep(seconds):
        return SimpleNamespace(cost=1, run=partial(time.sleep, seconds))

    with pytest.raises(ValueError, match="non-negative"), Cluster(2) as cluster:
        list(cluster.run([sleep(3600), sleep(-1)], "Sleeping"))


def test_a_killed_worker_is_one_error():
    job = SimpleNamespace(cost=1, run=partial(os._exit, 1))
    with pytest.raises(PhonoscopeError, match="a worker was killed"), Cluster(2) as cluster:
        list(cluster.run([job, job], "Ending"))


# Notes each use of a socket, and lets none through that names another host.
WATCHED_COMMAND = """
import sys
def watch(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto", "socket.getaddrinfo"):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        print("SOCKET", event, host)
        if host not in ("127.0.0.1", "::1"):
            raise PermissionError(host)
sys.addaudithook(watch)
from phonoscope.cli.main import main
main()
"""


def test_a_search_on_a_scheduler_reaches_that_scheduler_alone(tones, tmp_path):
    (tmp_path / "quick.yaml").write_text(yaml.safe_dump(QUICK))
    command = [sys.executable, "-c", WATCHED_COMMAND, "evaluate", "contrasts", tones, "--hold-out", "hi"]
    command += ["--config", tmp_path / "quick.yaml", "--search", "1", "--jobs", "1"]

    def sockets(*options):
        output = subprocess.run([*command, *options], check=True, stdout=subprocess.PIPE, text=True).stdout
        return {tuple(line.split()[1:]) for line in output.splitlines() if line.startswith("SOCKET")}

    # urllib3 binds to ::1 as it is imported, to learn whether there is IPv6, and never listens.
    probe = {("socket.bind", "::1")}
    assert sockets("--out", tmp_path / "alone") <= probe
    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None, **LOOPBACK) as local:
        used = sockets("--out", tmp_path / "shared", "--scheduler", local.scheduler_address) - probe
    assert used == {("socket.getaddrinfo", "127.0.0.1"), ("socket.connect", "127.0.0.1")}


def test_a_schedulers_worker_is_killed_mid_run(tones, tmp_path, in_process):
    with LocalCluster(n_workers=0, dashboard_address=None, **LOOPBACK) as local:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address, "--no-nanny"]
        command += [
            "--nthreads",
            "1",
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        workers = {name: subprocess.Popen([*command, "--name", name]) for name in ("a", "b")}
        killed = []

        class Killing(Cluster):
            def run(self, jobs, description):
                for finished in super().run(jobs, description):
                    busy = [each.name for each in list(local.scheduler.workers.values()) if each.processing]
                    if description == "Training and scoring" and busy and not killed:
                        killed.append(workers[busy[0]])
                        killed[0].kill()
                    yield finished

        try:
            local.wait_for_workers(2, timeout=120)
            with Killing(1, local.scheduler_address) as cluster:
                assert evaluate(tones, tmp_path, cluster, grids=GRIDS).results == in_process
            assert killed[0].wait() != 0
            assert [worker.poll() for worker in workers.values()].count(None) == 1
        finally:
            for worker in workers.values():
                worker.kill()
                worker.wait()


def test_a_scheduler_that_is_not_there(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_TIMEOUT_S", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(PhonoscopeError, match="no Dask scheduler answers"), Cluster(1, address):
            pass
