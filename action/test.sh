#!/usr/bin/env bash
# Runs the tests or the analysis. The status is passed on by a later step, after publishing.
source "$(dirname "$0")/common.sh"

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

analyze() {
  local path paths=()
  [[ $FAULTLINE_ACTION_MERGE != true ]] || paths+=("$FAULTLINE_ACTION_SHARDS")
  while read -r path; do
    path=${path%$'\r'}
    [[ -z $path ]] || paths+=("$path")
  done <<<"$FAULTLINE_ACTION_PATHS"
  "$FAULTLINE_ACTION_BINARY" analyze "${faultline_options[@]}" -- ${paths[@]+"${paths[@]}"}
}

# What the test command can pass to its build to run this shard's test classes alone.
offer_split() {
  export FAULTLINE_SHARD=$FAULTLINE_ACTION_SHARD
  export FAULTLINE_SHARD_EXCLUDES=$FAULTLINE_ACTION_SHARDS/excludes.txt
  export FAULTLINE_SHARD_SCRIPT=$GITHUB_ACTION_PATH/action/shard.gradle
  bash "$GITHUB_ACTION_PATH/action/shard-excludes.sh" "$FAULTLINE_SHARD" >"$FAULTLINE_SHARD_EXCLUDES"
}

# A shard that ran no test has nothing to export.
export_shard() {
  local file=$FAULTLINE_ACTION_SHARDS/shard-${FAULTLINE_SHARD/\//-of-}.spectrum.jsonl.zst
  if "$FAULTLINE_ACTION_BINARY" export "$FAULTLINE_ACTION_OUT" --to "$file"; then output shard "$file"; fi
}

read_options
[[ -z $FAULTLINE_ACTION_SHARD ]] || offer_split
if [[ ! -x $FAULTLINE_ACTION_BINARY ]]; then
  warn "faultline could not be installed, so there is no report."
  "${faultline_command[@]}" || faultline_status=$?
  output exit-code "$faultline_status"
  exit 0
elif [[ -n $FAULTLINE_ACTION_RUN ]]; then
  "$FAULTLINE_ACTION_BINARY" run "${faultline_options[@]}" -- "${faultline_command[@]}" || faultline_status=$?
else
  analyze || faultline_status=$?
fi
output exit-code "$faultline_status"

if [[ -n $FAULTLINE_ACTION_SHARD ]]; then
  export_shard
else
  output publish true
  if grep -qs '"status":"red"' "$FAULTLINE_ACTION_OUT/report.json"; then output is-red true; fi
fi
