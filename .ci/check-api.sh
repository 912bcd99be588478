#!/usr/bin/env bash
# Fails if a change to the libraries would break a program that was written against the release.
#
# Left to itself, cargo-semver-checks checks tract afresh for each side. It is given rustdoc's JSON instead, which is
# made in the workspace's own target folder, where `cargo doc` has already checked the dependencies.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly RELEASE=b1aacea
readonly LIBRARIES=(habitude_core habitude_redb habitude_onnx)
# It must be able to read the JSON of the toolchain's rustdoc.
readonly CHECKER_VERSION=0.51.0
readonly TARGET=$PWD/target
readonly WORK=$TARGET/api

# Optimising it would take far longer than it saves. `--debug` is no help: its dev profile optimises the dependencies.
install_checker() {
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
        cargo install --locked --root "$WORK" "cargo-semver-checks@$CHECKER_VERSION"
}

# JSON output is unstable. Were RUSTC_BOOTSTRAP set for cargo too, build scripts would see it and rebuild everything.
write_rustdoc_wrapper() {
    cat >"$WORK/rustdoc" <<'WRAPPER'
#!/bin/sh
RUSTC_BOOTSTRAP=1 exec rustdoc "$@"
WRAPPER
    chmod +x "$WORK/rustdoc"
}

unpack_release() {
    rm -rf "$WORK/source"
    mkdir "$WORK/source"
    git archive "$RELEASE" | tar --extract --touch --directory "$WORK/source"
    # With the same version, cargo would take one side's build of a crate for the other's.
    sed -i 's/^version = "\(.*\)"$/version = "\1+release"/' "$WORK/source/Cargo.toml"
    # The same versions of the dependencies, so that both sides share them.
    cp Cargo.lock "$WORK/source"
}

# Describes the libraries of the workspace in folder $1, as JSON files in folder $2.
describe() {
    local library
    rm -f "$TARGET"/doc/*.json
    RUSTDOC=$WORK/rustdoc \
        RUSTDOCFLAGS='-Z unstable-options --output-format json --document-private-items --document-hidden-items --cap-lints allow' \
        cargo doc --release --workspace --no-deps --features habitude-core/chrono \
        --manifest-path "$1/Cargo.toml" --target-dir "$TARGET"
    mkdir -p "$2"
    for library in "${LIBRARIES[@]}"; do
        mv "$TARGET/doc/$library.json" "$2"
    done
}

# A minor release may add and may not break, whatever the version numbers say.
compare() {
    local library status=0
    for library in "${LIBRARIES[@]}"; do
        "$WORK/bin/cargo-semver-checks" semver-checks --release-type minor \
            --baseline-rustdoc "$WORK/release/$library.json" --current-rustdoc "$WORK/current/$library.json" || status=1
    done
    return "$status"
}

install_checker
write_rustdoc_wrapper
unpack_release
describe "$WORK/source" "$WORK/release"
describe . "$WORK/current"
compare
