#!/usr/bin/env bash
# benchmarks/run.sh NAME [ARGS]: builds what is needed and runs benchmarks/NAME.py.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

if [[ $# -eq 0 ]] || ! grep -qs __main__ "$root/benchmarks/$1.py"; then
    echo "usage: benchmarks/run.sh NAME [ARGS]; docs/performance.md lists the names" >&2
    exit 2
fi
install_packages "${build_packages[@]}" time
if [[ $1 =~ ^(peers|nsight_speed|frame_speed)$ ]]; then
    use_python_packages benchmarks/requirements.txt build-peers
fi
if [[ $1 =~ ^(profiler_cost|memory_accuracy|hang_gloo|hang_speed|record_cost)$ ]]; then
    use_python_packages tests/remedies/requirements.txt build-torch
fi
if [[ $1 == page_cost ]]; then
    install_packages chromium chromium-driver
    use_python_packages tests/requirements.txt
fi
if [[ $1 == frame_speed ]]; then
    python_version=$(python3 -c 'import sys; print("3.%d" % min(sys.version_info.minor, 12))')
    wheel=$("$root/packaging/build_wheel.sh" "$python_version")
    pip install --quiet --force-reinstall "$wheel" >&2
fi
build_optimised examples/cli/runlens benchmarks/simulator/simulate benchmarks/time_config \
    benchmarks/inflate benchmarks/scan_database
if [[ $1 == plain_files ]]; then
    install_packages libsimdjson-dev
    meson setup --reconfigure "$optimised" "$root" >&2
    build_optimised benchmarks/extract_fields
fi
exec python3 "$root/benchmarks/$1.py" "${@:2}"
