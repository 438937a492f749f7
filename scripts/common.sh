# shellcheck shell=bash
# Set-up that the run scripts share. All of its output goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# `a|b` is either package: one that is installed, or else the first that apt offers. With a `|` at the
# end, none will do as well. `boost` is the packages of some Boost that is new enough.
# shellcheck disable=SC2034  # The scripts that source this file use these.
{
    build_packages=(
        g++ meson ninja-build 'pkgconf|pkg-config' ccache
        boost librange-v3-dev libfmt-dev libcli11-dev
        zlib1g-dev 'libisal-dev|' libzstd-dev libsqlite3-dev libyaml-dev libtomlplusplus-dev
        libprotozero-dev libre2-dev libssl-dev
        'libcurl4-openssl-dev|libcurl4-gnutls-dev|libcurl4-nss-dev'
    )
    # Ubuntu has Chromium only as a snap.
    test_packages=(
        doctest-dev git libopenmpi-dev openmpi-bin locales cmake clang zsh fish
        'chromium|' 'chromium-driver|'
    )
}

oldest_boost=81
conda_advice="conda-forge has a compiler and the libraries, and needs no root:
    conda env create --file $root/environment.yml
    conda activate runlens
    export RUNLENS_NO_INSTALL=1
Then run this again. docs/building.md has the other ways."

