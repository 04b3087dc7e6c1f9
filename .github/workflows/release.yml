name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Linux images, since a binary needs a C library as new as the one it was built on.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable build --release --locked
        env:
          FAULTLINE_RELEASED_AS: ${{ github.repository }}@${{ github.ref_name }}
      - name: Try it on the Maven example
        working-directory: examples/maven
        run: |
          test "$(../../target/release/faultline --version)" = "faultline ${GITHUB_REF_NAME#v}"
          ../../target/release/faultline run -- mvn -B -q test || true
          grep -q '"status":"red"' target/faultline/report.json
      - name: Pack
        run: bash action/pack.sh target/release dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Publish with checksums
        run: |
          sha256sum faultline-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes faultline-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
