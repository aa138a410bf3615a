# shellcheck shell=bash disable=SC2034
# The paths and helper functions that every script in this folder sources.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$ROOT/.build
TOOLS=${POSTERN_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/postern}
STATE=${POSTERN_STATE:-/var/tmp/postern-dev} # short, because it holds Unix sockets
LOG=$BUILD/${POSTERN_LOG:-log} # where the servers' logs go when the cluster is removed
VERSION=$(sed -n 's/^appVersion: //p' "$ROOT/charts/postern/Chart.yaml")
export KUBERNETES=${KUBERNETES:-1.34.3} # the version of the local cluster

export JAVA_HOME=$TOOLS/jdk
export PATH=$TOOLS/bin:$JAVA_HOME/bin:$PATH:/usr/sbin:/sbin

say() { printf '==> %s\n' "$*" >&2 || true; } # A teardown must continue even if the terminal is gone.

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

docker_runs() { has docker && docker info &>/dev/null; }

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" | tail -n 40 >&2
    return 1
  }
}

# await SECONDS DESCRIPTION COMMAND...: retries the command until it succeeds, and exits after the timeout.
await() {
  local timeout=$1 deadline=$((SECONDS + $1)) what=$2
  shift 2
  until "$@" &>/dev/null; do
    ((SECONDS < deadline)) || die "timed out after $timeout seconds while waiting for $what"
    sleep 0.2
  done
}

# package_chart FOLDER [REGISTRY [TAG]]: packages the chart, with the images that were last built as its default.
package_chart() {
  rm -rf "$BUILD/chart"
  cp -r "$ROOT/charts/postern" "$BUILD/chart"
  sed -e "s|^  registry: .*|  registry: ${2:-localhost}|" -e "s|^  tag: .*|  tag: \"${3:-}\"|" \
    -e "s|^  architecture: .*|  architecture: $(cat "$BUILD/architecture")|" "$ROOT/charts/postern/values.yaml" >"$BUILD/chart/values.yaml"
  quietly helm package "$BUILD/chart" --destination "$1"
}

# Runs a command of the cluster script that dev/up chose. dev/cluster/native lists the commands.
cluster() { "$ROOT/dev/cluster/$(<"$STATE/kind")" "$@"; }

# Removes the environment when the script exits, for any reason. A second Ctrl-C does not interrupt the removal.
down_on_exit() {
  trap 'trap "" INT TERM HUP PIPE; "$ROOT/dev/down"' EXIT
  trap 'exit 130' INT TERM HUP PIPE
}
