# shellcheck shell=bash
# The environment that the portable wheel is built in. It needs scripts/common.sh.

# shellcheck disable=SC2154  # scripts/common.sh sets `root`.
wheel_folder=$root/build-wheel

# make_toolchain PYTHON_VERSION: does nothing if it is already there.
make_toolchain() {
    local prefix=$wheel_folder/python-$1 recipe=$root/packaging/wheel_environment.yml
    command -v micromamba >/dev/null || fail "The portable wheel needs micromamba, for conda-forge's compiler."
    install_packages git ccache ninja-build libprotozero-dev
    if ! cmp -s "$recipe" "$prefix/recipe.yml"; then
        micromamba create --yes --prefix "$prefix" --file "$recipe" "python=$1" >&2
        # conda-forge lacks protozero, which is only headers.
        cp -rL /usr/include/protozero "$prefix/include"
        # auditwheel would leave zlib to the system, so the linker must find only the archive.
        ln -sf libz.a "$prefix/lib/libz.so"
        cp "$recipe" "$prefix/recipe.yml"
    fi
    "$prefix/bin/pip" install --quiet --root-user-action ignore --disable-pip-version-check \
        --requirement "$root/packaging/wheel_requirements.txt" >&2
}

# in_toolchain PYTHON_VERSION COMMAND...: builds of copies in $wheel_folder/tmp share their objects.
in_toolchain() {
    local prefix=$wheel_folder/python-$1
    mkdir -p "$wheel_folder/tmp"
    env -u CUDA_HOME -u CUDA_PATH -u CFLAGS -u CPPFLAGS PATH="$prefix/bin:/usr/bin:/bin" \
        CXX="ccache $prefix/bin/x86_64-conda-linux-gnu-g++" CXXFLAGS="-isystem $prefix/include" \
        LDFLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib -static-libstdc++ -static-libgcc -s" \
        PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig:$prefix/share/pkgconfig" \
        TMPDIR="$wheel_folder/tmp" CCACHE_BASEDIR="$wheel_folder/tmp" CCACHE_NOHASHDIR=1 "${@:2}"
}

# Copies the working tree to $wheel_folder/tmp/source, and commits it there for pip to clone.
copy_source() {
    local copy=$wheel_folder/tmp/source
    rm -rf "$copy"
    copy_tree "$copy"
    git -C "$copy" init --quiet
    git -C "$copy" add --all
    git -C "$copy" -c user.name=runlens -c user.email= commit --quiet --message 'Copy the working tree'
}
