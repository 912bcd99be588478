#!/usr/bin/env python3
"""Packs the integration with every wheel in target/dist and target/wheels, into an archive that installs offline."""

import json
import os
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
INTEGRATION = HERE / "custom_components/habitude"


def pack(archive: Path, wheels: list[Path]) -> None:
    """The archive's root is the integration's folder, as HACS wants it. Each wheel is unpacked under its tags."""
    own = (path for path in INTEGRATION.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    contents = {path.relative_to(INTEGRATION).as_posix(): path.read_bytes() for path in own}
    contents |= {path.name: path.read_bytes() for path in ROOT.glob("LICENSE-*")}
    for wheel in wheels:
        with ZipFile(wheel) as packed:
            contents |= {f"lib/{wheel.stem.split('-', 2)[2]}/{name}": packed.read(name) for name in packed.namelist()}
    archive.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(archive, "w") as made:
        for name, data in sorted(contents.items()):
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            made.writestr(entry, data, ZIP_DEFLATED)


def main() -> None:
    build = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
    version = json.loads((INTEGRATION / "manifest.json").read_text())["version"]
    wheels = [
        wheel for folder in ("wheels", "dist") for wheel in sorted(build.glob(f"{folder}/habitude-{version}-*.whl"))
    ]
    if not wheels:
        sys.exit(f"there is no wheel of version {version}; targets/python/build.sh and targets/release.sh build them")
    archive = build / "dist" / json.loads((HERE / "hacs.json").read_text())["filename"]
    pack(archive, wheels)
    print(f"{archive}: {archive.stat().st_size} bytes, with {', '.join(wheel.name for wheel in wheels)}")


if __name__ == "__main__":
    main()
