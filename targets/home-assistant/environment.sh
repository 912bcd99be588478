#!/usr/bin/env bash
# Makes target/home-assistant/venv, with Home Assistant and the test tools, and prints its path.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=$(realpath -m "${CARGO_TARGET_DIR:-target}")/home-assistant

if [[ ! -x $folder/venv/bin/uv ]]; then
    python=python3.13
    if ! "$python" -c '' 2>/dev/null; then
        micromamba create -q -y -p "$folder/python" -c conda-forge python=3.13 >&2
        python=$folder/python/bin/python
    fi
    "$python" -m venv "$folder/venv"
    "$folder/venv/bin/pip" install --quiet --disable-pip-version-check uv >&2
fi
"$folder/venv/bin/uv" pip install --quiet --python "$folder/venv" --requirement targets/home-assistant/requirements.txt >&2
echo "$folder/venv"
