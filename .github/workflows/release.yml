# Builds `proofworks`, and publishes it under the workspace's version. The tag is one commit past the source: the one that
# lists the binaries' checksums for the action.
name: Release

on: workflow_dispatch

permissions: {}

concurrency: release

jobs:
  build:
    strategy:
      matrix:
        # Not the latest images, since a binary does not run on an older system than its own.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.os }}
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # With no cache, which another workflow could have written.
      - run: make package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/package/*.tar.gz
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: target/package
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          name=$(basename target/package/*-linux-x86_64.tar.gz -linux-x86_64.tar.gz)
          tag=v${name#proofworks-}
          scripts/list-binaries.sh target/package "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$tag" >action/binaries.txt
          git add action/binaries.txt
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --message "List the binaries of $tag"
          git tag "$tag"
          git push origin "$tag"
          gh release create "$tag" target/package/*.tar.gz action/binaries.txt --verify-tag \
            --notes "Pin the action to \`$GITHUB_REPOSITORY/action@$(git rev-parse HEAD)\`. CHANGELOG.md says what changed."
