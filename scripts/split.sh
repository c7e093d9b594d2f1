#!/usr/bin/env bash
# Trunk's last step. It replaces the whole app, as Trunk built it, with a folder that holds a module for the first
# load and the parts that src/on_demand fetches later.
set -euo pipefail

profile=debug
[[ $TRUNK_PROFILE == release ]] && profile=web
whole=${CARGO_TARGET_DIR:-$PWD/target}/wasm32-unknown-unknown/$profile/proofworks-app.wasm
whole=$(realpath "$whole")
requests=$(sed 's/^ *//' assets/first-requests.json | tr -d '\n')

cd "$TRUNK_STAGING_DIR"
rm proofworks-app*
wasm-split-cli --out-name app "$whole" app
# The parts share the first module's memory and function table, which it must therefore export.
wasm-bindgen --target web --no-typescript --keep-lld-exports --out-dir app app/app.wasm
rm app/app.wasm

if [[ $profile == web ]]; then
  for module in app/*.wasm; do
    wasm-opt -Oz --reorder-functions-by-name --strip-producers --strip-target-features \
      --enable-bulk-memory --enable-nontrapping-float-to-int \
      --enable-sign-ext --enable-reference-types --enable-multivalue "$module" -o "$module"
  done 2>&1 | sed '/unknown name subsection/d' >&2 # Said of names, which it then drops.
fi

# Parts fit only the build that made them, so each build has its own folder.
folder=app-$(cat app/* | git hash-object --stdin | cut -c 1-16)
mv app "$folder"

# The files of a part: its own, and each chunk whose comment in the loader names it.
files_of() {
  echo "\"$1\":[\"split_$1.wasm\"$(grep -A 1 -E "^/\* (.*, )?$1(,.*)? \*/" "$folder/__wasm_split.js" |
    sed -n -E 's/^const __(chunk_[0-9]+) .*/,"\1.wasm"/p' | tr -d '\n')]"
}
parts="$(files_of docket),$(files_of case),$(files_of visits),$(files_of accounts)"
place="network=${PROOFWORKS_NETWORK:-}&rpc=${PROOFWORKS_RPC:-}&contract=${PROOFWORKS_CONTRACT:-}"
plain='^[A-Za-z0-9:/._&=-]*$'
[[ $place =~ $plain ]] || place=
head_start="{\"parts\":{$parts},\"place\":\"${place//&/\\u0026}\",\"requests\":$requests}"

page=$(<index.html)
page=${page//APP_FOLDER/$folder}
echo "${page%%HEAD_START*}$head_start${page#*HEAD_START}" >index.html
