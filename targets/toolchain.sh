#!/usr/bin/env bash
# Installs what is missing to build for ARM and run the result under QEMU, on x86-64 Debian or Ubuntu.
# Prints the environment that cargo then needs:
#
#     environment=$(targets/toolchain.sh) && eval "$environment"
#     cargo build --release --target aarch64-unknown-linux-gnu
#
# Rust's ARM libraries come from rustup. Where rustup can't supply them, the same Rust version is installed from
# conda-forge with its sources, into $HABITUDE_TOOLCHAIN_DIR, and cargo builds the libraries itself. The
# environment then sets CARGO_UNSTABLE_BUILD_STD; a bare-metal build changes it to "core".
set -euo pipefail
# shellcheck source=targets/linux/packages.sh
source "$(dirname "$0")/linux/packages.sh"

readonly rust_targets=(aarch64-unknown-linux-gnu armv7-unknown-linux-gnueabihf thumbv7em-none-eabihf)
readonly packages=(
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user qemu-system-arm
)

install_rust_sources() {
    local prefix=$1 version=$2
    if ! command -v micromamba >/dev/null; then
        echo "rustup couldn't add the ARM targets, and micromamba isn't installed; make one of them work" >&2
        return 1
    fi
    micromamba create -q -y -p "$prefix" -c conda-forge --no-deps \
        "rust=$version" "rust-src=$version" "rust-std-x86_64-unknown-linux-gnu=$version"
}

# Arguments: Rust's name for the target, GCC's name for it, and its emulator.
print_linux_target() {
    local name=${1//-/_}
    printf 'export CC_%s=%q\n' "$name" "$2-gcc"
    printf 'export CARGO_TARGET_%s_LINKER=%q\n' "${name^^}" "$2-gcc"
    printf 'export CARGO_TARGET_%s_RUNNER=%q\n' "${name^^}" "$3 -L /usr/$2"
}

install_packages "${packages[@]}" >&2

version=$(rustc --version | cut -d ' ' -f 2)
prefix=${HABITUDE_TOOLCHAIN_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/habitude/rust-$version}
sources=$prefix/lib/rustlib/src/rust/library
if [[ ! -d $sources ]] && ! rustup target add "${rust_targets[@]}" >&2; then
    install_rust_sources "$prefix" "$version" >&2
fi
if [[ -d $sources ]]; then
    printf 'export PATH=%q\n' "$prefix/bin:$PATH"
    echo 'export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_abort'
fi
print_linux_target aarch64-unknown-linux-gnu aarch64-linux-gnu qemu-aarch64
print_linux_target armv7-unknown-linux-gnueabihf arm-linux-gnueabihf qemu-arm
