#!/usr/bin/env bash
# Makes docs/explain.png, the picture in the README. It needs Chromium.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"${RCLR:-target/release/rclr}" explain -o "$scratch/page.html" examples/linked_list.cs
options=(--headless --disable-gpu --no-first-run --disable-background-networking --hide-scrollbars "--window-size=1400,820")
# Chromium's sandbox does not start for root.
if [ "$(id -u)" = 0 ]; then options+=(--no-sandbox); fi
chromium "${options[@]}" --user-data-dir="$scratch/profile" --screenshot=docs/explain.png "file://$scratch/page.html#step=61"
