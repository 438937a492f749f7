#!/usr/bin/env bash
# Builds the optimised `runlens` tool and runs it with these arguments, or on a simulated job.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

tool=examples/cli/runlens
simulate=benchmarks/simulator/simulate

install_packages "${build_packages[@]}"
if [[ $# -gt 0 ]]; then
    build_optimised tool
    exec "$root/build/$tool" "$@"
fi

build_optimised tool "$simulate"
"$root/build/$simulate" "$root/build/sample"
echo "This is a simulated job. For your own: examples/run.sh trace PATH" >&2
exec "$root/build/$tool" trace "$root/build/sample/traces"
