# Runs the tests on each system, with the oldest Python that Boxcars takes and with the newest.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1" # the tests read the manual and their samples with no encoding named
    steps:
      - run: git config --global core.autocrlf false # some samples are compared byte for byte
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install ".[dev]"
      # Without CI set, a test whose browser is not on this system's PATH skips, and does not fail.
      - run: env -u CI python -m pytest -q -n auto
