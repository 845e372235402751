name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, python: "3.11", target: test }
          - { system: ubuntu-latest, python: "3.13", target: test }
          - { system: ubuntu-latest, python: "3.11", target: test-browser }
          - { system: ubuntu-latest, python: "3.11", target: test-clients }
          - { system: macos-latest, python: "3.11", target: test }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        if: matrix.target == 'test-clients'
        with:
          node-version: 22
      - run: make ${{ matrix.target }}

  # The other tests lean on POSIX: signals, links, permissions and sh.
  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --require-hashes --requirement requirements.lock
      - run: python -m pip install --no-deps --editable .
      - run: mypy
      - run: acquis demo
      - run: pytest -q -rfEs -n auto tests/rules tests/safety tests/formats tests/ladder tests/recall tests/mcp_server
