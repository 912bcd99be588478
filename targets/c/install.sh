#!/usr/bin/env bash
# Builds the C library on Linux, and puts it, its header and its pkg-config file under PREFIX.
#
#     targets/c/install.sh PREFIX [aarch64|armv7]    # for this machine by default
#
# Another architecture needs the environment that targets/toolchain.sh prints.
set -euo pipefail
prefix=$(realpath -m "${1:?name the folder to install into}")
cd "$(dirname "$0")/../.."
# shellcheck source=targets/linux/architectures.sh
source targets/linux/architectures.sh

rust_target='' tools=''
if (($# > 1)); then
    choose_architecture "$2"
    tools=$gnu_target-
fi
cargo build --locked --release --package habitude-c ${rust_target:+--target "$rust_target"}
built=$build_dir/$rust_target/release

mkdir -p "$prefix/lib/pkgconfig"
install -D -m 644 targets/c/include/habitude.h "$prefix/include/habitude.h"
sed "s/@VERSION@/$version/" targets/c/habitude.pc.in >"$prefix/lib/pkgconfig/habitude.pc"
install --strip --strip-program="${tools}strip" "$built/libhabitude.so" "$prefix/lib/libhabitude.so.0"
ln -sf libhabitude.so.0 "$prefix/lib/libhabitude.so"

# One object that shows only habitude's functions, so that its SQLite and its Rust can't clash with a program's own.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mapfile -t functions < <("${tools}nm" --dynamic --defined-only --just-symbols "$built/libhabitude.so" | grep ^habitude_)
"${tools}ld" --relocatable -z noexecstack --gc-sections --force-group-allocation "${functions[@]/#/--undefined=}" \
    -o "$scratch/habitude.o" "$built/libhabitude.a"
"${tools}objcopy" "${functions[@]/#/--keep-global-symbol=}" --strip-unneeded --remove-section='.llvm*' "$scratch/habitude.o"
"${tools}ar" rcsD "$scratch/libhabitude.a" "$scratch/habitude.o"
install -m 644 "$scratch/libhabitude.a" "$prefix/lib"
