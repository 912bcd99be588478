"""The archive brings its own package, or says that it has none for this machine."""

import subprocess
import sys
from importlib.metadata import files
from pathlib import Path
from zipfile import ZipFile

from packaging.tags import sys_tags

import archive

FOREIGN = "cp311-abi3-musllinux_1_2_s390x"
SCRIPT = "import bundle, habitude, sys; habitude.Habitude(sys.argv[1]).record('x'); print(habitude.__file__)"


def imported(folder: Path, tags: list[str]) -> subprocess.CompletedProcess[str]:
    """Unpacks an archive with the installed package under each of `tags`, and imports it where nothing is installed."""
    wheels = [folder / f"habitude-0.1.0-{tag}.whl" for tag in tags]
    for wheel in wheels:
        with ZipFile(wheel, "w") as packed:
            for file in files("habitude") or ():
                if file.suffix == ".py" or (file.suffix == ".so" and FOREIGN not in wheel.name):
                    packed.writestr(str(file), file.read_binary())
    archive.pack(folder / "made.zip", wheels)
    with ZipFile(folder / "made.zip") as made:
        assert {"manifest.json", "translations/en.json"} <= set(made.namelist())
        made.extractall(folder / "unpacked", [name for name in made.namelist() if name.startswith(("lib/", "bundle"))])
    (folder / "unpacked/packaging").symlink_to(next(iter(sys.modules["packaging"].__path__)))
    command = [sys.executable, "-S", "-c", SCRIPT, str(folder / "data")]
    return subprocess.run(command, cwd=folder / "unpacked", capture_output=True, text=True, check=False)


def test_the_wheel_that_fits_is_used(tmp_path: Path) -> None:
    own = str(next(sys_tags()))
    assert imported(tmp_path, [FOREIGN, own]).stdout.strip() == f"{tmp_path}/unpacked/lib/{own}/habitude/__init__.py"


def test_a_machine_with_no_wheel_is_told(tmp_path: Path) -> None:
    assert "this archive has no habitude for" in imported(tmp_path, [FOREIGN]).stderr
