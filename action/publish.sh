#!/usr/bin/env bash
# Writes the step summary, the annotations, the comment and the outputs.
source "$(dirname "$0")/common.sh"

options=("--matrix=$MATRIX")
[[ -z $NAME ]] || options+=("--name=$NAME")
[[ -z $CHECK_RUN ]] || options+=("--check-run=$CHECK_RUN")
[[ -z $JOB_NAME ]] || options+=("--job-name=$JOB_NAME")
[[ -z $REPORT_URL ]] || options+=("--report-url=$REPORT_URL")
[[ $INPUT_COMMENT == true ]] || options+=(--no-comment)
[[ $INPUT_ANNOTATIONS == true ]] || options+=(--no-annotations)
[[ ${INPUT_BUILD_RESULT:-success} == success && -z $LACKS_SHARDS ]] || options+=(--build-failed)
# Without a report, an earlier run's comment must still stop speaking for this one.
[[ -f $OUT/report.json ]] && options+=("$OUT/report.json") || options+=(--no-report)
"$BINARY" github "${options[@]}"
