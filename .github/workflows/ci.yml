# Tests on all three systems. A tag also builds the archives, the wheels and the npm package, as
# artifacts of the run.
name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: .ci/run

  desktop:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: cargo test --locked
      - run: pip install . pytest
      - run: pytest protocol-tests/python

  archives:
    if: github.ref_type == 'tag'
    needs: [linux, desktop]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: pip install cargo-zigbuild ziglang
      - run: rustup target add x86_64-pc-windows-gnu {x86_64,aarch64}-{apple-darwin,unknown-linux-musl}
      - run: scripts/build-release.sh dist
      - run: mkdir trial && tar -xzf dist/*linux-x86-64.tar.gz -C trial --strip-components 1
      - run: trial/montano bench
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: dist

  npm:
    if: github.ref_type == 'tag'
    needs: [linux, desktop]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: scripts/build-web.sh dist
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: dist

  wheels:
    if: github.ref_type == 'tag'
    needs: [linux, desktop]
    strategy:
      matrix:
        include:
          # With zig, a wheel needs no newer C library than manylinux2014's.
          - { system: ubuntu-latest, target: x86_64-unknown-linux-gnu, options: --zig }
          - { system: ubuntu-latest, target: aarch64-unknown-linux-gnu, options: --zig }
          - { system: macos-latest, target: aarch64-apple-darwin }
          - { system: macos-latest, target: x86_64-apple-darwin }
          - { system: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: pip install maturin ziglang
      - run: rustup target add ${{ matrix.target }}
      - run: maturin build --release --out dist --target ${{ matrix.target }} ${{ matrix.options }}
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: dist
