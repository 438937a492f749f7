#!/usr/bin/env bash
# Writes docs/reference and python/descriptions.json from the headers' comments; with --check, fails
# if they are stale. Either way it fails if a public name has no comment, or a malformed one.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
cd "$root"

install_packages doxygen python3
command -v doxygen >/dev/null || fail "The API reference needs doxygen."

rm -rf build-docs
doxygen docs/Doxyfile
python3 scripts/api_reference.py build-docs/xml "$@"
