# Builds the compiler on each platform, packs all of them on Linux, tries each archive on its own platform, and drafts a release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # These containers have glibc 2.28, so the executables run on that and on any later one.
          - { platform: linux-x86_64, runner: ubuntu-24.04, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: macos-aarch64, runner: macos-15 }
          - { platform: windows-x86_64, runner: windows-2025, suffix: .exe, flags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - if: matrix.container
        run: echo /opt/python/cp311-cp311/bin >> "$GITHUB_PATH"
      - run: cargo build --release --locked --package jvouch
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/release/jvouch${{ matrix.suffix }}

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 17 }
      - uses: gradle/actions/setup-gradle@v4
        with: { gradle-version: 9.3.1 }
      - uses: actions/download-artifact@v4
        with: { path: built }
      - run: |
          arguments=()
          for file in built/*/jvouch*; do
            arguments+=(--jvouch "$(basename "$(dirname "$file")")=$file")
          done
          cargo xtask dist "${arguments[@]}"
          tar -C target/dist -czf target/dist/jvouch-maven-repository.tar.gz maven
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: target/dist/jvouch-*

  try:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: macos-x86_64, runner: macos-15-intel }
          - { platform: macos-aarch64, runner: macos-15 }
          - { platform: windows-x86_64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 21 }
      - uses: actions/download-artifact@v4
        with: { name: dist, path: dist }
      - name: Unpack the archive
        run: |
          if [ "$RUNNER_OS" = Windows ]; then 7z x dist/*-${{ matrix.platform }}.zip; else tar -xzf dist/*-${{ matrix.platform }}.tar.gz; fi
          mv jvouch-*-${{ matrix.platform }} home
      - name: Prove the examples, and reject their wrong twins
        run: |
          for example in testsuite/examples/*.java; do
            home/bin/jvouch -d out "$example"
            status=0
            home/bin/jvouch check "testsuite/examples/wrong/$(basename "$example")" || status=$?
            [ "$status" = 1 ]
          done
      - name: Build a project with the Maven plugin
        working-directory: testsuite/projects/shop
        run: |
          export JVOUCH_HOME="$GITHUB_WORKSPACE/home"
          if [ "$RUNNER_OS" = Windows ]; then export MSYS2_ENV_CONV_EXCL=JVOUCH_HOME JVOUCH_HOME="/$(cygpath -m "$JVOUCH_HOME")"; fi
          mvn --batch-mode test-compile
          test -f stock/target/classes/META-INF/jvouch/stock.Shelf.json

  release:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { name: dist, path: dist }
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
