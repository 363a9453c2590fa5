#!/usr/bin/env python3
"""Packages every crate of the workspace that may be published, checks that each is complete, and
unpacks them into a folder that cargo can use as a registry.

Usage, from the workspace: package.py FOLDER
"""

import hashlib
import json
import re
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

METADATA = ["description", "license", "readme", "keywords", "categories", "rust_version"]
LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"]
# A file that is compiled in, or that a test finds beside the manifest.
NAMED_FILE = re.compile(
    r'(?:include_(?:str|bytes)!\(\s*|#\[path = )"(?P<relative>[^"]+)"'
    r'|CARGO_MANIFEST_DIR"\),\s*"/(?P<rooted>[^"]+)"'
)


def faults(package: dict[str, Any], folder: Path) -> Iterator[str]:
    for key in METADATA:
        if not package[key]:
            yield f"its manifest has no {key}"
    for name in LICENCES:
        if not (folder / name).is_file():
            yield f"it has no {name}: link to the workspace's"
    if package["features"] and not (package["metadata"] or {}).get("docs"):
        yield "it has features, and no [package.metadata.docs.rs]"
    for source in folder.rglob("*.rs"):
        for named in NAMED_FILE.finditer(source.read_text()):
            path = source.parent / named["relative"] if named["relative"] else folder / named["rooted"]
            if not (path.exists() and path.resolve().is_relative_to(folder)):
                yield f"{source.relative_to(folder)} reads {named['relative'] or named['rooted']}, which is not in it"


def main() -> None:
    registry = Path(sys.argv[1]).resolve()
    workspace = json.loads(subprocess.check_output(["cargo", "metadata", "--format-version=1", "--no-deps"]))
    packages = [package for package in workspace["packages"] if package["publish"] != []]
    names = [f"--package={package['name']}" for package in packages]
    subprocess.run(["cargo", "package", "--quiet", "--locked", "--no-verify", *names], check=True)

    errors = []
    for package in packages:
        name = f"{package['name']}-{package['version']}"
        archive = Path(workspace["target_directory"], "package", f"{name}.crate")
        with tarfile.open(archive) as files:
            files.extractall(registry)
        checksum = {"files": {}, "package": hashlib.sha256(archive.read_bytes()).hexdigest()}
        (registry / name / ".cargo-checksum.json").write_text(json.dumps(checksum))
        print(f"{name}: {archive.stat().st_size // 1024} KiB")
        errors += [f"error: {name}: {fault}" for fault in faults(package, registry / name)]
    sys.exit("\n".join(errors) or None)


main()
