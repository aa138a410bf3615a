# shellcheck shell=bash
# The functions that the demos share. The variable `agent` names the Agent that is being followed.
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
agent=

api() {
  curl --silent --show-error --fail-with-body --header "Authorization: token $FORGE_TOKEN" \
    --header 'Content-Type: application/json' "$FORGE_URL/api/v1/$1" "${@:2}"
}

status_field() { kubectl get "$agent" --output "jsonpath={.status.$1}"; }

started() { [[ $(status_field phase) =~ Running|Succeeded|Failed ]]; }

ended() { [[ $(status_field phase) =~ Succeeded|Failed ]]; }

# Prints one line for each of Postern's events, and for each tool call and message of the agent.
follow_container() {
  local logs=(kubectl logs "job/$(status_field jobName)" --container "$1")
  # For a pod that has no node yet, kubectl succeeds and prints nothing.
  until [ -n "$("${logs[@]}" 2>/dev/null)" ]; do
    ! ended || return 0
    sleep 0.3
  done
  "${logs[@]}" --follow | jq --raw-input --raw-output --unbuffered --arg container "$1" '
    fromjson? | objects
    | if .kind == "delivery" or (.kind == "lifecycle" and .status != "running") then [.status, .reason // empty] | join(": ")
      elif $container == "agent" and .kind == "check" and .status != "started" then "check \(.name) \(.status)\(.firstError // "" | sub("^(?=.)"; ": "))"
      elif .kind == "round" then "round \(.round) of \(.maxRounds)"
      elif .type == "assistant" then .message.content[] | (.text // empty | split("\n")[0]) // "\(.name): \(.input.command // .input.file_path // .input.status)"
      else empty end
    | "    [\($container)] \(.)"'
}

follow_to_end() {
  local container
  say "Following the run of the Agent ${agent#*/}"
  await 60 "the run to start" started
  for container in init agent courier; do follow_container $container; done
  await 60 "the run to end" ended
}

# Sets `url` to the Agent's pull request.
require_pull_request() {
  url=$(status_field prUrl)
  [ -n "$url" ] || die "the run opened no pull request: $(status_field failureReason)"
}

create_repo() { # OWNER
  say "Creating the repository $1/app, whose greet.sh has a typo"
  api orgs --data "{\"username\": \"$1\"}" >/dev/null
  api "orgs/$1/repos" --data '{"name": "app", "auto_init": true, "default_branch": "main"}' >/dev/null
  add_file "$1/app" greet.sh <<'END'
#!/bin/sh
echo "Helo, $1!"
END
  add_file "$1/app" test.sh <<'END'
expect() { [ "$1" = "$2" ] || { echo "FAIL: expected '$2', but got '$1'"; exit 1; }; }
expect "$(sh greet.sh Ada)" 'Hello, Ada!'
expect "$(sh greet.sh)" 'Hello, world!'
END
}

add_file() { # OWNER/NAME PATH, with the content on stdin
  api "repos/$1/contents/$2" --data "$(jq --raw-input --slurp --arg path "$2" '{content: @base64, message: "Add \($path)"}')" >/dev/null
}

# localize FILE SED-ARGUMENT...: prints an example with local URLs.
localize() {
  say "Using examples/$1, with the URLs of the local Gitea and the mock model"
  say "The real Claude Code runs, but the model's replies are scripted, so you need no API key."
  sed -e "s|https://github.com|$FORGE_URL|" \
    -e "s|^  resources:|&\n    env: [{ name: ANTHROPIC_BASE_URL, value: \"$MODEL_URL\" }]|" "${@:2}" "$ROOT/examples/$1"
}

# The same, but it applies the example, and prints the name of its last object.
apply_example() { localize "$@" | kubectl create --filename - --output name | tail -n 1; }

show_pull_request() { # OWNER
  local pull=repos/$1/app/pulls/${url##*/}
  printf '\nPull request: %s\nTitle:        %s\n\n' "$url" "$(api "$pull" | jq --raw-output .title)"
  api "$pull" | jq --raw-output .body | grep -v '^<!--' | cat -s
  api "$pull.diff"
  echo
}
