name: ci

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      # .ci/install takes Gradle and actionlint from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
        env:
          # The corpus is not in the repository. A test that lacks anything else fails.
          FAULTLINE_TEST_WITHOUT_CORPUS: 1

  # The Action as users meet it, built from this commit, on an example whose build is red.
  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - id: faultline
        uses: ./
        continue-on-error: true
        with:
          working-directory: examples/maven
          run: mvn -B test
          comment: false
          annotations: false
      - name: Check the outputs
        shell: bash
        run: test "$STATUS" = red && test -n "$SUSPECT"
        env:
          STATUS: ${{ steps.faultline.outputs.status }}
          SUSPECT: ${{ steps.faultline.outputs.suspect }}
