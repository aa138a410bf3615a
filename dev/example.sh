# shellcheck shell=bash
# What the demos share. They run under dev/exec, and `agent` names the Agent that is being followed.
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
agent=

api() {
  curl --silent --show-error --fail-with-body --header "Authorization: token $FORGE_TOKEN" \
    --header 'Content-Type: application/json' "$FORGE_URL/api/v1/$1" "${@:2}"
}

field() { kubectl get "$agent" --output "jsonpath={.status.$1}"; }

started() { [[ $(field phase) =~ Running|Succeeded|Failed ]]; }

ended() { [[ $(field phase) =~ Succeeded|Failed ]]; }

# One line for each of our events, and for each thing that the agent does or says.
follow_container() {
  local logs=(kubectl logs "job/$(field jobName)" --container "$1")
  # For a pod that has no node yet, kubectl succeeds and prints nothing.
  until [ -n "$("${logs[@]}" 2>/dev/null)" ]; do
    ! ended || return 0
    sleep 0.3
  done
  "${logs[@]}" --follow | jq --raw-input --raw-output --unbuffered --arg container "$1" '
    fromjson? | objects
    | if .kind == "delivery" or (.kind == "lifecycle" and .status != "running") then [.status, .reason // empty] | join(": ")
      elif .type == "assistant" then .message.content[] | .text // "\(.name): \(.input.command // .input.file_path // .input.status)"
      else empty end
    | "    [\($container)] \(.)"'
}

# Sets `url` to the pull request.
follow() {
  local container
  say "Following ${agent#*/}"
  await 60 "the run to start" started
  for container in init agent courier; do follow_container $container; done
  await 60 "the run to end" ended
  url=$(field prUrl)
  [ -n "$url" ] || die "the run opened no pull request: $(field failureReason)"
}

create_repo() { # OWNER
  say "Creating $1/app, which has a bug"
  api orgs --data "{\"username\": \"$1\"}" >/dev/null
  api "orgs/$1/repos" --data '{"name": "app", "auto_init": true, "default_branch": "main"}' >/dev/null
  # shellcheck disable=SC2016
  api "repos/$1/app/contents/greet.sh" --data "$(jq --null-input --arg text $'#!/bin/sh\necho "Helo, $1!"\n' \
    '{content: ($text | @base64), message: "Add a greeting"}')" >/dev/null
}

# create EXAMPLE SED-ARGUMENT...: prints the name of its last object.
create() {
  say "Applying examples/$1, pointed at Gitea and at the model"
  say "The model is scripted: the real Claude Code runs, but its replies are canned, and no key is used."
  sed -e "s|https://github.com|$FORGE_URL|" \
    -e "s|^  resources:|&\n    env: [{ name: ANTHROPIC_BASE_URL, value: \"$MODEL_URL\" }]|" "${@:2}" "$ROOT/examples/$1" |
    kubectl create --filename - --output name | tail -n 1
}

show() { # OWNER
  local pull=repos/$1/app/pulls/${url##*/}
  printf '\nPull request: %s\nTitle:        %s\n\n' "$url" "$(api "$pull" | jq --raw-output .title)"
  api "$pull.diff"
  echo
}
