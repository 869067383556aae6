# shellcheck shell=bash
# Sourced by the other scripts. `need` notes what the system lacks; `install_missing` installs just
# that on Debian and Ubuntu, and elsewhere names it and stops.

missing_packages=()
missing_things=()

# need WHAT DEBIAN_PACKAGE TEST...
need() {
    local what=$1 package=$2
    shift 2
    if ! "$@" >/dev/null 2>&1; then
        missing_things+=("$what (Debian package $package)")
        missing_packages+=("$package")
    fi
}

need_program() { need "the program $1" "${2:-$1}" command -v "$1"; }
need_library() { need "the library $1" "$2" has_library "$1"; }

has_library() {
    local known
    known=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p)
    [[ $known == *"$1 "* ]]
}

has_any_file() {
    local pattern
    for pattern; do
        compgen -G "$pattern" && return
    done
}

is_linux() { [[ $(uname) == Linux ]]; }

need_to_build() {
    if ! command -v cargo >/dev/null; then
        echo "Ballpit is built with Rust, and cargo is not on the PATH. See https://rustup.rs" >&2
        exit 1
    fi
    is_linux || return 0
    need "a C linker" build-essential command -v cc
}

need_to_draw() {
    is_linux || return 0
    need_library libvulkan.so.1 libvulkan1
    need "a Vulkan driver" mesa-vulkan-drivers \
        has_any_file {/usr/share,/usr/local/share,/etc}'/vulkan/icd.d/*.json'
}

need_x11() {
    need_library libX11-xcb.so.1 libx11-xcb1
    need_library libXcursor.so.1 libxcursor1
    need_library libXi.so.6 libxi6
    need_library libxkbcommon-x11.so.0 libxkbcommon-x11-0
}

need_wayland() {
    need_library libwayland-client.so.0 libwayland-client0
    need_library libxkbcommon.so.0 libxkbcommon0
}

install_missing() {
    ((${#missing_packages[@]})) || return 0
    {
        echo "This system lacks:"
        printf '  %s\n' "${missing_things[@]}"
    } >&2
    if [[ ! -e /etc/debian_version ]]; then
        echo "Install these with your package manager, and run this again." >&2
        exit 1
    fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "As root, run: apt-get install ${missing_packages[*]}" >&2
            exit 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing: ${missing_packages[*]}" >&2
    # One unreachable source fails the update, though the packages may well be in another.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install --yes --no-install-recommends "${missing_packages[@]}" >&2
}
