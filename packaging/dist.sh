#!/bin/sh
# Builds a release into dist/. VERSION overrides the source's, and TARGETS, such as
# "linux_amd64,darwin_arm64", the platforms.
set -eu
cd "$(dirname "$0")/.."

if ! command -v goreleaser >/dev/null; then
	echo "This needs GoReleaser: micromamba install -c conda-forge goreleaser=2.11.2" >&2
	exit 1
fi

VERSION=${VERSION:-$(sed -n 's/^var Version = "\(.*\)"/\1/p' internal/version/version.go)}
export VERSION="${VERSION#v}"

rm -rf dist
mkdir -p dist/manifests
sed "s/@VERSION@/$VERSION/" packaging/npm/package.json >dist/manifests/package.json

# Both kinds of manifest name platforms as Node does.
for system in linux:linux: darwin:darwin: windows:win32:.exe; do
	IFS=: read -r goos os exe <<-END
		$system
	END
	for processor in amd64:x64 arm64:arm64; do
		folder=dist/manifests/${goos}_${processor%:*}
		fill="s/@VERSION@/$VERSION/; s/@OS@/$os/g; s/@CPU@/${processor#*:}/g; s/@EXE@/$exe/"
		mkdir "$folder"
		sed "$fill" packaging/npm/platform.json >"$folder/package.json"
		sed "$fill" packaging/bundle/manifest.json >"$folder/manifest.json"
	done
done

sed "${TARGETS:+s/targets: .*/targets: [$TARGETS]/}" .goreleaser.yaml >dist/manifests/goreleaser.yaml
goreleaser release --snapshot --config dist/manifests/goreleaser.yaml

# GoReleaser ends the name of every zip file in .zip.
for bundle in dist/work/*.mcpb.zip; do mv "$bundle" "${bundle%.zip}"; done
sed 's/\.mcpb\.zip$/.mcpb/' dist/work/checksums.txt >dist/checksums.txt

while read -r _ name; do mv "dist/work/$name" dist; done <dist/checksums.txt
mv dist/work/homebrew/Casks/mindlog.rb dist
rm -r dist/work dist/manifests
ls dist
