#!/usr/bin/env bash
# Builds and runs the quick tests with the newest Meson and Boost of conda-forge. It needs micromamba.
# Arguments go to `meson test`.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

conda=$root/build-conda
install_packages "${build_packages[@]}" doctest-dev git locales
use_python_packages tests/requirements.txt
if [[ ! -d $conda ]]; then
    micromamba create --yes --quiet --prefix "$conda" --channel conda-forge meson libboost-headers
fi

# conda-forge's libboost_json wants a newer libstdc++ than g++ 12 has, so it is compiled here.
boost=$conda/boost
mkdir -p "$boost/lib" "$boost/include"
ln -sfn "$conda/include/boost" "$boost/include/boost"
if [[ ! -f $boost/lib/libboost_json.a ]]; then
    g++ -std=c++20 -fPIC -I "$boost/include" -x c++ -c "$boost/include/boost/json/src.hpp" -o "$boost/json.o"
    ar rcs "$boost/lib/libboost_json.a" "$boost/json.o"
fi

meson() {
    "$conda/bin/meson" "$@"
}
echo "Meson $(meson --version), Boost $(grep -oP 'define BOOST_LIB_VERSION "\K[0-9_]+' "$boost/include/boost/version.hpp")"
BOOST_ROOT=$boost build build-newest '-Doptimization=0 -Ddebug=false -Dwerror=true -Dunity=on -Dunity_size=16'
meson test -C "$root/build-newest" --no-rebuild --print-errorlogs --suite quick "$@"
