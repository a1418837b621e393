# Builds the packages for a tag such as v0.2.0, tries each on its own platform, and attaches them to a draft release.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # The cache is made by running Berth, so it holds the classes for charts only if Helm is there.
      - uses: azure/setup-helm@v4
      - name: Build
        run: python app/package --jdk "$JAVA_HOME"
      - name: Install the wheel and the archive, and plan with each
        run: |
          example=$PWD/resources/src/main/resources/dev/berth/resources/examples/multislice
          python -m pip install --no-index app/target/berth-*.whl
          berth --version | grep -F "berth ${GITHUB_REF_NAME#v} "
          berth plan "$example"
          mkdir unpacked
          tar -xzf app/target/berth-*.tar.gz -C unpacked
          unpacked/berth/bin/berth* plan "$example"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          if-no-files-found: error
          path: |
            app/target/berth-*.tar.gz
            app/target/berth-*.whl
            app/target/berth_*.deb
            app/target/berth-*.cdx.json
            app/target/berth-*.sha256
  release:
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check the files, and draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          cat ./*.sha256 > SHA256SUMS
          rm ./*.sha256
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --title "Berth ${GITHUB_REF_NAME#v}" \
            --notes "CHANGELOG.md says what is new, and how to upgrade." ./*
