#!/usr/bin/env bash
# Checks that examples/scheduler.c takes a history from its import to an approved skill that fires.
#
#     history-to-run.sh COMMAND...    # the built example, with whatever runs it
#
# $HISTORY names another history than the sample, and $NOW a time just after its end.
set -euo pipefail
history=${HISTORY:-$(dirname "$0")/../../../tests/fixtures/acting/thermostat.jsonl}
data=$(mktemp -d)
trap 'rm -rf "$data"' EXIT
options() { printf '{"data_dir": "%s", "tz": "UTC", "now": "%s"}' "$data" "$1"; }

echo y | "$@" "$(options "${NOW:-2026-12-29T01:00}")" review "$history" | tee "$data/said"
due=$(grep -oP 'next run "\K[^"]+' "$data/said")
timeout 600 "$@" "$(options "$(date -u -d "$due - 2 seconds" +%FT%T)")" run | tee "$data/said"
grep -q '^step "' "$data/said"
