"""`automations.yaml` as people save it. Home Assistant's own loader says what it means, before and after."""

from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import pytest
from homeassistant.util.yaml import Secrets, load_yaml

from custom_components.habitude import automations_file
from custom_components.habitude.automations_file import UnsuitableFileError

from .house import PORCH

NEW = [{"id": "new", "alias": 'Küche: "on"\n# 2 \u2028', "triggers": [{"at": "07:00:00", "to": "on"}]}]
LISTS = {
    "plain": PORCH,
    "empty": "",
    "blank": "\n \n",
    "comments": "# none yet\n# really",
    "brackets": "[]\n",
    "brackets and comments": "# mine\n[ ]  # none yet\n",
    "null": "null\n",
    "only a start": "---\n",
    "marked": f"---\n{PORCH}...\n",
    "indented": "  - id: a\n    alias: é😀\n",
    "tags": "- alias: !secret name\n  actions: !include steps.yaml\n- !include steps.yaml\n",
    "anchors": "- &id001 {id: a, n: 1}\n- <<: *id001\n  id: b\n",
    "last text": "- id: a\n  description: |\n    hello\n",
    "last text with its blank lines": "- id: a\n  description: |+\n    hello\n\n",
    "commented out": f"{PORCH}#- id: old\n#  alias: Old\n",
    "json": '# é😀\n[{"id": "a"},\n {"id": "b"}]\n',
}
SAVINGS = {
    "as it is": lambda text: text,
    "bom": lambda text: f"\ufeff{text}",
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "all": lambda text: "\ufeff" + text.rstrip("\n").replace("\n", "\r\n"),
}


def meaning(path: Path) -> list[Any]:
    return list(load_yaml(path, Secrets(path.parent)) or [])


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", LISTS)
def test_all_that_was_there_stays(tmp_path: Path, name: str, saving: str) -> None:
    (tmp_path / "secrets.yaml").write_text("name: hunter2")
    (tmp_path / "steps.yaml").write_text("delay: 1")
    path, text = tmp_path / "automations.yaml", SAVINGS[saving](LISTS[name])  # type: ignore[no-untyped-call]
    path.write_bytes(text.encode())
    before = meaning(path)
    automations_file.add(path, NEW)
    assert meaning(path) in (before + NEW, NEW + before)

    after = path.read_bytes().decode()
    edits = SequenceMatcher(None, text, after, autojunk=False).get_opcodes()
    assert before == [] or {edit[0] for edit in edits} == {"equal", "insert"}
    assert all(line[line.index("#") :] in after for line in text.splitlines() if "#" in line)
    assert "hunter2" not in after
    assert "\r\n" not in text or "\n" not in after.replace("\r\n", "")


@pytest.mark.parametrize(
    ("contents", "why"),
    [
        (b"- id: a\n- id: [\n", "not valid YAML at line"),
        (b"alias: just one\ntriggers: []\n", "not a list"),
        (b"!include_dir_merge_list automations/\n", "not a list"),
        (b"- id: a\n---\n- id: b\n", "several YAML documents"),
        ("- alias: Küche\n".encode("cp1252"), "not UTF-8"),
        ("- id: a\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_another_form_is_refused_and_left_alone(tmp_path: Path, contents: bytes, why: str) -> None:
    (path := tmp_path / "automations.yaml").write_bytes(contents)
    with pytest.raises(UnsuitableFileError, match=why):
        automations_file.add(path, NEW)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (contents, [path])


def test_an_absent_file_is_made(tmp_path: Path) -> None:
    automations_file.add(path := tmp_path / "automations.yaml", NEW)
    assert meaning(path) == NEW


def test_a_link_and_the_permissions_are_kept(tmp_path: Path) -> None:
    (real := tmp_path / "real.yaml").write_text(PORCH)
    real.chmod(0o640)
    (link := tmp_path / "automations.yaml").symlink_to(real)
    automations_file.add(link, NEW)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, len(meaning(real))) == (True, 0o640, 2)


def test_an_edit_made_meanwhile_is_not_overwritten(tmp_path: Path) -> None:
    before, after = automations_file.add(path := tmp_path / "automations.yaml", NEW)
    path.write_bytes(edited := after + PORCH.encode())
    with pytest.raises(UnsuitableFileError, match="meanwhile"):
        automations_file.swap(path, after, before)
    assert path.read_bytes() == edited
