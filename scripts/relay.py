#!/usr/bin/env python3
"""Delays and loses datagrams between clients and a server, for a kernel without netem.

usage: relay.py LISTEN SERVER DELAY_MS JITTER_MS LOSS_PERCENT, where the last three are each way.
"""

import heapq
import itertools
import random
import select
import socket
import sys
import time

Address = tuple[str, int]


def address(text: str) -> Address:
    host, port = text.rsplit(":", 1)
    return host, int(port)


def bound(to: Address) -> socket.socket:
    result = socket.socket(type=socket.SOCK_DGRAM)
    result.bind(to)
    return result


listen, server = map(address, sys.argv[1:3])
delay_ms, jitter_ms, loss_percent = map(float, sys.argv[3:6])
front = bound(listen)
# The server tells clients apart by address, so each has a socket of its own behind the relay.
back_of: dict[Address, socket.socket] = {}
client_of: dict[socket.socket, Address] = {}
in_flight: list[tuple[float, int, bytes, socket.socket, Address]] = []
order = itertools.count()
print("ready", flush=True)

while True:
    wait = max(0, in_flight[0][0] - time.monotonic()) if in_flight else None
    for source in select.select([front, *client_of], [], [], wait)[0]:
        datagram, sender = source.recvfrom(2048)
        if source is front and sender not in back_of:
            back_of[sender] = bound((server[0], 0))
            client_of[back_of[sender]] = sender
        way = (back_of[sender], server) if source is front else (front, client_of[source])
        if 100 * random.random() >= loss_percent:
            due = time.monotonic() + (delay_ms + random.uniform(-jitter_ms, jitter_ms)) / 1000
            heapq.heappush(in_flight, (due, next(order), datagram, *way))
    while in_flight and in_flight[0][0] <= time.monotonic():
        _, _, datagram, out, to = heapq.heappop(in_flight)
        out.sendto(datagram, to)
