# shellcheck shell=bash
# How shards reach the job that analyses them. Each uploads one folder, named CALLER.SLOT.ATTEMPT.NUMBER.TOTAL.CHECK_RUN,
# with its exit status and, if it recorded a test, its recording.

# What the test command can pass to its build to run this shard's test classes alone.
offer_split() {
  export FAULTLINE_SHARD=$FAULTLINE_ACTION_SHARD
  export FAULTLINE_SHARD_EXCLUDES=$FAULTLINE_ACTION_SHARDS/excludes.txt
  export FAULTLINE_SHARD_SCRIPT=$GITHUB_ACTION_PATH/action/shard.gradle
  bash "$GITHUB_ACTION_PATH/action/shard-excludes.sh" "$FAULTLINE_SHARD" >"$FAULTLINE_SHARD_EXCLUDES"
}

# GitHub names the job of a reusable workflow "caller / job".
caller_hash() {
  short_hash "${FAULTLINE_ACTION_JOB_NAME%% / *}"
}

# pack_shard STATUS. It packs the recording and no export, which would lose what verification found.
pack_shard() {
  local upload=$FAULTLINE_ACTION_SHARDS/upload recording=$FAULTLINE_ACTION_OUT/faultline.recording folder
  folder=$upload/$(caller_hash).$FAULTLINE_ACTION_SLOT.$GITHUB_RUN_ATTEMPT.${FAULTLINE_SHARD/\//.}.${FAULTLINE_ACTION_CHECK_RUN:-0}
  mkdir -p "$folder" && echo "$1" >"$folder/status" && output shard "$upload" || return
  if [[ -f $recording ]] && ! grep -qs '"totals":{"tests":0,' "$FAULTLINE_ACTION_OUT/report.json"; then
    cp "$recording" "$folder"
  fi
}

# Leaves the shards that this job is to analyse, and a note on each that is missing.
gather_shards() (
  shopt -s nullglob
  cd "$FAULTLINE_ACTION_SHARDS" || return
  drop_other_calls
  drop_earlier_attempts
  notices=$(name_gaps | sort -n -k 2 | uniq | sed 's/.*/"&"/' | paste -s -d , -)
  [[ -n $notices ]] || return 0
  [[ $notices != *"left no recording"* ]] || output lacks-shards true
  # A spectrum without tests brings its notices into the report.
  printf '{"format":"faultline-spectrum","version":1,"files":[],"methods":[],"lines":{"method":[],"number":[]},"notices":[%s]}\n' \
    "$notices" >gaps.spectrum.jsonl
)

# A job whose own call recorded no shard takes those of all.
drop_other_calls() {
  local folder own found
  own=$(caller_hash)
  found=("$own".*/)
  for folder in */; do
    [[ ${#found[@]} == 0 || $folder == "$own".* ]] || rm -r "$folder"
  done
}

drop_earlier_attempts() {
  local folder caller slot attempt later
  for folder in */; do
    IFS=. read -r caller slot attempt _ <<<"$folder"
    for later in "$caller.$slot".*/; do
      later=${later#*.*.}
      ((${later%%.*} <= attempt)) || rm -rf "$folder"
    done
  done
}

# One sentence a line. A job that was cancelled, or lost its runner, uploaded nothing at all.
name_gaps() {
  local folder number total totals="" found
  local missing="left no recording, so its tests are missing here. Its job's log says why."
  for folder in */; do
    IFS=. read -r _ _ _ number total _ <<<"$folder"
    [[ " $totals " == *" $total "* ]] || totals+=" $total"
    [[ ! -f ${folder}faultline.recording ]] || continue
    if grep -qsx 0 "${folder}status"; then
      echo "Shard $number of $total succeeded and recorded no test."
    else
      echo "Shard $number of $total $missing"
    fi
  done
  for total in $totals; do
    for ((number = 1; number <= total; number++)); do
      found=(*.*.*."$number.$total".*/)
      ((${#found[@]} > 0)) || echo "Shard $number of $total $missing"
    done
  done
}
