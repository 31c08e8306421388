#!/bin/sh
# Sends an agent round a wall, with curl and jq. Usage: sh walk.sh [URL]
set -eu
url=${1:-http://127.0.0.1:7480}

# Prints the result. A refusal goes to stderr, and fails.
call() {
  reply=$(curl --silent --show-error --fail-with-body "$url/rpc/$1" --data-binary "$2" \
    --header 'Content-Type: application/json' \
    ${MARCHFIELD_TOKEN:+--header "Authorization: Bearer $MARCHFIELD_TOKEN"}) || { printf '%s\n' "$reply" >&2; return 1; }
  printf '%s\n' "$reply"
}

call map.load '{"name": "curl", "rows": ["....#...", "....#...", "........"]}' >/dev/null
call world.create '{"world": "curl", "map": "curl"}' >/dev/null

call paths.find '{"world": "curl", "queries": [{"from": [0.5, 0.5], "to": [7.5, 0.5]}]}' |
  jq --raw-output '.paths[0] | "path \(.status): \(.points)"'

call agents.spawn '{"world": "curl", "agents": [{"id": 1, "at": [0.5, 0.5]}]}' >/dev/null
call orders.submit '{"world": "curl", "orders": [{"type": "move", "agents": [1], "to": [7.5, 0.5]}]}' >/dev/null
call world.step '{"world": "curl", "ticks": 200}' |
  jq --raw-output '.events[] | select(.type == "done") | "agent \(.agent) \(.outcome)"'

call world.destroy '{"world": "curl"}' >/dev/null
call map.unload '{"name": "curl"}' >/dev/null
