name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always
  RUSTUP_TOOLCHAIN: "1.95"
  # Otherwise the program needs the Visual C++ runtime, which Windows does not come with.
  CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static

defaults:
  run:
    shell: bash

jobs:
  archive:
    name: Archive for ${{ matrix.os }}
    strategy:
      matrix:
        # The program needs a C library as new as the one it was built with, so Linux is an old one.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      - run: cargo build --release --locked
      - name: Check that the tag is the program's version
        run: test "$(target/release/ballpit --version)" = "ballpit ${GITHUB_REF_NAME#v}"
      - run: target/release/ballpit bench gas --ticks 10 --no-draw
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            target/dist/*.zip
            target/dist/*.tar.gz
          if-no-files-found: error

  publish:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum ballpit-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" ballpit-* SHA256SUMS --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
