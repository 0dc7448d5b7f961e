#!/usr/bin/env bash
# Rewrites hot-functions.txt with the functions that the hook runs on everyday calls, which
# build.rs has the linker put side by side. Run it when the hook's usual path or the compiler has
# changed much. It needs valgrind.
set -euo pipefail
cd "$(dirname "$0")"

cargo rustc --release --locked --bin interlinked-hook -- -C strip=none
hook=$(realpath "${CARGO_TARGET_DIR:-../target}/release/interlinked-hook")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{home,profiles,project/.interlinked}

sealed() {
    env --ignore-environment --chdir "$scratch/project" HOME="$scratch/home" PATH="$PATH" "$@"
}

# Takes an event, a tool and its input, and then any program to run the hook under.
send() {
    printf '{"session_id":"s","cwd":"%s","hook_event_name":"%s","tool_name":"%s","tool_input":%s}' \
        "$scratch/project" "$1" "$2" "$3" |
        sealed "${@:4}" "$hook" --runner claude-code --event "$1" >/dev/null
}

profile() {
    for event in PreToolUse PostToolUse; do
        send "$event" "$@" valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no \
            --callgrind-out-file="$scratch/profiles/$event.%p"
    done
}

sealed git init --quiet
sealed touch README.md
# A server makes the hook ask whether git tracks this file. In this mode it starts no daemon.
cat >"$scratch/project/.interlinked/config.local.json" <<'END'
{"version":1,"agent_name":"wren","server_url":"http://127.0.0.1:9","workspace_id":"w","sync_mode":"local"}
END
sealed git add --intent-to-add README.md
# A session's first call does more than the others.
send PreToolUse Bash '{"command":"true"}'
profile Read '{"file_path":"README.md"}'
while read -r command; do
    profile Bash "{\"command\":$command}"
done <everyday.jsonl

# The hashes in a name, and the number after a copy's, change with each build, so they become
# wildcards.
names() {
    sed -En "s/^fn=(_(ZN|R)[^']*).*/\1/p" "$1" |
        sed -E 's/17h[0-9a-f]{16}E.*/17h*/; s/Cs[0-9A-Za-z]+_/Cs*_/g; s/\.[0-9]+$/.*/' | sort -u
}

# Those that most calls need come first, and the ones before a tool ahead of those after it.
export LC_ALL=C
for event in PreToolUse PostToolUse; do
    # Valgrind hides the processor's SHA instructions, and so the code that uses them.
    echo '_ZN4sha26sha2567x86_sha*'
    for profile in "$scratch/profiles/$event".*; do names "$profile"; done |
        sort | uniq -c | sort -k1,1nr -k2 | awk '{ print $2 }'
done | awk '!seen[$0]++' >hot-functions.txt
