#!/usr/bin/env bash
# Refuses misuse before a build starts, and names this use's folders and artifacts.
source "$(dirname "$0")/common.sh"

for flag in "$INPUT_MERGE_SHARDS" "$INPUT_COMMENT" "$INPUT_ANNOTATIONS" "$INPUT_UPLOAD_REPORT"; do
  [[ $flag =~ ^(true|false)$ ]] || refuse "merge-shards, comment, annotations and upload-report take true or false."
done
if [[ -n $INPUT_RUN && (-n $INPUT_PATHS || $INPUT_MERGE_SHARDS == true) ]]; then
  refuse "run records its own tests, so it goes with neither paths nor merge-shards."
fi
if [[ -n $INPUT_SHARD ]]; then
  [[ -n $INPUT_RUN ]] || refuse "shard needs run."
  if ! [[ $INPUT_SHARD =~ ^([1-9][0-9]{0,3})/([1-9][0-9]{0,3})$ ]] || ((BASH_REMATCH[1] > BASH_REMATCH[2])); then
    refuse "shard takes this shard's number, from 1, and their total, such as 2/4."
  fi
fi

# The artifact actions refuse every other server, which is how they tell Enterprise Server.
# Their old versions would work there, but github.com fails any job that so much as names them.
has_artifacts=true
if ! [[ $GITHUB_SERVER_URL =~ ^https?://(github\.com|[^/]+\.(ghe\.com|localhost))(:[0-9]+)?/?$ ]]; then
  has_artifacts=false
  [[ $INPUT_MERGE_SHARDS == false ]] ||
    refuse "merge-shards needs artifacts of a kind that Enterprise Server lacks. Pass on each shard's output out yourself, and name those folders in paths."
  [[ $INPUT_UPLOAD_REPORT == false && -z $INPUT_SHARD ]] ||
    echo "Nothing is uploaded on Enterprise Server. The output out names the folder to keep."
fi

# A job can use the Action several times, and each use has its own reports and comment.
temp=${RUNNER_TEMP//\\//}/faultline
use=1
while [[ -e $temp/$use ]]; do use=$((use + 1)); done
mkdir -p "$temp/$use/shards" "$temp/bin"
name=$INPUT_NAME
[[ -n $name || $use == 1 ]] || name="step $use"

binary=$temp/bin/faultline
[[ $RUNNER_OS != Windows ]] || binary+=.exe
if [[ -n $INPUT_BINARY ]]; then
  binary=$(command -v -- "$INPUT_BINARY") || refuse "binary names no program."
  binary=$(cd "$(dirname "$binary")" && pwd)/$(basename "$binary")
fi

readable=$(printf '%s' "$GITHUB_JOB${name:+-$name}" | LC_ALL=C tr -c 'A-Za-z0-9_.-' '-' | cut -c 1-60)
# The slot stays the same when the job is run again. The check run does not, and no two jobs share one.
slot=$(short_hash "$GITHUB_JOB" "$MATRIX" "$name" "$INPUT_SHARD" "$use")

output binary "$binary"
output name "$name"
output out "$temp/$use/out"
output shards "$temp/$use/shards"
output slot "$slot"
output job "$readable-$(short_hash "$slot" "$CHECK_RUN" "$GITHUB_RUN_ATTEMPT")"
output shard-prefix "faultline-shard-$(short_hash "$INPUT_NAME")-"
output has-artifacts "$has_artifacts"
