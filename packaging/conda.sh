# shellcheck shell=bash
# conda-forge, which has the compilers and C libraries of other distributions. Source it.

need_micromamba() {
    command -v micromamba >/dev/null && return
    echo "This needs micromamba on the PATH, to install from conda-forge. Debian has no package of it; it is one" \
        "file, and the Mamba project's manual says where to get it." >&2
    return 1
}

# conda_install FOLDER ARGUMENT...: creates a conda environment in FOLDER with the named packages.
conda_install() {
    local talk
    # Capture the output instead of passing --quiet, which would also hide the reason for a failure.
    talk=$(micromamba create --yes --override-channels --channel conda-forge --prefix "$@" 2>&1) && return
    echo "$talk" >&2
    return 1
}
