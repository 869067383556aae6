# shellcheck shell=bash
# Sourced by the scripts that compile for another system.

# use_rust_for TARGET
# Sees that `cargo` and `cargo-clippy` have the target's standard library. It comes from rustup, or
# else with a whole Rust from conda-forge, which then leads the PATH and builds in a folder of its own.
use_rust_for() {
    local target=$1 version prefix
    [[ -d $(rustc --print target-libdir --target "$target") ]] && return
    prefix=${CARGO_TARGET_DIR:-target}/conda/$target
    [[ $prefix == /* ]] || prefix=$PWD/$prefix
    if [[ ! -x $prefix/bin/cargo ]]; then
        rustup target add "$target" && return
        if ! command -v micromamba >/dev/null; then
            echo "Cannot get Rust's library for $target. Install rustup or micromamba." >&2
            exit 1
        fi
        version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        local create=(micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge)
        # The oldest Rust allowed has no lints newer than the code, but not every target is there for it.
        "${create[@]}" "rust=$version" "rust-std-$target=$version" >/dev/null 2>&1 ||
            "${create[@]}" "rust>=$version" "rust-std-$target>=$version" >&2
    fi
    # Another compiler's output would push out that of the usual one.
    export PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=$prefix/build
}
