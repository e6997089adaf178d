"""Hosts with addresses and folders of their own on one Linux machine, and a network that can go wrong.

Each host is a network namespace, whose only link is a TUN device that this process holds. So its packets can
reach the other hosts and nothing else, and only while `Cluster.wait` carries them. It needs root and `ip`.
"""

import contextlib
import fcntl
import os
import random
import select
import socket
import struct
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import psutil

_TUNSETIFF, _TUN_WITHOUT_HEADER = 0x400454CA, 0x1001  # from linux/if_tun.h
_MTU = 9000  # jumbo frames, as clusters have
_DESTINATION = slice(16, 20)  # in an IPv4 header


class Host:
    def __init__(self, number: int, workers: int, scratch: Path) -> None:
        self.number, self.workers, self.address = number, workers, f"10.77.0.{number + 1}"
        self.folder, self._log = scratch / f"host-{number}", scratch / f"host-{number}.log"
        self.folder.mkdir()
        self.link: int | None = None
        self.launcher: psutil.Popen | None = None
        self.plugged, self.bytes_sent = True, 0
        self._name = f"big2-{os.getpid()}-{number}"

    def power_on(self) -> None:
        _ip(f"netns add {self._name}")
        self.link = os.open("/dev/net/tun", os.O_RDWR)
        fcntl.ioctl(self.link, _TUNSETIFF, struct.pack("16sH22x", self._name.encode(), _TUN_WITHOUT_HEADER))
        _ip(f"link set {self._name} netns {self._name} name eth0 mtu {_MTU} txqueuelen 10000")
        for step in (f"address add {self.address}/29 dev eth0", "link set eth0 up", "link set lo up"):
            _ip(f"-n {self._name} {step}")

    def power_off(self) -> None:
        """The link goes first, so that no other host hears a connection close."""
        if self.link is not None:
            os.close(self.link)
            self.link = None
            self.kill()
            _ip(f"netns delete {self._name}")

    def start(self, command: Sequence[str]) -> None:
        with self._log.open("ab") as log:
            self.launcher = psutil.Popen(
                ["ip", "netns", "exec", self._name, *command],
                cwd=self.folder,
                env=os.environ | {"GLOO_SOCKET_IFNAME": "eth0"},
                stdout=log,
                stderr=log,
            )

    def kill(self) -> None:
        if self.launcher and self.launcher.poll() is None:
            self.launcher.suspend()  # or it could start a worker meanwhile
            for process in [*self.launcher.children(recursive=True), self.launcher]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            self.launcher.wait()

    def sysctl(self, setting: str) -> None:
        _ip(f"netns exec {self._name} sysctl -qw {setting}")

    def output(self) -> str:
        return self._log.read_text(errors="replace")


class Cluster:
    """Between hosts, each packet is held for `delay` seconds, and the share `loss` of them is dropped."""

    def __init__(self, workers: Sequence[int], scratch: Path) -> None:
        self.hosts = [Host(number, count, scratch) for number, count in enumerate(workers)]
        self.delay = self.loss = 0.0
        self._by_address = {socket.inet_aton(host.address): host for host in self.hosts}
        self._in_flight: deque[tuple[float, Host, bytes]] = deque()
        self._chance = random.Random(0)

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            for host in self.hosts:
                stack.callback(host.power_off)
                host.power_on()
            self._power = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._power.close()

    def torchrun(self, host: Host, flags: str) -> None:
        """The manual's command."""
        torchrun = (
            f"--nnodes {len(self.hosts)} --node-rank {host.number} --nproc-per-node {host.workers} "
            f"--master-addr {self.hosts[0].address} --master-port 29500 --max-restarts 10 "
            f"-m big2 train --run-dir run {flags}"
        )
        host.start([sys.executable, "-m", "torch.distributed.run", *torchrun.split()])

    def wait(self, seconds: float, until: Callable[[], object] = bool) -> bool:
        """Carry packets for `seconds`, or `until` that is true. Returns whether it came true."""
        end = time.monotonic() + seconds
        while not until():
            if time.monotonic() > end:
                return False
            self._carry(time.monotonic() + 0.1)
        return True

    def _carry(self, end: float) -> None:
        senders, queue = {host.link: host for host in self.hosts if host.link is not None}, self._in_flight
        while (now := time.monotonic()) < end:
            while queue and queue[0][0] <= now:
                _, receiver, packet = queue.popleft()
                if receiver.plugged and receiver.link is not None:
                    os.write(receiver.link, packet)
            for link in select.select(senders, [], [], min(end, queue[0][0] if queue else end) - now)[0]:
                packet, sender = os.read(link, _MTU), senders[link]
                sender.bytes_sent += len(packet)
                receiver = self._by_address.get(packet[_DESTINATION])
                if receiver and sender.plugged and self._chance.random() >= self.loss:
                    queue.append((time.monotonic() + self.delay, receiver, packet))


def _ip(arguments: str) -> None:
    subprocess.run(["ip", *arguments.split()], check=True)
