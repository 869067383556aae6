name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  # The oldest Rust that Cargo.toml allows. A fixed one also keeps new lints from failing old code.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    name: Lint and test on Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --component clippy,rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  other-systems:
    name: Lint and test on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --component clippy
      - uses: Swatinem/rust-cache@v2
      - run: cargo clippy --locked --all-targets -- --deny warnings
      - name: Install the shader validators with Homebrew
        if: runner.os == 'macOS'
        run: brew install glslang spirv-tools
      - name: Install the shader validators with MSYS2
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          C:/msys64/usr/bin/bash -lc 'pacman -Sy --noconfirm mingw-w64-ucrt-x86_64-{glslang,spirv-tools}'
          Add-Content $env:GITHUB_PATH C:/msys64/ucrt64/bin
      # The GPU solver's tests are among these. They run on WARP under Windows and on Metal under macOS.
      - run: cargo test --locked --lib solver
      - run: cargo test --locked --lib shaders
        if: ${{ !cancelled() }}
      - run: cargo run --locked -- bench gas --ticks 10 --size 320x240
        if: ${{ !cancelled() }}
