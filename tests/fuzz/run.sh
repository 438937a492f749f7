#!/usr/bin/env bash
# tests/fuzz/run.sh [SECONDS [TARGET]...]: fuzzes each parser under ASan and UBSan, by default for ten
# minutes. seeds.py names the targets.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

install_packages "${build_packages[@]}" doctest-dev clang libclang-rt-dev
use_python_packages tests/requirements.txt
CXX='ccache clang++' CXXFLAGS='-fno-sanitize-recover=all -fsanitize=fuzzer-no-link' build build-fuzz \
    '-Doptimization=1 -Db_sanitize=address,undefined -Db_lundef=false -Dfuzz=true' tests/fuzz/fuzzer
RUNLENS_FUZZ_TARGETS=${*:2} exec "$root/tests/fuzz/search.sh" "$root/build-fuzz/tests/fuzz/fuzzer" \
    -max_total_time="${1:-600}"
