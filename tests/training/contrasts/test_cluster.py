import socket
import subprocess
import sys

import psutil
import pytest
from contrast_corpus import evaluate
from distributed import LocalCluster

from phonoscope.errors import PhonoscopeError
from phonoscope.training.contrasts import cluster as cluster_module
from phonoscope.training.contrasts.cluster import Cluster

GRIDS = ("languages", "families", "held-out")


@pytest.fixture(scope="module")
def in_process(tones, tmp_path_factory):
    return evaluate(tones, tmp_path_factory.mktemp("cache"), grids=GRIDS).results


def test_local_workers_give_the_same_cells_and_listen_on_loopback_alone(tones, tmp_path, in_process):
    this = psutil.Process()
    children, connections = set(this.children()), set(this.net_connections())
    with Cluster(2) as cluster:
        assert evaluate(tones, tmp_path, cluster, grids=GRIDS).results == in_process
        started = set(this.children()) - children
        opened = {each for process in (this, *started) for each in process.net_connections()} - connections
        assert len(started) >= 2
        assert {each.laddr.ip for each in opened if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_schedulers_worker_is_killed_mid_run(tones, tmp_path, in_process):
    loopback = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=0, dashboard_address=None, **loopback) as local:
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
