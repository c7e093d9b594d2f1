#!/usr/bin/env bash
# Hands the action's inputs to `proofworks github`.
set -euo pipefail

fail() {
  echo "::error::$1"
  exit 1
}

# A variable that was pasted, or a YAML block, brings space or a newline with it.
for input in "${!INPUT_@}"; do
  [[ ${!input} =~ ^[[:space:]]*(.*[^[:space:]])? ]]
  printf -v "$input" %s "${BASH_REMATCH[1]:-}"
done

flags=()
for name in reward cap monthly-cap label terms site badge contract network rpc address-manager; do
  input=INPUT_$(tr 'a-z-' 'A-Z_' <<<"$name")
  [[ -z ${!input:-} ]] || flags+=("--$name=${!input}")
done
for name in key contract site; do
  input=INPUT_$(tr '[:lower:]' '[:upper:]' <<<"$name")
  [[ -n ${!input:-} ]] || fail "$name is not set."
done
[[ ${INPUT_NETWORK:+set} != "${INPUT_RPC:+set}" ]] || fail "Set either network or rpc."

# The output can quote an issue, and the runner obeys commands that it finds in a log.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "::stop-commands::$resume"
status=0
PROOFWORKS_HOME=$RUNNER_TEMP/proofworks/home PROOFWORKS_KEY=$INPUT_KEY GITHUB_TOKEN=$INPUT_TOKEN \
  "$PROOFWORKS_BIN" github --yes "${flags[@]}" 2>&1 || status=$?
echo "::$resume::"
((status == 0)) || fail "proofworks failed: its reason is above. It is safe to run the job again."
