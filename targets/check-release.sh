#!/usr/bin/env bash
# Tests the archives of release.sh under QEMU, against a build for this machine. Needs jq and systemd-analyze.
#
#     targets/check-release.sh [aarch64] [armv7] [c]    # all by default
#
# $HABITUDE_BIN names the build for this machine; without it, cargo makes one.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/.."
# shellcheck source=targets/linux/architectures.sh
source targets/linux/architectures.sh
# shellcheck source=targets/linux/packages.sh
source targets/linux/packages.sh

for tool in jq systemd-analyze; do
    command -v "$tool" >/dev/null || fail "$tool is missing; install it"
done
[[ -v HABITUDE_BIN ]] || cargo build --locked --release
native=${HABITUDE_BIN:-$build_dir/release/habitude}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
model=${HABITUDE_MODEL_DIR:-$build_dir/model}
unset HABITUDE_DATA_DIR HABITUDE_MODEL_DIR XDG_DATA_HOME XDG_CONFIG_HOME PREFIX SUDO_USER
readonly fixed=(--json --tz Europe/Berlin --now 2026-04-15T18:00:00)

here() { HABITUDE_MODEL_DIR=$unpacked/model "$native" "${fixed[@]}" "$@"; }
# The installed binary, which has to find the installed model by itself.
there() { HOME=$home "${emulator[@]}" -cpu "$cpu" "$home/.local/bin/habitude" "${fixed[@]}" "$@"; }

# Arguments: what is claimed, and the command that shows it.
check() {
    "${@:2}" >"$scratch/output" 2>&1 || fail "$architecture: not true that $1"$'\n'"$(head -n 40 "$scratch/output")"
    echo "ok: $1"
}

# Prints the demo's review, given who runs it and its store.
demo() { "$1" --data-dir "$2" demo | jq 'del(.data_dir)'; }

# Prints all that a person would miss: events, patterns with their decisions, and skills.
contents() {
    "$1" --data-dir "$2" events
    "$1" --data-dir "$2" patterns --all
    (cd "$2" && find skills -type f -print0 | sort -z | xargs -0 sha256sum)
}

# The demo's store, with an approval, a dismissal and a denial, and one event still in the inbox.
make_native_store() {
    local store=$scratch/native review=$scratch/review.json
    demo here "$store" >"$review"
    jq -e '.embedder == "minilm" and (.proposals | length) >= 3' "$review" >/dev/null || fail "the demo found too little"
    {
        here --data-dir "$store" learn approve "$(jq -r '.proposals[0].name' "$review")"
        here --data-dir "$store" learn dismiss "$(jq -r '.proposals[1].name' "$review")"
        here --data-dir "$store" deny "$(jq -r '.patterns[-1].id' "$review")"
        here --data-dir "$store" record "water the tomatoes"
        here --data-dir "$store" backup "$scratch/backup"
    } >/dev/null
    cp -a "$store" "$scratch/native-copy"
    contents here "$scratch/native-copy" >"$scratch/expected"
    for sign in '"approved"' '"dismissed"' '"denied"' 'water the tomatoes' skills/user/; do
        grep -qF "$sign" "$scratch/expected" || fail "the store to compare with lacks $sign"
    done
}

# Runs the installer in a scratch home. Stand-ins for systemd's commands note what it asks of them.
installer() {
    mkdir -p "$scratch/stand-ins"
    for tool in systemctl loginctl; do
        printf '#!/bin/sh\necho %s "$@" >>~/asked\n' "$tool" >"$scratch/stand-ins/$tool"
        chmod +x "$scratch/stand-ins/$tool"
    done
    HOME=$home PATH=$scratch/stand-ins:$PATH EMULATOR=${emulator[*]} "$unpacked/install.sh" "$@"
}

