#!/usr/bin/env bash
# Checks and tests the integration. It installs all that it needs; arguments go to pytest.
#
# HABITUDE_WHEEL names a wheel to test, in place of building one.
set -euo pipefail
cd "$(dirname "$0")/../.."

venv=$(targets/home-assistant/environment.sh)
[[ -n ${HABITUDE_WHEEL:-} ]] || targets/python/build.sh
"$venv/bin/uv" pip install --quiet --python "$venv" --reinstall "${HABITUDE_WHEEL:-$(echo "$venv"/../../wheels/*.whl)}"

cd targets/home-assistant
"$venv/bin/ruff" check
"$venv/bin/ruff" format --check
"$venv/bin/mypy" .
"$venv/bin/pytest" --quiet "$@"
