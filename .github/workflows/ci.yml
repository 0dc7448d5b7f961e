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
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    # `.ci/run` installs Debian's packages, and Ubuntu's Chromium is a snap.
    container:
      image: rust:1.95-trixie
      # The tests make network and mount namespaces, and trace their own processes.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: rustup component add clippy rustfmt
      - run: .ci/run
