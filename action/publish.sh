#!/usr/bin/env bash
# Writes the step summary, the annotations, the comment and the outputs.
source "$(dirname "$0")/common.sh"

options=("--matrix=$MATRIX")
[[ -z $NAME ]] || options+=("--name=$NAME")
[[ -z $REPORT_URL ]] || options+=("--report-url=$REPORT_URL")
[[ $INPUT_COMMENT == true ]] || options+=(--no-comment)
[[ $INPUT_ANNOTATIONS == true ]] || options+=(--no-annotations)
[[ -z $INPUT_BUILD_RESULT || $INPUT_BUILD_RESULT == success ]] || options+=(--build-failed)
# Without a report, an earlier run's comment must still stop speaking for this one.
[[ -f $OUT/report.json ]] && options+=("$OUT/report.json") || options+=(--no-report)
"$BINARY" github "${options[@]}"
