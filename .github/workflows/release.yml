# Builds the wheel, tries it with the action, and attaches it to the release. Started by hand, it attaches nothing.
name: release
on:
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          manylinux: 2_28
          args: --release --strip --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*.whl
          if-no-files-found: error

  try:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: wheel
          path: dist
      - id: wheel
        run: echo "path=$(echo dist/*.whl)" >> "$GITHUB_OUTPUT"
      - uses: ./
        with:
          package: ${{ steps.wheel.outputs.path }}
          args: examples-c/ping.c examples-c/ping.props --timeout 600

  attach:
    if: github.event_name == 'release'
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: wheel
          path: dist
      - run: gh release upload "$TAG" dist/*.whl --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
