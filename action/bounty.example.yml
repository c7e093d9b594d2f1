# Copy this to .github/workflows/bounty.yml. Replace OWNER and COMMIT with where you keep ProofWorks.
name: Bounty

on:
  issues:
    types: [labeled]

permissions:
  contents: read
  issues: write

jobs:
  fund:
    if: github.event.label.name == 'bounty'
    runs-on: ubuntu-latest
    # Two runs for one issue take turns, or both could pay and comment before one cancels its case.
    concurrency: bounty-${{ github.event.issue.number }}
    steps:
      - uses: OWNER/proofworks/action@COMMIT
        with:
          reward: "5"
          key: ${{ secrets.PROOFWORKS_KEY }}
          network: studionet
          contract: ${{ vars.PROOFWORKS_CONTRACT }}
          site: ${{ vars.PROOFWORKS_SITE }}
