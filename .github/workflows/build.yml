# Builds the editor and the player for each system.
name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: scripts/install-packages
      - run: cargo install --locked --path editor/app --features sound --root built
      - run: built/bin/cartouche prove samples/games/high-water
      # An archive keeps the programs executable.
      - run: cp LICENSE-* built/bin && tar -czf "cartouche-$RUNNER_OS.tar.gz" -C built/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: cartouche-${{ runner.os }}
          path: cartouche-*.tar.gz
