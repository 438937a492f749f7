#!/usr/bin/env bash
# Runs the remedies of the advice, and `runlens record`, in PyTorch on the CPU. Arguments go to pytest.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

install_packages "${build_packages[@]}" python3-dev
use_python_packages tests/remedies/requirements.txt build-torch
build_optimised examples/cli/runlens
RUNLENS_BUILD=$optimised PYTHONDONTWRITEBYTECODE=1 pytest -q -p no:cacheprovider --noconftest "$root/tests/remedies" "$@"
