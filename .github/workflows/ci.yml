name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v5
        with:
          # The installation test clones this checkout, which a shallow one does not allow.
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: browser-test-results
          path: target/e2e-results
