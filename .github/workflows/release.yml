# Builds and tests the packages. For a tag such as v0.2.0, it attaches them to that release, which
# it drafts if there is none. `scripts/platforms workflow` checks this file.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      options: --init --shm-size 1g # the tests' JACK servers need more shared memory than is usual
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/test
      - run: scripts/package linux
      - name: Install the package, and use it with no source tree
        run: |
          apt-get install --yes --no-install-recommends ./build-platforms/linux/animac_*.deb
          mv rigs rigs-hidden
          animac play dancer --virtual --headless --seconds 1
          ls -d /usr/lib/{vst3/animac.vst3,clap/animac.clap,lv2/animac.lv2}
      - uses: actions/upload-artifact@v6
        with:
          name: package-linux
          path: build-platforms/linux/*.deb
          if-no-files-found: error

  macos:
    runs-on: macos-15
    timeout-minutes: 90
    env:
      MACOSX_DEPLOYMENT_TARGET: '15.0' # as Homebrew's libraries have there
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/run
      - run: scripts/test
      - run: scripts/package macos
      - name: Use the disk image with no source tree, and see that it takes nothing from Homebrew
        run: |
          hdiutil attach -mountpoint image build-platforms/macos/animac-*.dmg
          codesign --verify --deep --strict image/animac.app image/Plug-Ins/{VST3,CLAP}/animac.*
          mv rigs rigs-hidden
          export DYLD_PRINT_LIBRARIES=1
          animac=image/animac.app/Contents/MacOS/animac
          echo '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="1"/></svg>' >dot.svg
          {
            "$animac" play dancer --virtual --panel --seconds 1 &&
              "$animac" import dot.svg -o dot.toml &&
              "$animac" import --text End --font sans -o end.toml &&
              "$animac" check dot.toml end.toml
          } 2>&1 | tee loaded.txt
          grep -q Frameworks/librsvg loaded.txt
          if grep -e /opt/homebrew/ -e 'no window can be opened' loaded.txt; then exit 1; fi
      - uses: actions/upload-artifact@v6
        with:
          name: package-macos
          path: build-platforms/macos/*.dmg
          if-no-files-found: error

  windows-build:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container: debian:12
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/package windows
      - uses: actions/upload-artifact@v6
        with:
          name: package-windows
          path: build-platforms/windows/animac-*-windows.zip
          if-no-files-found: error
      - uses: actions/upload-artifact@v6
        with:
          name: tests-windows
          path: build-platforms/windows/animac-*-windows-tests.zip
          if-no-files-found: error

  windows:
    needs: windows-build
    runs-on: windows-2025
    timeout-minutes: 30
    permissions: {}
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: '*-windows'
          merge-multiple: true
      - name: Unpack the zips
        run: |
          for zip in *.zip; do 7z x -bso0 "$zip"; done
          mv animac-*-windows program
          mv animac-*-windows-tests tests
      # The runner's own PATH has DLLs that a user's lacks.
      - name: Run the core's tests
        shell: cmd
        run: |
          set PATH=%SystemRoot%\System32
          tests\run-tests.cmd
      - name: Render, and play the plug-ins, from the zip alone
        run: |
          PATH=/c/Windows/System32 program/animac.exe render dancer -o dancer.png
          PATH=/c/Windows/System32 program/animac.exe render dancer -o - --seconds 1 --rate 48000 --channels x,y >dancer.f32
          PATH=/c/Windows/System32 tests/plugin-host.exe program/Plug-ins/CLAP/animac/animac.clap >clap.f32
          PATH=/c/Windows/System32 tests/plugin-host.exe program/Plug-ins/VST3/animac.vst3/Contents/x86_64-win/animac.vst3 >vst3.f32
          for samples in {dancer,clap,vst3}.f32; do
            python -c 'import array, sys; s = array.array("f", sys.stdin.buffer.read()); assert len(s) == 2 * 48000 and 0.2 < max(s) <= 1' <"$samples"
          done

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos, windows]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: package-*
          merge-multiple: true
      - name: Attach the packages
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.ref_name }}
        run: |
          packages=(*)
          sha256sum -- "${packages[@]}" >SHA256SUMS
          gh release view "$TAG" >/dev/null ||
            gh release create "$TAG" --draft --verify-tag --title "animac ${TAG#v}" --notes 'See CHANGELOG.md.'
          gh release upload "$TAG" --clobber "${packages[@]}" SHA256SUMS
