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
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    # Ubuntu 22.04, since a binary needs a C library as new as the one it was built on.
    container: ${{ startsWith(matrix.os, 'ubuntu') && 'buildpack-deps:jammy' || '' }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@93cb6efe18208431cddfb8368fd83d5badbf9bfd # v5.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-java@b6effb05e454b25005698d916606bdc6ffcbf961 # v5.7.0
        with:
          distribution: temurin
          java-version: "17"
      - name: Install what the container lacks
        if: runner.os == 'Linux'
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends maven
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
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
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: ${{ matrix.os }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          merge-multiple: true
      - name: Publish with checksums
        run: |
          sha256sum faultline-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes faultline-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
