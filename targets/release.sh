#!/usr/bin/env bash
# Builds the release archives for ARM Linux into target/dist, on x86-64 Debian or Ubuntu.
#
#     targets/release.sh [aarch64] [armv7]    # both by default
#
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

add_licences() {
    mkdir "$1/licences"
    cp LICENSE-APACHE LICENSE-MIT "$1/licences"
    python3 targets/linux/notices.py "$rust_target" >"$1/licences/THIRD-PARTY.txt"
    cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$1/licences/RUST-LIBRARY.html"
}

add_installer() {
    install -m 755 targets/linux/install.sh "$1"
    sed "s/@VERSION@/$version/; s/@ARCHITECTURE@/$architecture/; s/@GLIBC@/$(glibc_floor "$1/bin/habitude")/" \
        targets/linux/readme.txt >"$1/README"
    (cd "$1" && find bin model licences -type f -print0 | sort -z | xargs -0 sha256sum >SHA256SUMS)
}

(($#)) || set -- "${architectures[@]}"
for architecture in "$@"; do
    choose_architecture "$architecture"
    stage=$dist_dir/$release
    rm -rf "$stage"
    mkdir -p "$stage"
    add_binary "$stage"
    add_model "$stage"
    add_licences "$stage"
    add_installer "$stage"
    tar --create --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX --mtime="@${SOURCE_DATE_EPOCH:-0}" \
        --directory "$dist_dir" "$release" | gzip --no-name >"$archive"
    (cd "$dist_dir" && sha256sum "$release.tar.gz" >"$archive.sha256")
    echo "$archive: $(stat -c %s "$archive") bytes;" \
        "binary $(stat -c %s "$stage/bin/habitude") bytes, for glibc $(glibc_floor "$stage/bin/habitude") or later"
    rm -r "$stage"
done
