#!/bin/sh
# Starts the mindlog that is installed on this machine, for a host's plug-in:
#
#   mindlog.sh hook HOST EVENT
#   mindlog.sh serve HOST [FLAG...]
#
# "make plugins" copies this file from packaging/plugins into each plug-in.

job=$1
host=$2
shift 2

# The first two are the copy that "mindlog init" may have made. A host that was
# started from the desktop has few folders on its PATH, hence the last ones.
find_mindlog() {
	for program in \
		"${MINDLOG_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/mindlog}/bin/mindlog" \
		"${MINDLOG_HOME:-$HOME/Library/Application Support/mindlog}/bin/mindlog" \
		"$(command -v mindlog)" \
		"$HOME/.local/bin/mindlog" \
		"${GOBIN:-$HOME/go/bin}/mindlog" \
		/opt/homebrew/bin/mindlog \
		/usr/local/bin/mindlog \
		/home/linuxbrew/.linuxbrew/bin/mindlog; do
		[ -f "$program" ] && [ -x "$program" ] && return
	done
	return 1
}

say_once() {
	state=${XDG_STATE_HOME:-$HOME/.local/state}/mindlog
	[ -e "$state/told-$host" ] && return
	{ mkdir -p "$state" && touch "$state/told-$host"; } 2>/dev/null

	echo '{"systemMessage":"The mindlog plug-in found no mindlog program, so nothing is being recorded.' \
		'Install it as https://github.com/mindlog/mindlog describes, then start a new session."}'
}

# An MCP server without tools, since a host warns of one that ends.
serve_nothing() {
	while read -r request; do
		id=$(printf '%s\n' "$request" | sed -nE 's/.*"id": *([0-9]+|"[^"]*").*/\1/p')
		[ -n "$id" ] || continue

		case $request in
		*'"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"mindlog","version":"0"}}' ;;
		*'"tools/list"'*) answer='"result":{"tools":[]}' ;;
		*'"ping"'*) answer='"result":{}' ;;
		*) answer='"error":{"code":-32601,"message":"Method not found"}' ;;
		esac
		printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$answer"
	done
}

if [ "$job" = serve ]; then
	if find_mindlog && ! "$program" has-server "$host" </dev/null; then
		exec "$program" serve "$@"
	fi
	serve_nothing
elif find_mindlog; then
	exec "$program" hook "$host" --plugin="$1"
else
	cat >/dev/null
	if [ "$MINDLOG_PROBE" = 1 ]; then
		echo "failed it finds no mindlog program"
	elif [ "$1" = SessionStart ]; then
		say_once
	fi
fi
