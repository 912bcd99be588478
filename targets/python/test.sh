#!/usr/bin/env bash
# Installs the wheel into a fresh environment outside the checkout, and tests it there. Arguments go to pytest.
# The model comes from $HABITUDE_MODEL_DIR, or is fetched into target/model.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
export HABITUDE_MODEL_DIR=${HABITUDE_MODEL_DIR:-$root/target/model}
export HABITUDE_BIN=$root/target/release/habitude PKG_CONFIG_PATH=$root/target/c/lib/pkgconfig
cargo run --quiet --locked --release -- model fetch >/dev/null
targets/c/install.sh target/c
targets/python/build.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
python3 -m venv environment
environment/bin/pip install --quiet --disable-pip-version-check "$root"/target/wheels/*.whl \
    --requirement "$root/targets/python/tests/requirements.txt"
environment/bin/python -m mypy.stubtest habitude._native
environment/bin/pytest --quiet -p no:cacheprovider "$root/targets/python/tests" "$@"
