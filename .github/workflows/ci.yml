name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: bash .ci/run

  other-systems:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: windows-latest
            python: .venv/Scripts/python
            chrome: C:\Program Files\Google\Chrome\Application\chrome.exe
          - system: macos-latest
            python: .venv/bin/python
            chrome: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    env:
      CHROMIUM: ${{ matrix.chrome }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python course_kit/build/installer.py .venv -c constraints.txt -e '.[dev]'
      - run: ${{ matrix.python }} -m pytest tests/kit/test_any_system.py
      - name: The same numbers and verdicts as on Linux
        run: ${{ matrix.python }} -m pytest -m "not slow" tests/{metrics,tables,exercises,lessons}

  docker:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: make install
      - run: .venv/bin/cluster-course sample-class class --students 4 --only 05
      - run: docker compose run --rm --build grade class --out graded --only 05
      - run: diff <(cut -d, -f2 graded/grades.csv) <(cut -d, -f4 class/expected_points.csv)
