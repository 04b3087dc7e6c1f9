#!/bin/sh
faultline_refs=$(cat)
# A push that only deletes branches has nothing to test.
if printf '%s\n' "$faultline_refs" | grep -Eq '^[^ ]+ 0*[1-9a-f]'; then
  (
    # Tests that use git must not inherit this repository's variables.
    for name in $(git rev-parse --local-env-vars); do unset "$name"; done
    cd BUILD_FOLDER || exit
    if command -v faultline >/dev/null 2>&1; then
      faultline run -- TEST_COMMAND
    else
      TEST_COMMAND
    fi
  ) </dev/null || exit
fi
# The rest of this hook reads the pushed refs too.
if [ -n "$faultline_refs" ]; then
  exec <<FAULTLINE_REFS
$faultline_refs
FAULTLINE_REFS
fi
