# What .ci/run can only emulate: the wheels and zips on real Windows, macOS and Arm, and a build from source there.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: |
          sudo apt-get update
          python -c 'from tools import run; print(run.BPY_LIBRARIES)' | xargs sudo apt-get install --yes
      - run: python tools/run.py extension
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/

  install:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-2025, platform: windows-x64, has_bpy: true }
          - { runner: macos-15, platform: macos-arm64, has_bpy: true }
          - { runner: macos-15-intel, platform: macos-x64 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          path: source
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: The wheel gives the golden hashes
        run: |
          pip install --no-index --no-deps --find-links dist --target library physcore
          pip install manifold3d tqdm tomli-w scipy
          cp -r source/physcore/tests library/physcore/
          cd library && python -c 'from physcore.tests import golden; golden.check()'
      - name: The zip installs and bakes
        if: matrix.has_bpy
        run: |
          pip install 'bpy>=4.5,<4.6'
          mkdir user
          BLENDER_USER_RESOURCES=user python source/tools/blender_launcher.py --python source/tools/try_zip.py \
            -- dist/physcore-*-${{ matrix.platform }}.zip

  from-source:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python tools/run.py example
      - run: python tools/run.py test
