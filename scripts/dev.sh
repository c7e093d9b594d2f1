#!/usr/bin/env bash
# Serves the app, rebuilding it on change, with the handler that Vercel runs behind /api/github.
# Arguments go to `trunk serve`.
set -euo pipefail
cd "$(dirname "$0")/.."

port=${PORT:-8080}
proxy_port=$((port + 1))

cargo build --package proofworks-api --bin github
VERCEL_DEV_PORT=$proxy_port target/debug/github >/dev/null &
trap 'kill $! 2>/dev/null' EXIT

trunk serve --offline --port "$port" --dist target/dev-site --public-url / \
  --proxy-backend "http://127.0.0.1:$proxy_port/api/github" --proxy-no-system-proxy "$@"
