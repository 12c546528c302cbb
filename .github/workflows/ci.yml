name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          # 3.13 compiles the Lambda's bytecode; the last one listed runs everything else.
          python-version: |
            3.13
            3.11
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: .ci/run
