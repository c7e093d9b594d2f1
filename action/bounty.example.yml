# Copy this to .github/workflows/bounty.yml. Replace OWNER with where you keep ProofWorks, and COMMIT with a release's.
name: Bounty

on:
  issues:
    types: [labeled, closed]
  issue_comment:
    types: [created]
  # It runs your default branch's workflow, and nothing of the pull request's. Allow it under Settings > Actions > Policies,
  # or leave it out: a merge then still closes its issue, and the schedule enters open pull requests.
  pull_request_target:
    types: [opened, edited, reopened, closed]
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: read
  issues: write
  pull-requests: read

jobs:
  bounty:
    if: github.event_name != 'issue_comment' || (!github.event.issue.pull_request && contains(github.event.comment.body, '/'))
    runs-on: ubuntu-latest
    timeout-minutes: 50
    # Runs must take turns, or two could obey the same command.
    concurrency:
      group: bounty
      queue: max
    steps:
      - uses: OWNER/proofworks/action@COMMIT
        with:
          reward: "5"
          cap: "100"
          monthly-cap: "500"
          key: ${{ secrets.PROOFWORKS_KEY }}
          network: studionet
          contract: ${{ vars.PROOFWORKS_CONTRACT }}
          site: ${{ vars.PROOFWORKS_SITE }}
