"""Runs a command where there is only loopback, and fails if anything tried to leave the machine.

Linux counts each connection or packet that it finds no route for, whichever library or child
process it came from, and each datagram, such as a query to a local DNS server, that nobody hears.
"""

import fcntl
import socket
import struct
import subprocess
import sys
from pathlib import Path

COMMAND = ["unshare", "--net", "--map-root-user", sys.executable, __file__]
SET_FLAGS, UP = 0x8914, 1  # SIOCSIFFLAGS and IFF_UP
COUNTERS = ("IpOutNoRoutes", "UdpNoPorts", "Ip6OutNoRoutes", "Udp6NoPorts")


def attempts():
    rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {
        names[0][:-1] + name: value
        for names, values in zip(rows[::2], rows[1::2], strict=True)
        for name, value in zip(names, values, strict=True)
    }
    if Path("/proc/net/snmp6").exists():
        counts |= dict(map(str.split, Path("/proc/net/snmp6").read_text().splitlines()))
    return sum(int(counts.get(name, 0)) for name in COUNTERS)


def start_loopback():
    with socket.socket() as control:
        fcntl.ioctl(control, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))


if __name__ == "__main__":
    start_loopback()
    status = subprocess.run(sys.argv[1:]).returncode
    if count := attempts():
        sys.exit(f"{count} attempts to leave the machine. `strace -f -e trace=network` shows them.")
    sys.exit(status)
