# This workflow has been checked with actionlint, and has not been run.
name: Test and build

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.13"
      - name: Run the tests that need no Linux
        run: uv run pytest tests/rules tests/protocol tests/game tests/peer tests/present tests/bots
      - name: Build the download
        run: uv run --group build packaging/build.py
      - name: Play a game with it, and verify the game
        run: |
          dist/hand-p2p/hand-p2p solo --ui json --auto normal --rounds 1 > /dev/null
          dist/hand-p2p/hand-p2p verify last
      - name: Pack it, since an artifact loses the permission to run
        run: tar -czf "hand-p2p-$RUNNER_OS.tar.gz" -C dist hand-p2p
      - uses: actions/upload-artifact@v4
        with:
          name: hand-p2p-${{ runner.os }}
          path: hand-p2p-*.tar.gz
