#!/usr/bin/env bash
# Makes docs/sample-report.png: the top of the page for the simulated run of examples/run.sh.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages chromium
"$root/examples/run.sh" >/dev/null
chromium --headless --no-sandbox --hide-scrollbars --window-size=1100,1250 \
    --screenshot="$root/docs/sample-report.png" "file://$optimised/sample.html"
