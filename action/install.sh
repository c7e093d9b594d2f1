#!/usr/bin/env bash
# Puts `proofworks` in FOLDER/bin.
#
# A release's commit lists its binaries in binaries.txt, each as a SHA-256 and a URL. So whoever pins the action to that
# commit pins the binary too. Any other commit has no binary, and is compiled.
set -euo pipefail

folder=${1:?usage: action/install.sh FOLDER}
here=$(dirname "$0")
platform=$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)

if ! listed=$(grep -s -- "-$platform.tar.gz$" "$here/binaries.txt"); then
  echo "::warning::This commit of ProofWorks has no binary for $platform, so it is compiled. Pin a release to skip that."
  exec cargo install --locked --path "$here/../crates/cli" --root "$folder"
fi

read -r sum url <<<"$listed"
mkdir -p "$folder/bin"
curl --fail --silent --show-error --location --retry 3 --output "$folder/download" "$url"
if ! shasum -a 256 --check --status <<<"$sum  $folder/download"; then
  echo "::error::$url is not the file that this release lists, so it is not run."
  exit 1
fi
tar -xzf "$folder/download" -C "$folder/bin" --strip-components 1
