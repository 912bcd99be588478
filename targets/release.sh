#!/usr/bin/env bash
# Builds the release for ARM Linux into target/dist, on x86-64 Debian or Ubuntu.
#
#     targets/release.sh [aarch64] [armv7] [c] [wheel] [musl-wheel]    # all by default
#
# The first two are archives of the command. The C library and the Python wheels are for aarch64.
# The model comes from $HABITUDE_MODEL_DIR, or is fetched into target/model.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=targets/linux/architectures.sh
source targets/linux/architectures.sh

environment=$(targets/toolchain.sh)
eval "$environment"
export HABITUDE_MODEL_DIR=${HABITUDE_MODEL_DIR:-$build_dir/model}
# Panic messages name source files; keep the builder's home folder out of them.
export CARGO_ENCODED_RUSTFLAGS=--remap-path-prefix=${CARGO_HOME:-$HOME/.cargo}=cargo

# The newest glibc version that the binary has a symbol of.
glibc_floor() {
    "$gnu_target-readelf" --version-info "$1" | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1
}

add_binary() {
    local binary=$1/bin/habitude
    cargo build --locked --release --target "$rust_target"
    mkdir "$1/bin"
    "$gnu_target-strip" -o "$binary" "$build_dir/$rust_target/release/habitude"
    # The store turns redb's panics on a damaged file into errors, which needs unwinding.
    [[ $("$gnu_target-nm" --dynamic "$binary") == *_Unwind_RaiseException* ]] ||
        fail 'the binary aborts on a panic; build it with panic = "unwind"'
}

add_model() {
    local file
    "${emulator[@]}" "$1/bin/habitude" model fetch >/dev/null
    for file in onnx/model_quantized.onnx vocab.txt; do
        install -D -m 644 "$HABITUDE_MODEL_DIR/$file" "$1/model/$file"
    done
    cp targets/linux/model-notice.txt "$1/model/NOTICE"
    cp LICENSE-APACHE "$1/model/LICENSE"
}

# Arguments: the folder, and the package whose crates are to be credited.
add_notices() {
    python3 targets/linux/notices.py "$2" "$rust_target" >"$1/THIRD-PARTY.txt"
    cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$1/RUST-LIBRARY.html"
}

add_licences() {
    mkdir "$1/licences"
    cp LICENSE-APACHE LICENSE-MIT "$1/licences"
    add_notices "$1/licences" "$2"
}

add_installer() {
    install -m 755 targets/linux/install.sh "$1"
    sed "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@GLIBC@/$(glibc_floor "$1/bin/habitude")/" \
        targets/linux/readme.txt >"$1/README"
    (cd "$1" && find bin model licences -type f -print0 | sort -z | xargs -0 sha256sum >SHA256SUMS)
}

new_stage() {
    stage=$dist_dir/$release
    rm -rf "$stage"
    mkdir -p "$stage"
}

# Archives the stage, and reports on the file within it that the argument names.
pack() {
    local archive=$stage.tar.gz
    tar --create --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX --mtime="@${SOURCE_DATE_EPOCH:-0}" \
        --directory "$dist_dir" "$release" | gzip --no-name >"$archive"
    (cd "$dist_dir" && sha256sum "$release.tar.gz" >"$archive.sha256")
    echo "$archive: $(stat -c %s "$archive") bytes;" \
        "$1 $(stat -c %s "$stage/$1") bytes, for glibc $(glibc_floor "$stage/$1") or later"
    rm -r "$stage"
}

build_command() {
    architecture=$1
    choose_architecture "$architecture"
    new_stage
    add_binary "$stage"
    add_model "$stage"
    add_licences "$stage" habitude
    add_installer "$stage"
    pack bin/habitude
}

build_c_library() {
    choose_architecture aarch64
    release=lib$release
    new_stage
    targets/c/install.sh "$stage" aarch64
    add_licences "$stage" habitude-c
    pack lib/libhabitude.so.0
}

# Arguments: Rust's name for the target, and maturin's further options.
build_wheel() {
    local rust_target=$1
    add_notices targets/python/licences habitude-python
    targets/python/build.sh --target "$rust_target" --out "$dist_dir" "${@:2}"
}

build_musl_wheel() {
    rustup target add aarch64-unknown-linux-musl
    build_wheel aarch64-unknown-linux-musl --zig --compatibility musllinux_1_2
}

(($#)) || set -- "${architectures[@]}" c wheel musl-wheel
for part in "$@"; do
    case $part in
    aarch64 | armv7) build_command "$part" ;;
    c) build_c_library ;;
    wheel) build_wheel aarch64-unknown-linux-gnu ;;
    musl-wheel) build_musl_wheel ;;
    *) fail "unknown part '$part'; use aarch64, armv7, c, wheel or musl-wheel" ;;
    esac
done
