# shellcheck shell=bash
# What the scripts share. Each works in the root of the checkout, and writes only under build/.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

build_packages=(bison ccache clang-22 cmake g++ libclang-22-dev libdlpack-dev libtbb-dev libzstd-dev lld-22 llvm-22-dev
                ninja-build pybind11-dev python3-dev python3-numpy re2c zlib1g-dev)

# Installs those of the named Debian packages that are missing.
install_packages() {
    local missing=() as_root=() package
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update --quiet=2 || echo "Some package lists could not be updated"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install --quiet=2 --no-install-recommends "${missing[@]}"
}

# Installs the conda-forge package $1 under build/tools/$1, and fails if that cannot be done.
install_from_conda_forge() {
    compgen -G "build/tools/$1/conda-meta/$1-*" >/dev/null && return
    command -v micromamba >/dev/null &&
        micromamba create --yes --quiet --prefix "$PWD/build/tools/$1" --channel conda-forge "$1"
}

# Builds weft. The arguments go to CMake.
build_weft() {
    install_packages "${build_packages[@]}"
    cmake -S . -B build -G Ninja --log-level=WARNING "$@"
    cmake --build build --parallel "$(nproc)"
}

# Builds the examples as a user's project, with oneDNN if it can be had. The arguments name the targets to build.
build_examples() {
    install_from_conda_forge onednn || echo "oneDNN is not installed, so the examples will not be compared with it"
    cmake -S examples -B build/examples -G Ninja --log-level=WARNING \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
        -DCMAKE_ISPC_COMPILER="$PWD/build/bin/weft" -DCMAKE_PREFIX_PATH="$PWD/build;$PWD/build/tools/onednn"
    # CMake does not know that the objects depend on the compiler.
    [[ build/examples/built -nt build/bin/weft ]] || cmake --build build/examples --target clean >/dev/null
    touch build/examples/built
    cmake --build build/examples --parallel "$(nproc)" --target "$@"
}
