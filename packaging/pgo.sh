#!/bin/sh
# Writes the profile that guides the compiler: a daemon imports the transcripts in a
# folder and is searched. The profile holds functions' names and times, and nothing recorded.
set -eu
transcripts=$(realpath "${1:?usage: pgo.sh FOLDER}")
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CGO_ENABLED=0 go build -trimpath -pgo=off -o "$work/" ./cmd/...

apart() { env -i PATH="$PATH" HOME="$work" MINDLOG_HOME="$work/data" "$@"; }
apart "$work/mcp-server" daemon --cpu-profile "$work/profile" &
sleep 1 # or the first command would start a daemon of its own
apart "$work/mindlog" import "$transcripts" >/dev/null
for _ in $(seq 100); do
	for query in branch "which change made the build fail?" "no such file or directory"; do
		apart "$work/mindlog" search --project all "$query" >/dev/null
	done
done
apart "$work/mindlog" stop
wait
cp "$work/profile" cmd/mcp-server/default.pgo
