#!/usr/bin/env bash
# Prints action/binaries.txt for the archives in FOLDER, which will be served under URL.
set -euo pipefail

usage="usage: scripts/list-binaries.sh FOLDER URL"
url=${2:?$usage}
cd "${1:?$usage}"
for archive in *.tar.gz; do
  sum=$(shasum -a 256 "$archive")
  echo "${sum%% *} $url/$archive"
done
