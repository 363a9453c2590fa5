#!/usr/bin/env python3
"""Bots play the brawl against a separate server process on loopback, with tokens. It needs Linux.

It fails on a disconnect, a desync, or a server whose memory grows. Other flags go to `fairshot bots`.
"""

import json
import os
import pathlib
import resource
import subprocess
import time
import urllib.request

from common import conclude, output, parser, program, running, serving

SAMPLES = 20
# Buffers grow to fit the busiest moment so far, so the first half of the run is not judged.
MOST_GROWTH = 0.05


def resident_mib(process: subprocess.Popen[str]) -> float:
    pages = int(pathlib.Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * resource.getpagesize() / 2**20


def processor_seconds(process: subprocess.Popen[str]) -> float:
    fields = pathlib.Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def scrape(address: str) -> dict[str, float]:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    lines = direct.open(f"http://{address}/metrics").read().decode().splitlines()
    pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    return {name.replace('match="0"', "").replace("{,", "{").replace("{}", ""): float(it) for name, it in pairs}


flags = parser(__doc__, seconds=600)
flags.add_argument("--players", type=int, default=64)
args, bot_flags = flags.parse_known_args()
fairshot = program(args.fairshot)
os.environ["FAIRSHOT_KEY"] = output([fairshot, "token", "--new-key"])
players = ["--players", str(args.players)]

serve = [fairshot, "serve", "--scene", "brawl", *players, "--bind", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]
with serving(serve) as (server, addresses):
    play = [fairshot, "bots", "--connect", addresses["listening"], *players, "--seconds", str(args.seconds)]
    with running([*play, "--json", *bot_flags], stdout=subprocess.PIPE) as bots:
        started, memory, cores = time.monotonic(), [], [0.0, 0.0]
        print("seconds  server MiB  bots MiB")
        for sample in range(1, SAMPLES + 1):
            time.sleep(max(0, started + args.seconds * sample / SAMPLES - time.monotonic()))
            if bots.poll() is not None:
                break
            elapsed = time.monotonic() - started
            memory.append(resident_mib(server))
            cores = [processor_seconds(process) / elapsed for process in (server, bots)]
            print(f"{elapsed:7.0f}  {memory[-1]:10.1f}  {resident_mib(bots):8.1f}", flush=True)
        report = bots.communicate()[0]
    if bots.returncode != 0:
        raise SystemExit("the bots failed")
    metrics = scrape(addresses["serving metrics"])

summary = json.loads(report)
ticks = metrics["fairshot_tick_seconds_count"]
on_time = metrics['fairshot_tick_delay_seconds_bucket{le="0.001953125"}'] / ticks
print(json.dumps(summary, indent=2))
print(f"The server took {cores[0]:.2f} of a core, and the bots {cores[1]:.2f}.")
print(f"A tick took {1000 * metrics['fairshot_tick_seconds_sum'] / ticks:.2f} ms, and {on_time:.1%} began within 2 ms.")

halfway = memory[len(memory) // 2]
growth = max(memory[len(memory) // 2 :]) / halfway - 1
conclude({
    f"{summary['connected']} of {args.players} bots connected": summary["connected"] == args.players,
    f"{summary['disconnects']} disconnects": summary["disconnects"] == 0,
    f"{summary['desyncs']} desyncs": summary["desyncs"] == 0,
    f"{summary['shots']['confirmed']} hits were confirmed": summary["shots"]["confirmed"] > 0,
    "no packet was too large to send": metrics['fairshot_dropped_packets_total{cause="oversized"}'] == 0,
    f"the server's memory grew by {growth:.1%} in the second half": growth <= MOST_GROWTH,
})
