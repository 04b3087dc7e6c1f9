#!/usr/bin/env bash
# Fetches the commit that the change under test began at. It moves no branch and shortens no history.
source "$(dirname "$0")/common.sh"

# Older versions of git take safe.directory from a file in the home folder only, so a temporary one stands in.
trust_checkout() {
  local top=$PWD home
  until [[ -e $top/.git ]]; do
    [[ $top == "$GITHUB_WORKSPACE"/* ]] || return 0
    top=${top%/*}
  done
  [[ $top/ == "$GITHUB_WORKSPACE"/* ]] || return 0
  home=$(mktemp -d "$RUNNER_TEMP/faultline-home.XXXXXX")
  git config --file "$home/.gitconfig" include.path "${GIT_CONFIG_GLOBAL:-$HOME/.gitconfig}"
  git config --file "$home/.gitconfig" safe.directory "$(cd "$top" && pwd -P)"
  export HOME=$home GIT_CONFIG_GLOBAL=$home/.gitconfig
}

git rev-parse --git-dir >/dev/null 2>&1 || trust_checkout
head=$(git rev-parse --verify --quiet HEAD 2>/dev/null) || exit 0
depth=$(git rev-list --count --first-parent HEAD)

has() {
  git cat-file -e "$1^{commit}" 2>/dev/null
}

# The token goes to this server alone, only if it asks, and is neither stored nor on a command line.
fetch() {
  [[ $(git rev-parse --is-shallow-repository) == true ]] || return
  # shellcheck disable=SC2016 # git's own shell expands it.
  local helper='!f() { echo username=x-access-token; echo "password=$TOKEN"; }; f'
  GIT_TERMINAL_PROMPT=0 git -c credential.helper= -c "credential.$GITHUB_SERVER_URL.helper=$helper" \
    fetch --quiet --no-tags --no-recurse-submodules --no-write-fetch-head "$@"
}

fetch_parents() {
  has HEAD^ || fetch --depth=2 origin "$head"
}

fetch_fork_point() {
  local more
  for more in 20 200 2000; do
    ! git merge-base HEAD "refs/remotes/origin/$1" >/dev/null 2>&1 || return 0
    fetch --depth=$((depth + more)) origin "$head" "+refs/heads/$1:refs/remotes/origin/$1" || return
  done
}

parents=$(git cat-file commit HEAD | sed '/^$/,$d' | grep -c '^parent ' || true)
if [[ -n ${GITHUB_BASE_REF:-} && $head == "$GITHUB_SHA" && $parents == 2 ]]; then
  fetch_parents
elif [[ -n $MERGE_GROUP_BASE && $head == "$GITHUB_SHA" ]]; then
  has "$MERGE_GROUP_BASE" || fetch --depth=1 origin "$MERGE_GROUP_BASE"
elif [[ -n ${GITHUB_BASE_REF:-} ]]; then
  fetch_fork_point "$GITHUB_BASE_REF"
elif [[ -n $DEFAULT_BRANCH && $GITHUB_REF_NAME != "$DEFAULT_BRANCH" ]]; then
  fetch_fork_point "$DEFAULT_BRANCH"
elif [[ $BEFORE_PUSH =~ ^0*[1-9a-f][0-9a-f]*$ && $head == "$GITHUB_SHA" ]] &&
  { has "$BEFORE_PUSH" || fetch --depth=1 origin "$BEFORE_PUSH"; }; then
  # A push can bring several commits.
  output base "$BEFORE_PUSH"
else
  fetch_parents
fi || echo "Could not fetch more history, so the ranking may not know what changed."
