#!/usr/bin/env bash
# Stands in front of rustc in `make site`, and tunes the app for size. RUSTFLAGS would reach the sandbox's worker too,
# whose interpreter is built for speed.
set -euo pipefail

[[ ${CARGO_CRATE_NAME:-} == proofworks_app ]] || exec "$@"

# shellcheck source=scripts/small.sh
source "$(dirname "$0")/small.sh"
exec "$@" "${small_options[@]}"
