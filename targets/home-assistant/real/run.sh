#!/usr/bin/env bash
# Takes a real Home Assistant from five weeks of history, through set-up and review in Chromium, to running the
# automations with habitude gone. Screenshots and logs are left in target/home-assistant/real.
#
# It needs a wheel from targets/python/build.sh, and Debian's chromium, libfaketime and iproute2.
set -euo pipefail
cd "$(dirname "$0")/../../.."

venv=$(targets/home-assistant/environment.sh)
"$venv/bin/uv" pip install --quiet --python "$venv" --requirement targets/home-assistant/real/requirements.txt
"$venv/bin/uv" pip install --quiet --python "$venv" --reinstall "$venv"/../../wheels/*.whl
"$venv/bin/python" targets/home-assistant/archive.py

# Home Assistant looks around the network whatever its config says, so it gets one that has only loopback.
as_root=()
((EUID == 0)) || as_root=(--map-root-user)
cd targets/home-assistant
# shellcheck disable=SC2016
exec unshare --net "${as_root[@]}" bash -c 'ip link set lo up && exec "$0" -m real.run "$@"' \
    "$venv/bin/python" "$venv/../../dist/habitude-home-assistant.zip" "$venv/../real"
