"""Prints the licences of all that a build holds, from the output of `cargo metadata` on stdin.

A site hands every visitor a copy of the program, its crates and its fonts, and most of their
licences ask that the notice goes with each copy.
"""

import json
import sys
from pathlib import Path

NOTICES = ["LICEN[CS]E*", "COPYING*", "COPYRIGHT*", "NOTICE*", "fonts/*.txt", "assets/*/LICENSE"]


def linked(metadata):
    """The packages in the program: not those that only its tests, macros or build scripts use."""
    packages = {package["id"]: package for package in metadata["packages"]}
    edges = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    found, waiting = {}, [metadata["resolve"]["root"]]
    while waiting:
        key = waiting.pop()
        if key in found or any("proc-macro" in target["kind"] for target in packages[key]["targets"]):
            continue
        found[key] = packages[key]
        waiting += [edge["pkg"] for edge in edges[key] if any(use["kind"] is None for use in edge["dep_kinds"])]
    root, *others = found.values()
    return [root, *sorted(others, key=lambda package: package["name"])]


def main():
    sys.stdout.reconfigure(encoding="utf-8-sig")  # With the mark, a browser needs no header to tell the encoding.
    print("Ballpit, and the crates and fonts that it is built from\n")
    owners = {}
    for package in linked(json.load(sys.stdin.buffer)):
        print(f"{package['name']} {package['version']}: {package['license']}")
        folder = Path(package["manifest_path"]).parent
        for path in sorted(path for pattern in NOTICES for path in folder.glob(pattern) if path.is_file()):
            text = path.read_text(encoding="utf-8", errors="replace").strip()
            owners.setdefault(text, []).append(f"{package['name']}: {path.relative_to(folder)}")
    for text, names in owners.items():
        print("", "=" * 80, *names, "=" * 80, "", text, sep="\n")


if __name__ == "__main__":
    main()
