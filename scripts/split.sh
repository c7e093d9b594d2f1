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

features=(--enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext --enable-reference-types --enable-multivalue)

# The first module and its script know each other's functions by long, hashed names, which do not compress. This
# numbers them, and drops the stream classes that one of Leptos's crates exports and nothing uses.
shorten_names() {
  local renames
  renames=$(grep -oE '__wbg_[A-Za-z0-9_]+_[0-9a-f]{16}' app/app.js | awk '!seen[$0]++ { print "s/" $0 "/_" ++count "/" }')
  wasm-opt "${features[@]}" --quiet --emit-text app/app_bg.wasm -o long.wat
  sed -e '/^ (export "[_a-z]*intounderlying/d' -e '/^ (import /!b' -e "$renames" long.wat >short.wat
  wasm-opt "${features[@]}" --quiet --debuginfo short.wat -o app/app_bg.wasm
  sed -e '/^export class IntoUnderlying/,/^if (Symbol.dispose)/d' -e 's/^ *//' -e "$renames" app/app.js >short.js
  mv short.js app/app.js
  rm long.wat short.wat
}

if [[ $profile == web ]]; then
  {
    shorten_names
    for module in app/*.wasm; do
      # Functions that are alike compress better than one merged from them. No data has a low address: the stack is there.
      wasm-opt "${features[@]}" --skip-pass merge-similar-functions --always-inline-max-function-size 5 \
        --low-memory-unused -Oz -Oz --reorder-functions-by-name --strip-producers --strip-target-features "$module" -o "$module"
    done
  } 2>&1 | sed '/unknown name subsection/d' >&2 # Said of names, which it then drops.
fi

# Parts fit only the build that made them, so each build has its own folder.
folder=app-$(cat app/* | git hash-object --stdin | cut -c 1-16)
mv app "$folder"

# The files of a part: its own, and each chunk whose comment in the loader names it.
files_of() {
  echo "\"$1\":[\"split_$1.wasm\"$(grep -A 1 -E "^/\* (.*, )?$1(,.*)? \*/" "$folder/__wasm_split.js" |
    sed -n -E 's/^const __(chunk_[0-9]+) .*/,"\1.wasm"/p' | tr -d '\n')]"
}
parts="$(files_of docket),$(files_of case),$(files_of visits),$(files_of accounts),$(files_of dialogs),$(files_of entries)"
place="network=${PROOFWORKS_NETWORK:-}&rpc=${PROOFWORKS_RPC:-}&contract=${PROOFWORKS_CONTRACT:-}"
plain='^[A-Za-z0-9:/._&=-]*$'
[[ $place =~ $plain ]] || place=
head_start="{\"parts\":{$parts},\"place\":\"${place//&/\\u0026}\",\"requests\":$requests}"

page=$(<index.html)
page=${page//APP_FOLDER/$folder}
echo "${page%%HEAD_START*}$head_start${page#*HEAD_START}" >index.html
