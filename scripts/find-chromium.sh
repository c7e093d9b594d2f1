#!/usr/bin/env bash
# Prints the path of the browser that tests drive: $CHROMIUM, or the first one installed.
set -euo pipefail

for name in ${CHROMIUM:+"$CHROMIUM"} chromium chromium-browser google-chrome \
  "/Applications/Chromium.app/Contents/MacOS/Chromium" \
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
  command -v "$name" && exit
done
echo "No Chromium was found. Install it, or set CHROMIUM to the path of Chrome or Chromium." >&2
exit 1
