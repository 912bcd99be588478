#!/usr/bin/env bash
# Checks the header, and runs the tests and examples under valgrind, on Debian or Ubuntu. It installs what it needs.
# With $HABITUDE_MODEL_DIR they run on the model. After a change to the interface, `test.sh --write` renews the header.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=targets/linux/packages.sh
source targets/linux/packages.sh

install_packages g++ libjsmn-dev nlohmann-json3-dev pkg-config valgrind
cargo install --quiet --locked --debug --root target/cbindgen cbindgen@0.29.4
cbindgen=(target/cbindgen/bin/cbindgen --quiet --config targets/c/cbindgen.toml targets/c/src/lib.rs)
[[ ${1-} != --write ]] || "${cbindgen[@]}" >targets/c/include/habitude.h
"${cbindgen[@]}" | diff targets/c/include/habitude.h -

targets/c/install.sh target/c
export PKG_CONFIG_PATH=$PWD/target/c/lib/pkgconfig LD_LIBRARY_PATH=$PWD/target/c/lib
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
read -ra shared < <(pkg-config --cflags --libs habitude)
read -ra static < <(pkg-config --cflags --libs --static habitude | sed 's/-lhabitude/-l:libhabitude.a/')
strict=(-g -Wall -Wextra -Wpedantic -Werror -pthread)
# Rust keeps the main thread's name for good, through a pointer that valgrind takes for a possible leak.
checked=(valgrind --quiet --error-exitcode=9 --leak-check=full '--'{show,errors-for}'-leak-kinds=definite,indirect')

cc -std=c99 "${strict[@]}" targets/c/tests/boundary.c "${shared[@]}" -o "$scratch/boundary"
HABITUDE_DATA_DIR=$scratch/boundary-data HABITUDE_MODEL_DIR=$scratch "${checked[@]}" "$scratch/boundary"

cc -std=c99 "${strict[@]}" targets/c/examples/scheduler.c "${static[@]}" -o "$scratch/scheduler"
LD_LIBRARY_PATH='' targets/c/tests/history-to-run.sh "${checked[@]}" "$scratch/scheduler"

c++ -std=c++17 "${strict[@]}" targets/c/examples/assistant.cpp "${shared[@]}" -o "$scratch/assistant"
printf 'I prefer concise responses\nhello\n' | "${checked[@]}" "$scratch/assistant" "$scratch/assistant-data" |
    grep -x -- '- Prefers concise responses'
