name: CI

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  TURBO_TELEMETRY_DISABLED: '1'

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: '26'
          cache: npm
      - run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends postgresql mariadb-server redis-server nginx-light
      - run: npm test
        env:
          # With CI set no suite may skip, but this runner lacks PLUGDECK_FIXTURES and some programs.
          CI: ''

  smoke:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: '26'
          cache: npm
      - run: npm run test:smoke

  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: '26'
          cache: npm
      - run: npm run generate -- --check
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run conformance
      - run: npm run release:rehearse
