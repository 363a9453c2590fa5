#!/usr/bin/env python3
"""Plays a match between two network namespaces, and compares its agreement with the lab's.

It needs Linux, iproute2 and root. A veth pair joins the two, with netem for delay and loss. If the
kernel has no netem, relay.py does that work at the server's end of the pair.
"""

import argparse
import contextlib
import json
import math
import os
import subprocess
import sys
from typing import Any

from common import ROOT, conclude, output, parser, program, running, serving

# A range that is set aside for benchmarks. Neither namespace has a route to anywhere else.
HOSTS = {"server": "198.18.0.1", "bots": "198.18.0.2"}
PUBLIC = f"{HOSTS['server']}:7777"
BEHIND_RELAY = "127.0.0.1:7778"
# Beside chance: a real machine has pauses that the lab does not.
TOLERANCE = 0.005


def namespace(side: str) -> str:
    return f"fairshot-{side}-{os.getpid()}"


def inside(side: str, *command: str) -> list[str]:
    return ["ip", "netns", "exec", namespace(side), *command]


def connect_namespaces(stack: contextlib.ExitStack) -> None:
    for side in HOSTS:
        output(["ip", "netns", "add", namespace(side)])
        stack.callback(subprocess.run, ["ip", "netns", "delete", namespace(side)])
    peer = ["peer", "name", "veth", "netns", namespace("bots")]
    output(inside("server", "ip", "link", "add", "name", "veth", "type", "veth", *peer))
    for side, host in HOSTS.items():
        output(inside(side, "ip", "address", "add", f"{host}/30", "dev", "veth"))
        for device in ("lo", "veth"):
            output(inside(side, "ip", "link", "set", "dev", device, "up"))


def spoil_link(stack: contextlib.ExitStack, args: argparse.Namespace) -> str:
    """Gives the address for the server to bind."""
    netem = f"tc qdisc add dev veth root netem delay {args.rtt / 2}ms {args.jitter}ms loss {args.loss}%"
    tries = [subprocess.run(inside(side, *netem.split()), capture_output=True, text=True, check=False) for side in HOSTS]
    if all(it.returncode == 0 for it in tries):
        print("The delay and loss are netem's.")
        return PUBLIC
    if any(it.returncode == 0 for it in tries):
        sys.exit("netem took on only one end")
    print(f"The delay and loss are relay.py's, as netem failed: {tries[0].stderr.strip()}")
    link = map(str, (args.rtt / 2, args.jitter, args.loss))
    relay = inside("server", sys.executable, str(ROOT / "scripts/relay.py"), PUBLIC, BEHIND_RELAY, *link)
    said = stack.enter_context(running(relay, stdout=subprocess.PIPE)).stdout
    if said is None or not said.readline():
        sys.exit("the relay did not start")
    return BEHIND_RELAY


def contested(shots: dict[str, int]) -> int:
    return shots["seen_hits"] - shots["void"]


def describe(name: str, summary: dict[str, Any]) -> None:
    shots, corrections = summary["shots"], summary["corrections"]
    share = corrections["none"] / sum(corrections[tier] for tier in ("none", "small", "medium", "hard"))
    agreement = f"{shots['confirmed']} of {contested(shots)} seen hits confirmed ({shots['agreement']:.2%})"
    print(f"{name:8}{agreement}, {share:.1%} of snapshots with no correction")


flags = parser(__doc__, seconds=120)
flags.add_argument("--players", type=int, default=8)
flags.add_argument("--rtt", type=float, default=150, metavar="MS")
flags.add_argument("--jitter", type=float, default=20, metavar="MS")
flags.add_argument("--loss", type=float, default=5, metavar="PERCENT")
args = flags.parse_args()
fairshot = program(args.fairshot)
os.environ["FAIRSHOT_KEY"] = output([fairshot, "token", "--new-key"])
players, length = f"--players={args.players}", f"--seconds={args.seconds}"

with contextlib.ExitStack() as stack:
    connect_namespaces(stack)
    bind = spoil_link(stack, args)
    stack.enter_context(serving(inside("server", fairshot, "serve", players, "--bind", bind, "--public", PUBLIC)))
    real = json.loads(output(inside("bots", fairshot, "bots", "--connect", PUBLIC, players, length, "--json")))

link = [f"--rtt={args.rtt}", f"--jitter={args.jitter}", f"--loss={args.loss}"]
lab = json.loads(output([fairshot, "match", players, length, *link, "--json"]))
hits = [contested(it["shots"]) for it in (real, lab)]
if min(hits) == 0:
    sys.exit("nobody hit anybody; play for longer")
describe("Sockets", real)
describe("Lab", lab)

pooled = (real["shots"]["confirmed"] + lab["shots"]["confirmed"]) / sum(hits)
allowed = TOLERANCE + 3 * math.sqrt(pooled * (1 - pooled) * sum(1 / count for count in hits))
gap = abs(real["shots"]["agreement"] - lab["shots"]["agreement"])
conclude({
    f"{real['connected']} of {args.players} bots connected": real["connected"] == args.players,
    f"{real['disconnects']} disconnects": real["disconnects"] == 0,
    f"{real['desyncs']} desyncs": real["desyncs"] == 0,
    f"agreement is {100 * gap:.2f} points from the lab's, and may be {100 * allowed:.2f}": gap <= allowed,
})
