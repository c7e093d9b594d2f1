name: ProofWorks bounty
description: Funds, judges and pays a repository's bounties from its issues.

inputs:
  reward:
    description: What the label, or /bounty alone, pays in, in GEN.
    required: true
  cap:
    description: The most that one bounty and its tips may take, in GEN. By default it is the reward.
  monthly-cap:
    description: The most that all the account's bounties and tips may take in any 30 days, in GEN.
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
    description: A token that may comment on issues and read pull requests.
    default: ${{ github.token }}

outputs:
  case:
    description: The number of the latest case on the event's issue, or nothing.
    value: ${{ steps.run.outputs.case }}
  contract:
    description: The contract that has the case, which may be one that the given contract replaces.
    value: ${{ steps.run.outputs.contract }}
  created:
    description: Whether this run opened it.
    value: ${{ steps.run.outputs.created }}

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/install.sh" "$RUNNER_TEMP/proofworks"'
    # Inputs travel as variables and the event as a file, so no one's text is ever part of a script.
    - id: run
      shell: bash
      run: '"$GITHUB_ACTION_PATH/run.sh"'
      env:
        PROOFWORKS_BIN: ${{ runner.temp }}/proofworks/bin/proofworks
        INPUT_REWARD: ${{ inputs.reward }}
        INPUT_CAP: ${{ inputs.cap }}
        INPUT_MONTHLY_CAP: ${{ inputs.monthly-cap }}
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
