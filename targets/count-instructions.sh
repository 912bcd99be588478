#!/usr/bin/env bash
# Prints how many instructions the released binaries take on each CPU, counted by a QEMU plugin.
#
#     targets/count-instructions.sh [aarch64] [armv7]    # both by default
#
# A count per event is that of `ingest` and then `patterns` on 2N events, less that on N, over N: start-up and the
# model's load cancel out. An embedding is a new request with the model, less the same with the lexical embedder.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/.."
# shellcheck source=targets/linux/architectures.sh
source targets/linux/architectures.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cc -O2 -shared -fPIC -o "$scratch/instructions.so" targets/linux/instructions.c

# Each is one token, so that with the model's two markers every request has 12.
readonly topics=(slack email television radio twitter facebook youtube campus stage holiday)
readonly times=(overnight yesterday today recently)
readonly requests=$((${#topics[@]} * ${#times[@]}))

# Prints $2 events of type $1, a minute apart.
events() {
    local index text
    for ((index = 0; index < $2; index++)); do
        case $1 in
        task) text="give me a summary of what happened on ${topics[index % ${#topics[@]}]} ${times[index / ${#topics[@]}]}" ;;
        command) text="program$((index * index % 53)) --verbose file$index.txt" ;;
        tool) text="Tool$((index * index % 11))" ;;
        esac
        TZ=UTC printf '{"timestamp":"%(%FT%T)TZ","event_type":"%s","description":"%s"}\n' \
            $((1772400000 + 60 * index)) "$1" "$text"
    done
}

# Prints the instructions of one command, given the model's folder and its arguments.
instructions() {
    HABITUDE_MODEL_DIR=$1 "${emulator[@]}" -cpu "$cpu" -seed 1 -plugin "$scratch/instructions.so" \
        "$unpacked/bin/habitude" --data-dir "$scratch/data" --tz UTC --now 2026-04-01T00:00:00 --json "${@:2}" \
        >/dev/null 2>"$scratch/errors" || fail "$(cat "$scratch/errors")"
    grep -oP '^instructions: \K\d+' "$scratch/errors"
}

# Arguments: the model's folder, the type of event, and how many.
total() {
    local importing listing
    rm -rf "$scratch/data"
    events "$2" "$3" >"$scratch/events.jsonl"
    importing=$(instructions "$1" ingest "$scratch/events.jsonl")
    listing=$(instructions "$1" patterns)
    echo $((importing + listing))
}

# Arguments: the model's folder, the type of event, and 2N.
per_event() {
    local all half
    all=$(total "$@")
    half=$(total "$1" "$2" $(($3 / 2)))
    echo $(((all - half) / ($3 / 2)))
}

echo "| CPU | Embedding, 12 tokens | New request, lexical | Command | Tool call |"
echo "|---|---|---|---|---|"
(($#)) || set -- "${architectures[@]}"
for architecture in "$@"; do
    choose_architecture "$architecture"
    unpack_archive "$scratch"
    for choice in "${cpus[@]}"; do
        cpu=${choice%:*}
        with_model=$(per_event "$unpacked/model" task "$requests")
        lexical=$(per_event "$scratch/no-model" task "$requests")
        command=$(per_event "$scratch/no-model" command 4000)
        tool=$(per_event "$scratch/no-model" tool 4000)
        echo "| $architecture $cpu | $((with_model - lexical)) | $lexical | $command | $tool |"
    done
done
