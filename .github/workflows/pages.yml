name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: pages
        uses: actions/configure-pages@v5
      - uses: ./.github/actions/tools
      - run: make site
        env:
          PROOFWORKS_NETWORK: ${{ vars.PROOFWORKS_NETWORK }}
          PROOFWORKS_RPC: ${{ vars.PROOFWORKS_RPC }}
          PROOFWORKS_ADDRESS_MANAGER: ${{ vars.PROOFWORKS_ADDRESS_MANAGER }}
          PROOFWORKS_CONTRACT: ${{ vars.PROOFWORKS_CONTRACT }}
      - run: scripts/pages.sh dist target/pages "$BASE_PATH"
        env:
          BASE_PATH: ${{ steps.pages.outputs.base_path }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/pages

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
