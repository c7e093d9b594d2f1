#!/usr/bin/env bash
# Packs a built `proofworks` with its licences into FOLDER, and prints the archive's path.
set -euo pipefail

usage="usage: scripts/package.sh BINARY FOLDER"
binary=${1:?$usage} folder=${2:?$usage}
root=$(dirname "$0")/..

version=$("$binary" --version)
name=proofworks-${version##* }-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)

mkdir -p "$folder/$name"
cp "$binary" "$root"/LICENSE-* "$root/docs/cli.md" "$folder/$name"
tar -czf "$folder/$name.tar.gz" -C "$folder" "$name"
rm -r "${folder:?}/$name"
echo "$folder/$name.tar.gz"
