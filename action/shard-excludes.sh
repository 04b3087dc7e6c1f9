#!/usr/bin/env bash
# Prints a Surefire excludes file with the test classes that are not those of shard $1, such as 2/4.
# A class that it overlooks runs in every shard and counts once, so none is lost.
source "$(dirname "$0")/common.sh"

# An excludes file replaces Surefire's default, as a POM's own list does.
find . -name pom.xml -not -path '*/target/*' -exec cat {} + | grep '<exclude */>' >/dev/null || echo '**/*$*'

find . \( -name .git -o -name node_modules \) -prune -o -type f -path '*/src/test/*' -print |
  sed -nE 's#.*/src/test/(java|kotlin|groovy|scala)/(.*)\.(java|kt|groovy|scala)$#\2#p' |
  grep -E '(^|/)(Test|IT)[^/]*$|(Test|Tests|TestCase|IT|ITCase|Spec)$' |
  LC_ALL=C sort -u |
  awk -v shard="${1%/*}" -v total="${1#*/}" '(NR - 1) % total != shard - 1 { gsub(/\//, "."); print "%regex[" $0 ".class]" }' ||
  true
