# What the release scripts share. Sourced from the repository's root.
# shellcheck shell=bash disable=SC2034

readonly architectures=(aarch64 armv7)
build_dir=$(realpath -m "${CARGO_TARGET_DIR:-target}")
dist_dir=$build_dir/dist
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

# Sets the names of one architecture, its archive, its emulator, and the CPUs to emulate with the kernel of each.
choose_architecture() {
    case $1 in
    aarch64)
        rust_target=aarch64-unknown-linux-gnu gnu_target=aarch64-linux-gnu emulator=(qemu-aarch64)
        cpus=(cortex-a53:neon cortex-a72:neon cortex-a76:neon-dot)
        ;;
    armv7)
        rust_target=armv7-unknown-linux-gnueabihf gnu_target=arm-linux-gnueabihf emulator=(qemu-arm)
        cpus=(cortex-a7:neon)
        ;;
    *) fail "unknown architecture '$1'; use aarch64 or armv7" ;;
    esac
    emulator+=(-L "/usr/$gnu_target")
    release=habitude-$version-$1-linux
    archive=$dist_dir/$release.tar.gz
}

# Unpacks the chosen architecture's archive into the folder $1, and sets `unpacked` to its root.
unpack_archive() {
    [[ -f $archive ]] || fail "there is no $archive; run targets/release.sh"
    tar --extract --file "$archive" --directory "$1"
    unpacked=$1/$release
}
