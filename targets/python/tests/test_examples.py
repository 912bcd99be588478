"""The manual's assistant and the voice assistant work, and mypy checks them against the installed package."""

import re
import subprocess
import sys

import pytest


@pytest.fixture
def manual(checkout):
    return re.findall(r"```python\n(.*?)```", (checkout / "docs/python.md").read_text(), re.DOTALL)


def test_the_manuals_assistant_records_injects_and_reviews(manual, house, data):
    house.close()
    model = "def ask_your_model(prompt, said): return prompt\n"
    script = model + manual[0].replace("Habitude()", f"Habitude({str(data)!r}, now='2026-12-29T01:00')")
    said = "I prefer concise responses\nhello\nbye\ny\n"
    printed = subprocess.run([sys.executable, "-c", script], input=said, text=True, capture_output=True, check=True)
    assert "- Prefers concise responses" in printed.stdout
    assert len(list(data.glob("skills/user/*thermostat*"))) == 1


def test_mypy_accepts_the_examples_and_catches_a_wrong_client(manual, checkout, tmp_path):
    yours = (
        "def ask_your_model(prompt: str, said: str) -> str: return said\ndef carry_out(action: object) -> None: ...\n"
    )
    (tmp_path / "manual.py").write_text(yours + "".join(manual))
    (tmp_path / "wrong.py").write_text(
        "from habitude import Habitude\nHabitude().record('x', event_type='chat')\nHabitude().next().due[0].opens + 1\n"
    )
    files = ["manual.py", "wrong.py", checkout / "examples/voice_assistant.py"]
    mypy = [sys.executable, "-m", "mypy", "--strict", *files]
    found = subprocess.run(mypy, cwd=tmp_path, text=True, capture_output=True, check=False).stdout
    assert re.findall(r"(\S+): error", found) == ["wrong.py:2", "wrong.py:3"], found


def test_the_voice_assistant_offers_only_what_it_can_do_and_then_does_it(house, data, checkout):
    def assistant(now):
        command = [sys.executable, checkout / "examples/voice_assistant.py", data, now]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def talk(*said):
        return assistant("2026-12-29T01:00").communicate("\n".join(said))[0].splitlines()

    assert house.learn().proposals and talk("any suggestions?") == ["I have nothing to suggest yet."]
    for day in range(8, 29):
        porch = {"device": "porch light", "state": "on"}
        house.record("turn on the porch light", timestamp=f"2026-12-{day:02}T19:00", action=porch)
    said = ["turn on the heating", "I prefer concise responses", "turn off the heating", "turn on the moon"]
    assert talk(*said, "any suggestions?", "yes please") == [
        "Certainly, the heating is now on.",
        "Noted.",
        "Done.",
        "I can't find the moon.",
        "I could take this over: Turn on the porch light (daily at 19:00). Shall I?",
        "Good, I will.",
    ]
    with assistant("2026-12-29T18:59:59") as evening:
        assert evening.stdout.readline() == "I have turned on the porch light.\n"
    assert house.events()[-1].outcome == "completed"
