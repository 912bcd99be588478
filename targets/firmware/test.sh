#!/usr/bin/env bash
# Lints the firmware, builds it within its RAM and flash budget, and tests it under QEMU beside a host run.
set -euo pipefail
cd "$(dirname "$0")"

environment=$(../toolchain.sh)
eval "$environment"
readonly target=thumbv7em-none-eabihf
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}
export HABITUDE_FIRMWARE=$CARGO_TARGET_DIR/$target/release/mps2

# Where cargo builds Rust's libraries itself, the board needs only `core`, and the host has its own.
board_libraries=()
[[ ! -v CARGO_UNSTABLE_BUILD_STD ]] || board_libraries=(-Zbuild-std=core)
unset CARGO_UNSTABLE_BUILD_STD
board=(--locked --release --target "$target" --features mps2 "${board_libraries[@]}")

cargo fmt --check
cargo clippy --quiet "${board[@]}" -- -D warnings
cargo clippy --quiet --locked --all-targets -- -D warnings

# There is no global allocator, so anything that allocates fails to link, as does outgrowing memory.x.
cargo build --quiet "${board[@]}"
read -r text data bss _ < <(arm-linux-gnueabihf-size "$HABITUDE_FIRMWARE" | tail -n 1)
echo "flash: $((text + data)) bytes; static RAM: $((data + bss)) bytes"

cargo test --quiet --locked -- --nocapture --test-threads 1
