#!/bin/sh
# Claude Desktop unpacks a bundle without the permission to run its files
# (modelcontextprotocol/mcpb#294), so the manifest has sh read this one.
folder=$(dirname "$0")
[ -x "$folder/mcp-server" ] || chmod u+x "$folder/mcp-server" "$folder/mindlog"
exec "$folder/mcp-server" "$@"
