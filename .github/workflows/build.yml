# This workflow has not been run.
name: Test and build

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, name: linux }
          - { os: windows-latest, name: windows }
          - { os: macos-latest, name: mac-apple-silicon }
          - { os: macos-15-intel, name: mac-intel }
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
        working-directory: dist
        env:
          PACKED: ../hand-p2p-${{ matrix.name }}
        run: |
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$PACKED.zip" hand-p2p
          else tar -czf "$PACKED.tar.gz" hand-p2p; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: hand-p2p-${{ matrix.name }}.*

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Attach the downloads to a release, where they need no login and do not expire
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" hand-p2p-* --verify-tag --notes "See CHANGELOG.md."
