name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Each zip is built on its own platform, because only then does it carry compiled kernels.
  platform:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: windows-x64, runner: windows-2025 }
          - { platform: macos-arm64, runner: macos-15 }
    env:
      OPENBLAS_NUM_THREADS: "1"
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: |
            3.11
            3.13
      - name: Install the libraries that bpy links to
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -q
          sudo apt-get install -y -q --no-install-recommends \
            libx11-6 libxi6 libxxf86vm1 libxfixes3 libxrender1 libxkbcommon0 libsm6 libice6 libgl1 libegl1
      - name: Lint
        if: runner.os == 'Linux'
        run: python tools/dev.py lint
      - name: Build the zip
        run: python tools/dev.py build --platform ${{ matrix.platform }}
      - name: Test
        run: python tools/dev.py test
      - uses: actions/upload-artifact@v4
        with:
          name: drawbar-${{ matrix.platform }}
          path: dist/drawbar-${{ matrix.platform }}.zip
          if-no-files-found: error
