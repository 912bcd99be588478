#!/usr/bin/env bash
# Builds the wheel. Its arguments go to maturin; with none, it leaves one wheel for this machine in target/wheels.
set -euo pipefail
cd "$(dirname "$0")/../.."
build_dir=$(realpath -m "${CARGO_TARGET_DIR:-target}")
tools=$build_dir/wheel-tools

[[ -d $tools ]] || python3 -m venv "$tools"
packages=(maturin==1.17.1)
# Zig is the C compiler and the linker for musl.
[[ " $* " != *" --zig "* ]] || packages+=(ziglang==0.17.1)
"$tools/bin/pip" install --quiet --disable-pip-version-check "${packages[@]}"
(($#)) || rm -rf "$build_dir/wheels"
PATH=$tools/bin:$PATH maturin build --locked --release --manifest-path targets/python/Cargo.toml "$@"
