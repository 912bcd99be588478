#!/bin/sh
# Installs habitude from its unpacked release archive, for the user who runs this.
set -eu

usage() {
    cat <<'END'
usage: install.sh [--no-service | --uninstall]

Installs or upgrades habitude and its model, offline, and starts its daemon now and at every boot.

  --no-service  leave systemd alone
  --uninstall   remove all that was installed, and keep what was learned

  PREFIX        where bin/habitude and the licences go (default: ~/.local)
  EMULATOR      a command that runs the binary, when this CPU can't
END
}

fail() {
    echo "install.sh: $*" >&2
    exit 1
}

warn() {
    echo "install.sh: warning: $*" >&2
}

here=$(cd "$(dirname "$0")" && pwd)
prefix=${PREFIX:-$HOME/.local}
binary=$prefix/bin/habitude
licences=$prefix/share/doc/habitude
# habitude's default, so that the daemon and every command find the model without being told.
model=${XDG_DATA_HOME:-$HOME/.local/share}/habitude/models/all-MiniLM-L6-v2
unit=${XDG_CONFIG_HOME:-$HOME/.config}/systemd/user/habitude.service

run() {
    # shellcheck disable=SC2086 # The emulator may come with options.
    ${EMULATOR:-} "$@"
}

check_archive() {
    (cd "$here" && sha256sum -c SHA256SUMS >/dev/null) || fail "the archive is damaged; copy and unpack it again"
    run "$here/bin/habitude" --version >/dev/null ||
        fail "the binary doesn't run here. This is $(head -n 1 "$here/README")"
}

# Copies $2 to $3 with mode $1. A running daemon keeps the old file, and a power cut leaves one or the other.
place() {
    mkdir -p "$(dirname "$3")"
    install -m "$1" "$2" "$3.new"
    sync "$3.new"
    mv -f "$3.new" "$3"
}

install_files() {
    place 755 "$here/bin/habitude" "$binary"
    for file in "$here"/licences/*; do
        place 644 "$file" "$licences/${file##*/}"
    done
    # The model's folder lies in the data directory, which only its owner may read.
    umask 077
    for file in onnx/model_quantized.onnx vocab.txt LICENSE NOTICE; do
        place 600 "$here/model/$file" "$model/$file"
    done
    echo "Installed $binary and the model."
    case :$PATH: in
    *:"$prefix/bin":*) ;;
    *) warn "$prefix/bin is not on your PATH; add it, or log in again" ;;
    esac
    [ "${HABITUDE_MODEL_DIR:-$model}" = "$model" ] || warn "HABITUDE_MODEL_DIR hides the installed model; unset it"
}

install_service() {
    mkdir -p "$(dirname "$unit")"
    run "$binary" init systemd >"$unit.new"
    mv -f "$unit.new" "$unit"
    if ! { systemctl --user daemon-reload && systemctl --user enable habitude && systemctl --user restart habitude; }; then
        fail "systemd didn't start the daemon; run this again after logging in as $(id -un), or pass --no-service"
    fi
    loginctl enable-linger ||
        fail "the daemon runs, but will wait for a login after each boot; run: sudo loginctl enable-linger $(id -un)"
    grep -qsw memory /sys/fs/cgroup/cgroup.controllers ||
        warn "this kernel ignores the memory limit; on a Pi, add cgroup_enable=memory to cmdline.txt and reboot"
    echo "The daemon runs, and starts at boot."
}

uninstall() {
    if [ -e "$unit" ]; then
        systemctl --user disable --now habitude || warn "systemd didn't stop the daemon"
    fi
    rm -rf "$unit" "$binary" "$licences" "$model"
    echo "Removed habitude. What it learned is still in its data directory."
}

if [ "$(id -u)" = 0 ] && [ -n "${SUDO_USER:-}" ]; then
    fail "this would install for root; run it without sudo, as the person whose habits it learns"
fi
case $* in
'')
    check_archive
    install_files
    install_service
    ;;
--no-service)
    check_archive
    install_files
    ;;
--uninstall) uninstall ;;
-h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