fail() {
    printf '%s\n' "$@" >&2
    exit 2
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

offered_version() {
    LC_ALL=C apt-cache policy "$1" | awk -v name="$1:" '
        /^[^ ]/ { exact = $1 == name }
        exact && $1 == "Candidate:" && $2 != "(none)" { print $2 }'
}

# The NN of the libboost1.NN-dev that is installed. They conflict, so there is at most one.
installed_boost() {
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' 'libboost1.*-dev' 2>/dev/null |
        sed -nE 's/^installed libboost1\.([0-9]+)-dev$/\1/p' || true
}

# The system's default Boost if it is new enough, since other packages are built against that one.
# Otherwise the oldest that is.
offered_boost() {
    {
        offered_version libboost-dev | cut -d. -f2
        apt-cache pkgnames libboost-json1. | sed -nE 's/^libboost-json1\.([0-9]+)-dev$/\1/p' | sort -n
    } | awk -v oldest="$oldest_boost" '$1 >= oldest && !found++'
}

is_satisfied() {
    local name names
    if [[ $1 == boost ]]; then
        name=$(installed_boost)
        [[ ${name:-0} -ge $oldest_boost ]] && is_installed "libboost-json1.$name-dev"
        return
    fi
    IFS='|' read -ra names <<<"$1"
    for name in "${names[@]}"; do
        if is_installed "$name"; then
            return 0
        fi
    done
    # Do not ask for root on every run for what this system does not have.
    [[ $1 == *'|' && -z $(first_offered "$1") ]] && has_package_lists
}

has_package_lists() {
    # shellcheck disable=SC2016  # apt expands this.
    [[ -n $(apt-get indextargets --format '$(FILENAME)' 'Created-By: Packages') ]]
}

first_offered() {
    local name names
    IFS='|' read -ra names <<<"$1"
    for name in "${names[@]}"; do
        if [[ -n $(offered_version "$name") ]]; then
            echo "$name"
            return
        fi
    done
}

boost_packages() {
    local installed offered
    installed=$(installed_boost)
    offered=$(offered_boost)
    if [[ ${installed:-0} -ge $oldest_boost ]]; then
        offered=$installed
    elif [[ -z $offered ]]; then
        fail "runlens needs Boost 1.$oldest_boost or later, and apt offers none here." "$conda_advice"
    elif [[ -n $installed ]]; then
        fail "Boost 1.$installed is installed. runlens needs 1.$oldest_boost or later, and apt cannot keep both." \
            "To replace it, which also removes the packages that need it:" \
            "    sudo apt-get install libboost1.$offered-dev libboost-json1.$offered-dev" \
            "Or keep it: $conda_advice"
    fi
    echo "libboost1.$offered-dev libboost-json1.$offered-dev"
}

# Prints this system's names for the given entries.
choose_packages() {
    local entry name
    for entry in "$@"; do
        if [[ $entry == boost ]]; then
            boost_packages
            continue
        fi
        name=$(first_offered "$entry")
        if [[ -z $name && $entry != *'|' ]]; then
            fail "apt does not offer ${entry//|/ or } here. On Ubuntu, try: sudo add-apt-repository universe" \
                "Otherwise, $conda_advice"
        fi
        echo "$name"
    done
}

# Installs what is missing of the given entries, and never removes a package.
install_packages() {
    if [[ -n ${RUNLENS_NO_INSTALL:-} ]] || ! command -v apt-get >/dev/null; then
        return 0 # `build` will say what is missing.
    fi
    local entry chosen missing=() packages=() as_root=()
    for entry in "$@"; do
        is_satisfied "$entry" || missing+=("$entry")
    done
    if [[ ${#missing[@]} -eq 0 ]]; then
        return 0
    fi
    if [[ $(id -u) -ne 0 ]]; then
        as_root=(sudo)
        echo "Packages are missing; asking sudo to install them." >&2
        if ! sudo true 2>/dev/null; then
            has_package_lists || fail "Without root, these cannot be installed: ${missing[*]}" "$conda_advice"
            chosen=$(choose_packages "${missing[@]}") || exit
            fail "That needs root. Have an administrator run:" \
                "    apt-get install --no-install-recommends $(xargs <<<"$chosen")" "Otherwise, $conda_advice"
        fi
    fi
    "${as_root[@]}" apt-get update -qq >&2 </dev/null
    chosen=$(choose_packages "${missing[@]}") || exit
    read -ra packages <<<"${chosen//$'\n'/ }"
    if [[ ${#packages[@]} -gt 0 ]]; then
        echo "Installing with ${as_root[*]:+sudo }apt-get: ${packages[*]}" >&2
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends --no-remove "${packages[@]}" >&2 </dev/null
    fi
}

# Stops with advice where the tools are missing. An old compiler may still work, so it gets a note.
check_tools() {
    local tool compiler version
    read -ra compiler <<<"${CXX:-c++}"
    for tool in "${compiler[0]}" meson ninja; do
        command -v "$tool" >/dev/null || fail "runlens needs $tool to build." "$conda_advice"
    done
    read -ra version < <("${compiler[@]}" -E -P -x c++ - <<<'__GNUC__ __clang_major__' | xargs)
    if [[ ${version[1]:-} == __* && ${version[0]} -lt 12 || ${version[1]:-} =~ ^([0-9]|1[0-3])$ ]]; then
        echo "${compiler[*]} is older than g++ 12 and clang 14, the oldest that runlens is tested with." \
            "If it fails, remove $1 and set CXX to a newer one. Or: $conda_advice" >&2
    fi
}

# build FOLDER 'MESON OPTIONS' [TARGET]...: configures once, then builds. Says nothing if there is
# nothing to do. The lock lets several scripts start at the same time.
build() {
    local folder options
    folder=$(cd "$root" && realpath -m "$1")
    read -ra options <<<"${2//$'\n'/ }"
    mkdir -p "$folder"
    (
        flock 9
        if [[ ! -f $folder/build.ninja ]]; then
            check_tools "$folder"
            meson setup "${options[@]}" "$folder" "$root" ||
                fail "If something is missing or too old: $conda_advice"
        fi
        if [[ $(ninja -C "$folder" -n "${@:3}") != *"no work to do"* ]]; then
            ninja -C "$folder" -j "$(nproc)" "${@:3}"
        fi
    ) 9>"$folder/.lock" >&2 </dev/null
}

# RUNLENS_BUILD may name an optimised build that exists already, such as that of the tests.
optimised=${RUNLENS_BUILD:-$root/build}

build_optimised() {
    build "$optimised" '-Doptimization=2 -Ddebug=false -Db_ndebug=true -Dtests=false' "$@"
}

# use_python_packages REQUIREMENTS [FOLDER]: installs them from PyPI into a throw-away environment,
# by default build-python, and puts that on PATH.
use_python_packages() {
    local folder=$root/${2:-build-python}
    install_packages python3-venv
    if [[ ! -x $folder/bin/pip ]]; then
        python3 -m venv "$folder" >&2
    fi
    "$folder/bin/pip" install --quiet --disable-pip-version-check --requirement "$root/$1" >&2
    export PATH=$folder/bin:$PATH
}

# copy_tree FOLDER: copies the working tree. What the wraps have already fetched goes along.
copy_tree() {
    mkdir -p "$1"
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" -c --null --ignore-failed-read --files-from - subprojects | tar -C "$1" -x
}