refuses_damage() {
    mv "$unpacked/model/vocab.txt" "$scratch/vocab.txt"
    echo damaged >"$unpacked/model/vocab.txt"
    local status=0
    installer || status=$?
    mv "$scratch/vocab.txt" "$unpacked/model"
    ((status == 1)) && [[ ! -e $home/.local ]]
}

starts_at_boot() {
    local unit=$home/.config/systemd/user/habitude.service
    XDG_RUNTIME_DIR=$scratch HOME=$home systemd-analyze --user --man=no --recursive-errors=no verify "$unit" &&
        grep -x "ExecStart=\"$home/.local/bin/habitude\" \"--data-dir=$home/.local/share/habitude\" daemon" "$unit" &&
        grep '^MemoryMax=' "$unit" &&
        grep -x 'systemctl --user enable habitude' "$home/asked" &&
        grep -x 'loginctl enable-linger' "$home/asked"
}

runs_on_kernel() { there model verify | jq -e --arg kernel "$1" '.kernel == $kernel'; }
gives_same_demo() { demo there "$home/demo-$cpu" | diff "$scratch/review.json" -; }
holds_the_same() { contents "$@" | diff "$scratch/expected" - && "$1" --data-dir "$2" status --check; }
opens_native_store() { cp -a "$scratch/native" "$home/copied" && holds_the_same there "$home/copied"; }
restores_backup() { there restore "$scratch/backup" && holds_the_same there "$home/.local/share/habitude"; }

backs_up_for_native() {
    there backup "$home/backup" && here --data-dir "$home/back" restore "$home/backup" && holds_the_same here "$home/back"
}

uninstalls() {
    installer --uninstall && [[ ! -e $home/.local/bin/habitude && ! -e $home/.config/systemd/user/habitude.service ]] &&
        here --data-dir "$home/.local/share/habitude" status | jq -e '.events > 0'
}

# Its arguments are the linker's.
runs_c_example() {
    "$gnu_target-gcc" targets/c/examples/scheduler.c -idirafter /usr/include "$@" -o "$scratch/scheduler" &&
        HABITUDE_MODEL_DIR=$model targets/c/tests/history-to-run.sh "${emulator[@]}" -cpu cortex-a72 "$scratch/scheduler"
}

check_c_library() {
    local flags
    install_packages libjsmn-dev pkg-config
    choose_architecture aarch64
    release=lib$release
    archive=$dist_dir/$release.tar.gz
    echo "== $release"
    unpack_archive "$scratch"
    read -ra flags < <(PKG_CONFIG_PATH=$unpacked/lib/pkgconfig pkg-config --cflags --libs --static habitude)
    check "the C example takes a history to a run" runs_c_example "${flags[@]}" "-Wl,-rpath,$unpacked/lib"
    check "it does when linked statically" runs_c_example "${flags[@]/-lhabitude/-l:libhabitude.a}"
}

(($#)) || set -- "${architectures[@]}" c
for architecture in "$@"; do
    if [[ $architecture == c ]]; then
        check_c_library
        continue
    fi
    choose_architecture "$architecture"
    echo "== $release"
    home="$scratch/$architecture home"
    mkdir "$home"
    unpack_archive "$scratch"
    [[ -f $scratch/expected ]] || make_native_store

    check "a damaged archive installs nothing" refuses_damage
    check "the installer runs" installer
    check "it runs again, as for an upgrade" installer
    check "the unit is valid, limits memory and is enabled at boot" starts_at_boot
    for choice in "${cpus[@]}"; do
        cpu=${choice%:*}
        check "a $cpu runs the model on the ${choice#*:} kernel" runs_on_kernel "${choice#*:}"
        check "a $cpu gives the same demo as this machine" gives_same_demo
    done
    check "this machine's store opens with the same events, patterns and skills" opens_native_store
    check "this machine's backup restores with the same events, decisions and skills" restores_backup
    check "a backup made there restores here" backs_up_for_native
    check "the daemon does a round" there daemon --once
    check "uninstalling keeps the events" uninstalls
done
