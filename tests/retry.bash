# shellcheck shell=bash

# retry TRIES PAUSE_SECONDS COMMAND...: until it succeeds.
retry() {
  local tries
  for ((tries = 0; tries < $1; tries++)); do
    "${@:3}" && return
    sleep "$2"
  done
  echo "never true: ${*:3}"
  return 1
}
