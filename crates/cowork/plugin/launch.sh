#!/bin/sh
# Runs the guard for one hook event. Cowork lets a call go ahead when its hook fails or takes more
# than 15 seconds, so whatever goes wrong here has to end in a refusal, and sooner.

event=$1
root=${0%/scripts/*}
folder=

fail() {
    reason="interlinked [hook.failed] The guard $1. Ask the person to package the plugin again, or to remove it."
    if [ "$event" != PreToolUse ]; then
        echo "$reason" >&2
        exit 1
    fi
    printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"%s"}}' "$reason"
    exit 0
}

trap '[ -z "$folder" ] || rm -rf "$folder"' EXIT
trap 'fail "was interrupted"' HUP INT TERM

case $(uname -s):$(uname -m) in
Linux:x86_64) platform=linux-x86_64 ;;
Linux:aarch64) platform=linux-aarch64 ;;
Darwin:x86_64) platform=macos-x86_64 ;;
Darwin:arm64) platform=macos-aarch64 ;;
*) fail "has no build for this system" ;;
esac
guard=$root/guard/$platform/interlinked-hook
[ -f "$guard" ] || fail "was packaged without a build for $platform"
folder=$(mktemp -d) || fail "has no temp folder"

# An upload may lose a file's mode, and the plugin may be read-only.
if ! [ -x "$guard" ]; then
    { cp "$guard" "$folder/guard" && chmod u+x "$folder/guard"; } || fail "cannot be started"
    guard=$folder/guard
fi

# A command in the background gets no stdin unless it is handed one. The answer goes to a file,
# since a process that a stuck guard leaves behind would hold a pipe open.
exec 3<&0
INTERLINKED_PLUGIN=$root "$guard" --runner cowork --event "$event" --wrapped \
    <&3 >"$folder/answer" 2>"$folder/complaint" &
guard_id=$!
(
    trap 'kill "$!"; exit' TERM
    sleep 12 &
    wait "$!" && kill -KILL "$guard_id"
) >/dev/null 2>&1 3<&- &
watchdog_id=$!
wait "$guard_id" 2>/dev/null
status=$?
kill "$watchdog_id" 2>/dev/null

# The guard adds 80 to its status, since an empty file exits with 0 and a text file with 2.
case $status in
80) cat "$folder/answer" || fail "gave an answer that cannot be read" ;;
81) cat "$folder/complaint" >&2 && fail "could not do its work" ;;
82) cat "$folder/complaint" >&2 && exit 2 ;;
137) fail "ran out of time" ;;
esac
[ "$status" = 80 ] || fail "ended with status $status"
