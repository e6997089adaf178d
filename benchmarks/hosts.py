"""Train under torchrun on four hosts while their network and their power fail, or time a slow network.

The hosts are network namespaces, so this needs Linux and root. It fails if the manual's promises do not hold.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from namespaces import Cluster, Host
from runs import metrics_of
from safetensors.numpy import load_file

WORKERS = (1, 2, 1, 1)  # so the hosts have the ranks 0, 1 and 2, 3, and 4
RANK_TIMEOUT, UPDATES = 15, 100
TINY = (
    "--seed 0 --state-width 16 --move-width 16 --games-per-update 4 --eval-deals 5 --checkpoint-every 1000 "
    f"--rank-timeout {RANK_TIMEOUT} --games {UPDATES * 4 * sum(WORKERS)}"
)
TO_STOP = RANK_TIMEOUT + 20  # seconds; the roll call takes up to eight
TO_START = 300  # seconds, for a busy machine
NO_LEADER = "rank 0 or its launcher died or cannot be reached"


class Trial:
    """One run on a cluster, and the checks on it."""

    def __init__(self, cluster: Cluster, flags: str) -> None:
        self.cluster, self.hosts, self.flags = cluster, cluster.hosts, flags
        self.run = self.hosts[0].folder / "run"
        self._errors_seen = dict.fromkeys(self.hosts, 0)
        self.start(*self.hosts)

    def start(self, *hosts: Host) -> None:
        for host in hosts:
            self.cluster.torchrun(host, self.flags)

    def require(self, promise: str, holds: Callable[[], object], seconds: float = 0) -> None:
        if not self.cluster.wait(seconds, holds):
            for host in self.hosts:
                print(f"--- host {host.number}\n{host.output()[-4000:]}", file=sys.stderr)
            sys.exit(f"A promise is broken: {promise}")

    def updates(self) -> int:
        return len(metrics_of(self.run))

    def goes_on(self, seconds: float = TO_START) -> None:
        goal = self.updates() + 3
        self.require("the run goes on", lambda: self.updates() >= goal, seconds)
        self.require("it reports no other error", lambda: not any(map(self._new_errors, self.hosts)))

    def stops(self, errors: dict[int, str]) -> None:
        """Each host in `errors` must soon give that error, and no other."""
        began, expected = time.monotonic(), {self.hosts[number]: text for number, text in errors.items()}
        self.require("the workers stop", lambda: all(map(self._new_errors, expected)), TO_STOP)
        print(f"  the workers stopped after {time.monotonic() - began:.0f} s")
        self.cluster.wait(3)  # for a host's other workers, unless torchrun ends them first
        said = {host: "; ".join(set(self._new_errors(host))) for host in expected}
        self.require(f"the hosts say {errors}", lambda: said == expected)
        for host in expected:
            self._errors_seen[host] += len(self._new_errors(host))

    def is_saved(self) -> None:
        self.require("the last update is saved", (self.run / f"checkpoints/{self.updates():09}.ckpt").exists)

    def ends(self, hosts: list[Host], *, well: bool) -> None:
        launchers = [host.launcher for host in hosts if host.launcher]
        self.require("torchrun ends", lambda: all(one.poll() is not None for one in launchers), TO_START)
        self.require("its status tells how", lambda: all((one.poll() == 0) == well for one in launchers))

    def _new_errors(self, host: Host) -> list[str]:
        return re.findall(r"big2: error: (.*)\n", host.output())[self._errors_seen[host] :]


def missing(ranks: str, *witnesses: int) -> dict[int, str]:
    return dict.fromkeys(witnesses, f"rank {ranks} died or stopped answering")


def one_packet_in_twenty_is_lost(trial: Trial) -> None:
    trial.cluster.loss = 0.05
    trial.goes_on()
    trial.cluster.loss = 0


def a_link_is_cut_for_three_seconds(trial: Trial) -> None:
    trial.hosts[2].plugged = False
    trial.cluster.wait(3)
    trial.hosts[2].plugged = True


def a_link_is_cut_for_longer_than_the_time_out(trial: Trial) -> None:
    trial.hosts[2].plugged = False
    trial.stops(missing("3", 0, 1, 3) | {2: NO_LEADER})
    trial.is_saved()
    trial.hosts[2].plugged = True


def a_hosts_processes_are_killed(trial: Trial) -> None:
    trial.hosts[2].kill()
    trial.stops(missing("3", 0, 1, 3))
    trial.is_saved()
    trial.start(trial.hosts[2])


def a_host_loses_power(trial: Trial) -> None:
    trial.hosts[1].power_off()
    trial.stops(missing("1, 2", 0, 2, 3))
    trial.is_saved()
    trial.hosts[1].power_on()
    trial.start(trial.hosts[1])


def the_host_of_rank_0_loses_power(trial: Trial) -> None:
    leader, *others = trial.hosts
    for host in others:
        host.sysctl("net.ipv4.tcp_retries2=6")  # TCP then gives up after 25 s, and not after 15 minutes
    leader.power_off()
    trial.stops(dict.fromkeys((1, 2, 3), NO_LEADER))
    trial.ends(others, well=False)
    leader.power_on()
    trial.start(*trial.hosts)


FAULTS = {
    fault.__name__: fault
    for fault in (
        one_packet_in_twenty_is_lost,
        a_link_is_cut_for_three_seconds,
        a_link_is_cut_for_longer_than_the_time_out,
        a_hosts_processes_are_killed,
        a_host_loses_power,
        the_host_of_rank_0_loses_power,
    )
}


def train_through(faults: list[str]) -> dict[str, np.ndarray]:
    """The weights that the run ends with."""
    with tempfile.TemporaryDirectory() as scratch, Cluster(WORKERS, Path(scratch)) as cluster:
        trial = Trial(cluster, TINY)
        cluster.delay = 0.002  # so that the run lasts through all the faults
        trial.goes_on()
        for name in faults:
            print(f"After update {trial.updates()}, {name.replace('_', ' ')}", flush=True)
            FAULTS[name](trial)
            trial.goes_on()
        cluster.delay = 0
        trial.ends(cluster.hosts, well=True)
        updates = [line["update"] for line in metrics_of(trial.run)]
        trial.require("the metrics have each update once", lambda: updates == [*range(1, UPDATES + 1)])
        strays = [file for host in cluster.hosts[1:] for file in host.folder.iterdir()]
        trial.require("only rank 0 writes files", lambda: not strays)
        return load_file(trial.run / "agent.safetensors")


def time_delays(seconds: float, flags: str) -> None:
    """One run on four hosts with a worker each, whose network is slowed as it goes."""
    with tempfile.TemporaryDirectory() as scratch, Cluster([1] * 4, Path(scratch)) as cluster:
        # From a trained agent that hardly changes, since a weaker agent's games are longer.
        trial = Trial(cluster, f"--seed 0 --games 1e9 --eval-deals 4 --eval-every 1000 {flags}")
        trial.goes_on()

        def next_update() -> tuple[int, int]:
            done = trial.updates()
            trial.require("the run goes on", lambda: trial.updates() > done, TO_START)
            return trial.updates(), sum(host.bytes_sent for host in cluster.hosts)

        for milliseconds in (0, 1, 0, 1, 20):
            cluster.delay = milliseconds / 1000
            first, sent_before = next_update()
            cluster.wait(seconds)
            last, sent = next_update()
            lines = metrics_of(trial.run)[first - 1 : last]
            spent = statistics.median(np.diff([line["seconds"] for line in lines]))
            megabytes = (sent - sent_before) / (last - first) / len(cluster.hosts) / 1e6
            print(
                f"{milliseconds} ms: {spent:.3f} s an update, as the median of {last - first}; "
                f"a host sends {megabytes:.1f} MB in each",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", nargs="+", choices=FAULTS, default=list(FAULTS), metavar="NAME")
    parser.add_argument("--delays", type=float, metavar="SECONDS", help="time each delay for so long instead")
    options, flags = parser.parse_known_args()
    if options.delays:
        time_delays(options.delays, " ".join(flags))
        return
    troubled, calm = train_through(options.faults), train_through([])
    if not all(np.array_equal(troubled[name], calm[name]) for name in calm):
        sys.exit("A promise is broken: the run ends with the weights of one that met no fault")
    print("The run ended with the very weights of one that met no fault.")


if __name__ == "__main__":
    main()
