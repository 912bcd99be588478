#!/usr/bin/env python3
"""A `[runner]` that carries a skill out by repeating its Home Assistant service calls.

It reads the skill from standard input, and `HA_URL` and `HA_TOKEN` from the environment.
"""

import json
import os
import sys
import urllib.request


def call_service(service: str, data: object) -> None:
    request = urllib.request.Request(
        f"{os.environ['HA_URL']}/api/services/{service.replace('.', '/')}",
        data=json.dumps(data).encode(),
        headers={"Authorization": f"Bearer {os.environ['HA_TOKEN']}", "Content-Type": "application/json"},
    )
    urllib.request.urlopen(request, timeout=30).close()


def main() -> None:
    skill = json.load(sys.stdin)
    actions = [step["action"] for step in skill["steps"]]
    if not actions or not all(isinstance(action, dict) and "service" in action for action in actions):
        sys.exit(f"{skill['name']} has a step that is no Home Assistant service call")
    for action in actions:
        call_service(action["service"], action["data"])


if __name__ == "__main__":
    main()
