# shellcheck shell=bash
# The set-up that samples/demo, tests/run and .ci/run share. Source it; it sets $root.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

build_packages=(gcc libc6-dev make ninja-build cmake pkg-config tshark libwireshark-dev libwiretap-dev libwsutil-dev
    libglib2.0-dev libjson-c-dev libpcap-dev libibverbs-dev librdmacm-dev libmnl-dev libcap-dev zlib1g-dev
    libcmocka-dev python3)
sanitizer_packages=(clang libclang-rt-dev llvm)
# shellcheck disable=SC2034 # for the scripts that source this file
test_packages=(tcpdump iproute2 libcap2-bin dpkg-dev file jq time nfs-ganesha nfs-ganesha-vfs libnfs-utils)
# shellcheck disable=SC2034
lint_packages=(git clang-format clang-tidy shellcheck mypy pyflakes3)

# Installs those of the named Debian packages that are missing, and says which.
install_packages() {
    local package missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu; make sure that you have the equivalents of: $*" >&2
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing: ${missing[*]}" >&2
    if ((EUID != 0)); then
        command -v sudo >/dev/null || {
            echo "That needs root or sudo. Ask for: apt-get install ${missing[*]}" >&2
            return 1
        }
        as_root=(sudo)
    fi
    # One unreachable source must not stop an install from the others.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
    local log=$1
    shift
    "$@" >"$log" 2>&1 || {
        cat "$log" >&2
        return 1
    }
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
    local folder=$1 generator='Unix Makefiles'
    shift
    install_packages "${build_packages[@]}" || return
    # make waits for one library before it compiles the next. A folder that is configured keeps its generator.
    ! command -v ninja >/dev/null || generator=Ninja
    mkdir -p "$folder"
    quietly "$folder/configure.log" env CMAKE_GENERATOR="${CMAKE_GENERATOR-$generator}" cmake -S "$root" -B "$folder" "$@"
}

# build FOLDER [CMAKE_OPTION...]: configures and builds. $only may name the targets to build.
build() {
    local targets
    read -ra targets <<<"${only-all}"
    configure "$@" || return
    echo "Building in $1" >&2
    quietly "$1/build.log" cmake --build "$1" -j "$(nproc)" --target "${targets[@]}"
}

# build_for_tests FOLDER [CMAKE_OPTION...]
build_for_tests() {
    local python=()
    # A Python from a version manager may come first on the PATH, and takes up to twice as long.
    [[ ! -x /usr/bin/python3 ]] || python=(-DPython3_EXECUTABLE=/usr/bin/python3)
    build "$@" -DRDM1_WERROR=ON -DBUILD_TESTING=ON -DRDM1_PLUGIN=ON "${python[@]}"
}

# build_sanitized FOLDER [COMPILER_OPTION]: the fuzzers and the suite, under ASan and UBSan.
build_sanitized() {
    install_packages "${sanitizer_packages[@]}" &&
        build_for_tests "$1" -DCMAKE_C_COMPILER=clang -DRDM1_SANITIZE=ON -DRDM1_FUZZ=ON \
            -DCMAKE_C_FLAGS_RELWITHDEBINFO="-O1 -g1 ${2-}"
}
