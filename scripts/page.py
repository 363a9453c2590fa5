#!/usr/bin/env python3
"""Builds the client as a web page, into a folder for `fairshot serve --web` or any static site."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = "wasm32-unknown-unknown"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "target/page", help="default: target/page")
args = parser.parse_args()

command = ["cargo", "build", "--package", "fairshot-page", "--target", TARGET, "--release"]
command += ["--message-format", "json-render-diagnostics"]
build = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
if build.returncode != 0:
    sys.exit(f"error: the page did not build; it needs `rustup target add {TARGET}`")
messages = map(json.loads, build.stdout.splitlines())
built = {it["target"]["name"]: it for it in messages if it["reason"] == "compiler-artifact"}

try:
    shutil.copytree(ROOT / "crates/page/site", args.folder, dirs_exist_ok=True)
    shutil.copyfile(built["fairshot-page"]["executable"], args.folder / "fairshot.wasm")
    # The loader must be that of the very version that was compiled.
    shutil.copyfile(Path(built["miniquad"]["manifest_path"]).parent / "js/gl.js", args.folder / "gl.js")
    # Empty, it tells the page that there is no server.
    (args.folder / "match.toml").write_bytes(b"")
except OSError as error:
    sys.exit(f"error: {error}")
print(f"The page is in {args.folder}")
