name: Tools
description: Installs micromamba, and restores the tools that scripts/setup.sh installed last time.
runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: ~/.cache/proofworks
        key: tools-${{ runner.os }}-${{ github.job }}-${{ hashFiles('scripts/setup.sh', 'vercel.json', 'Cargo.lock') }}
        restore-keys: tools-${{ runner.os }}-${{ github.job }}-
