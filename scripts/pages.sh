#!/usr/bin/env bash
# Copies the built site for a static host that serves it under BASE_PATH, such as GitHub Pages.
set -euo pipefail

usage="usage: scripts/pages.sh SITE OUTPUT BASE_PATH"
site=${1:?$usage} output=${2:?$usage} base=${3?$usage}
base=${base#/} base=${base%/} base=/${base:+$base/}

if [[ ! $base =~ ^[A-Za-z0-9._~/-]+$ || $base == *//* ]]; then
  echo "BASE_PATH must be a plain path such as /proofworks, not '$3'." >&2
  exit 1
fi

mkdir -p "$output"
cp -R "$site/." "$output"

# A static host sends no headers of ours, so vercel.json's policy goes in a tag, less the one
# directive that a tag cannot carry.
policy=$(sed -n "s/.*\"\(default-src .*\); frame-ancestors .*/\1/p" "$(dirname "$0")/../vercel.json")
policy_tag="<meta http-equiv=\"Content-Security-Policy\" content=\"${policy:?}\">"

# Every URL in the site is relative to <base>. Without the proxy's tag, the app asks GitHub itself.
sed -E -e "s|<base href=\"?/\"? ?/?>|$policy_tag<base href=\"$base\">|" \
  -e 's|<meta [^>]*name="?github-proxy[^>]*>||' "$site/index.html" >"$output/index.html"
if ! grep -qF "<base href=\"$base\">" "$output/index.html"; then
  echo "$site/index.html has no <base href=\"/\"> to rewrite." >&2
  exit 1
fi

# Published from a branch, GitHub Pages would otherwise drop the script whose name starts with an underscore.
touch "$output/.nojekyll"

# Static hosts answer unknown paths with 404.html, which is how deep links reach the app.
cp "$output/index.html" "$output/404.html"
