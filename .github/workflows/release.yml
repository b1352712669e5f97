name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, editor: linux-x64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, editor: linux-arm64 }
          - { runner: macos-latest, target: x86_64-apple-darwin, editor: darwin-x64 }
          - { runner: macos-latest, target: aarch64-apple-darwin, editor: darwin-arm64 }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, editor: win32-x64, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      EDITOR_TARGET: ${{ matrix.editor }}
      BINARY: pulint${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build the wheel, and with it the binary
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --out wheels
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Pack the binary and the VS Code extension
        run: |
          mkdir -p dist editors/vscode/bin
          cp wheels/*.whl dist/
          cp "target/$TARGET/release/$BINARY" editors/vscode/bin/
          tar -czf "dist/pulint-$TARGET.tar.gz" LICENSE -C editors/vscode/bin "$BINARY"
          cd editors/vscode
          npm ci
          npx vsce package --no-dependencies --allow-missing-repository --target "$EDITOR_TARGET" --out "../../dist/pulint-$EDITOR_TARGET.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd dist && sha256sum -- * > ../SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes dist/* SHA256SUMS
