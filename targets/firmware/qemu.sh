#!/usr/bin/env bash
# Boots the firmware with its serial port on standard input and output, and its state in the current folder.
#
#     targets/firmware/qemu.sh FIRMWARE [QEMU_OPTION...] < frames
exec qemu-system-arm -machine mps2-an386 -nodefaults -display none -nic none \
    -chardev stdio,id=uart,signal=on -serial chardev:uart -semihosting-config enable=on,target=native -kernel "$@"
