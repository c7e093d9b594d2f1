#!/usr/bin/env bash
# Trunk's last step. It replaces the whole app, as Trunk built it, with a folder that holds a module for the first
# load and the parts that src/on_demand fetches later.
set -euo pipefail

profile=debug
[[ $TRUNK_PROFILE == release ]] && profile=web
whole=${CARGO_TARGET_DIR:-$PWD/target}/wasm32-unknown-unknown/$profile/proofworks-app.wasm
whole=$(realpath "$whole")

cd "$TRUNK_STAGING_DIR"
rm proofworks-app*
wasm-split-cli --out-name app "$whole" app
# The parts share the first module's memory and function table, which it must therefore export.
wasm-bindgen --target web --no-typescript --keep-lld-exports --out-dir app app/app.wasm
rm app/app.wasm

if [[ $profile == web ]]; then
  for module in app/*.wasm; do
    wasm-opt -Oz --strip-producers --enable-bulk-memory --enable-nontrapping-float-to-int \
      --enable-sign-ext --enable-reference-types --enable-multivalue "$module" -o "$module"
  done 2>&1 | sed '/unknown name subsection/d' >&2 # Said of names, which it then drops.
fi

# Parts fit only the build that made them, so each build has its own folder.
folder=app-$(cat app/* | git hash-object --stdin | cut -c 1-16)
mv app "$folder"
page=$(<index.html)
echo "${page//APP_FOLDER/$folder}" >index.html
