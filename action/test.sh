#!/usr/bin/env bash
# Runs the tests or the analysis. The status is passed on by a later step, after publishing.
source "$(dirname "$0")/common.sh"
source "$(dirname "$0")/shards.sh"

# Nothing but prefixed names is assigned here, since the test command inherits what the job exports.
faultline_status=0
faultline_options=(--out "$FAULTLINE_ACTION_OUT")
faultline_command=("$BASH" --noprofile --norc -eo pipefail -c "$FAULTLINE_ACTION_RUN")

# xargs undoes quotes and expands nothing.
read_options() {
  local word words
  words=$(printf '%s\n' "$FAULTLINE_ACTION_ARGS" | xargs printf '%s\n') || refuse "args has an unmatched quote."
  while IFS= read -r word; do
    [[ -z $word ]] || faultline_options+=("$word")
  done <<<"$words"
}

run_tests() {
  [[ -z $FAULTLINE_ACTION_VERIFY ]] || faultline_options+=("--verify=$FAULTLINE_ACTION_VERIFY")
  [[ -z $FAULTLINE_ACTION_VERIFY_BUDGET ]] || faultline_options+=("--verify-budget=$FAULTLINE_ACTION_VERIFY_BUDGET")
  "$FAULTLINE_ACTION_BINARY" run "${faultline_options[@]}" -- "${faultline_command[@]}"
}

analyze() {
  local path paths=()
  [[ $FAULTLINE_ACTION_MERGE != true ]] || paths+=("$FAULTLINE_ACTION_SHARDS")
  while read -r path; do
    path=${path%$'\r'}
    [[ -z $path ]] || paths+=("$path")
  done <<<"$FAULTLINE_ACTION_PATHS"
  "$FAULTLINE_ACTION_BINARY" analyze "${faultline_options[@]}" -- ${paths[@]+"${paths[@]}"}
}

read_options
[[ -z $FAULTLINE_ACTION_SHARD ]] || offer_split
# A cached binary may be one that this machine cannot run.
if ! "$FAULTLINE_ACTION_BINARY" --version >/dev/null 2>&1; then
  warn "faultline could not be installed, so there is no report."
  "${faultline_command[@]}" || faultline_status=$?
else
  if [[ -n $FAULTLINE_ACTION_RUN ]]; then
    run_tests || faultline_status=$?
  else
    [[ $FAULTLINE_ACTION_MERGE != true ]] || gather_shards
    analyze || faultline_status=$?
  fi
  [[ -n $FAULTLINE_ACTION_SHARD ]] || output publish true
fi
output exit-code "$faultline_status"

if [[ -n $FAULTLINE_ACTION_SHARD ]]; then
  pack_shard "$faultline_status" || warn "This shard's recording could not be kept."
elif grep -qs '"status":"red"' "$FAULTLINE_ACTION_OUT/report.json"; then
  output is-red true
fi
