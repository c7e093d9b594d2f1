name: ProofWorks bounty
description: Funds one bounty for an issue that a maintainer has labelled, and comments with its link.

inputs:
  reward:
    description: The bounty, in GEN.
    required: true
  key:
    description: The private key of the account that pays. Pass a secret.
    required: true
  contract:
    description: The address of the ProofWorks deployment.
    required: true
  site:
    description: Where the app is hosted, for the comment's link.
    required: true
  network:
    description: studionet or bradbury. Give this or rpc.
  rpc:
    description: The URL of any other node. It never appears in the comment.
  address-manager:
    description: With rpc on a testnet, the address of that testnet's AddressManager contract.
  label:
    description: The label that funds a bounty.
    default: bounty
  terms:
    description: The path of a TOML file of terms, as `proofworks open --terms` takes. Unless it says otherwise, only merged work is paid.
  badge:
    description: Whether the comment shows the site's live badge.
    default: "false"
  github-token:
    description: A token that may comment on issues.
    default: ${{ github.token }}

outputs:
  case:
    description: The case's number, or nothing if the event funds no bounty.
    value: ${{ steps.fund.outputs.case }}
  contract:
    description: The contract that has the case, which may be one that the given contract replaces.
    value: ${{ steps.fund.outputs.contract }}
  created:
    description: Whether this run funded it.
    value: ${{ steps.fund.outputs.created }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH/.."
        hash=$(find Cargo.lock crates -type f -print0 | sort -z | xargs -0 shasum -a 256 | shasum -a 256)
        echo "hash=${hash%% *}" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/proofworks/bin
        key: proofworks-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/../crates/cli" --root "$RUNNER_TEMP/proofworks"
    # Inputs travel as variables and the issue as a file, so no one's text is ever part of a script.
    - id: fund
      shell: bash
      run: node "$GITHUB_ACTION_PATH/fund.js"
      env:
        PROOFWORKS_BIN: ${{ runner.temp }}/proofworks/bin/proofworks
        INPUT_REWARD: ${{ inputs.reward }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_CONTRACT: ${{ inputs.contract }}
        INPUT_SITE: ${{ inputs.site }}
        INPUT_NETWORK: ${{ inputs.network }}
        INPUT_RPC: ${{ inputs.rpc }}
        INPUT_ADDRESS_MANAGER: ${{ inputs.address-manager }}
        INPUT_LABEL: ${{ inputs.label }}
        INPUT_TERMS: ${{ inputs.terms }}
        INPUT_BADGE: ${{ inputs.badge }}
        INPUT_TOKEN: ${{ inputs.github-token }}
