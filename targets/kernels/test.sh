#!/usr/bin/env bash
# Tests the model's kernels under QEMU: as the CPUs of a Pi 3, 4 and 5, and with "armv7" of a Pi 2, and one without NEON.
#
#     targets/kernels/test.sh [aarch64] [armv7]    # both by default
set -euo pipefail
cd "$(dirname "$0")"

environment=$(../toolchain.sh)
eval "$environment"

# Arguments: Rust's name for the target, the CPU to emulate, and the kernel that must be chosen on it.
test_as() {
    echo "== $2: $3"
    QEMU_CPU=$2 EXPECTED_KERNEL=$3 cargo test --quiet --release --target "$1"
}

(($#)) || set -- aarch64 armv7
for architecture in "$@"; do
    case $architecture in
    aarch64)
        cargo clippy --quiet --all-targets --target aarch64-unknown-linux-gnu -- -D warnings
        test_as aarch64-unknown-linux-gnu cortex-a53 neon
        test_as aarch64-unknown-linux-gnu cortex-a72 neon
        test_as aarch64-unknown-linux-gnu cortex-a76 neon-dot
        ;;
    armv7)
        cargo clippy --quiet --all-targets --target armv7-unknown-linux-gnueabihf -- -D warnings
        test_as armv7-unknown-linux-gnueabihf cortex-a7 neon
        test_as armv7-unknown-linux-gnueabihf cortex-a7,neon=off portable
        ;;
    *)
        echo "unknown architecture '$architecture'; use aarch64 or armv7" >&2
        exit 2
        ;;
    esac
done
