"""Prints the licence notices of the crates that one package links for one target: notices.py PACKAGE TARGET"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Package = dict[str, Any]

NOTICE_NAME = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
RULE = "=" * 100


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], check=True, stdout=subprocess.PIPE, text=True).stdout


def linked_packages(root: str, target: str) -> list[Package]:
    """The third-party crates whose code is linked, which leaves out build tools and macros."""
    tree = cargo("tree", "--package", root, "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]
    return [p for p in packages if p["source"] and (p["name"], f"v{p['version']}") in linked]


def notices(package: Package) -> set[str]:
    """The texts of all its notices, those of code that it bundles included."""
    root = Path(package["manifest_path"]).parent
    files = (path for path in root.rglob("*") if path.is_file() and path.suffix != ".rs")
    named = (path for path in files if any(map(NOTICE_NAME.match, path.relative_to(root).parts)))
    return {path.read_text(encoding="utf-8", errors="replace").strip() for path in named}


def main(root: str, target: str) -> None:
    holders: defaultdict[str, list[str]] = defaultdict(list)
    print("This build of habitude contains these crates. Their notices follow.\n")
    for package in linked_packages(root, target):
        name, texts = f"{package['name']} {package['version']}", notices(package)
        if not texts and not package["license"]:
            sys.exit(f"{name} states no licence, so it can't be shipped")
        print(f"{name}: {package['license'] or 'see its notice'}; {package['repository'] or 'no repository given'}")
        if not texts:
            print(f"    It comes with no notice. Authors: {', '.join(package['authors']) or 'not given'}")
        for text in sorted(texts):
            holders[text].append(name)
    for text, names in holders.items():
        print(f"\n{RULE}\n{', '.join(names)}\n{RULE}\n\n{text}")


if __name__ == "__main__":
    main(*sys.argv[1:])
