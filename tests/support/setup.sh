# shellcheck shell=bash
# The set-up that samples/demo, tests/run and .ci/run share. Source it; it sets $root.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

build_packages=(gcc libc6-dev make cmake pkg-config tshark libwireshark-dev libwiretap-dev libwsutil-dev
    libglib2.0-dev libjson-c-dev libpcap-dev libibverbs-dev librdmacm-dev libmnl-dev libcap-dev zlib1g-dev
    libcmocka-dev python3)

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

# build FOLDER [CMAKE_OPTION...]: configures and builds, and shows the output only on failure.
# $only may name the targets to build.
build() {
    local folder=$1 targets
    shift
    read -ra targets <<<"${only-all}"
    install_packages "${build_packages[@]}"
    echo "Building in $folder" >&2
    mkdir -p "$folder"
    { cmake -S "$root" -B "$folder" "$@" && cmake --build "$folder" -j "$(nproc)" --target "${targets[@]}"; } \
        >"$folder/build.log" 2>&1 || {
        cat "$folder/build.log" >&2
        return 1
    }
}
