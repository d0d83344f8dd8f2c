#!/usr/bin/env bash
# Builds the release archives into FOLDER, each with its SHA-256 checksum.
#
#   build-release.sh FOLDER [TARGET...]
#
# Runs on Linux. Needs zip, `pip install cargo-zigbuild ziglang`, and `rustup target add` for each
# target. Without targets, it builds all five.
set -euo pipefail
[ $# -ge 1 ] || { sed -n '2,7s/^# \?//p' "$0" >&2; exit 2; }
mkdir -p "$1"
folder=$(realpath "$1")
shift
cd "$(dirname "$0")/.."

declare -A systems=(
    [x86_64-pc-windows-gnu]=windows-x86-64
    [aarch64-apple-darwin]=macos-apple-silicon
    [x86_64-apple-darwin]=macos-intel
    [x86_64-unknown-linux-musl]=linux-x86-64
    [aarch64-unknown-linux-musl]=linux-aarch64
)
[ $# -gt 0 ] || set -- "${!systems[@]}"
version=$(cargo pkgid | sed 's/.*[#@]//')
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

for target in "$@"; do
    name=montano-$version-${systems[$target]:?is not one of the targets: ${!systems[*]}}
    cargo zigbuild --release --locked --target "$target"
    binary=${CARGO_TARGET_DIR:-target}/$target/release/montano
    mkdir "$stage/$name"
    cp LICENSE "$stage/$name/LICENSE.txt"
    cp scripts/release-readme.txt "$stage/$name/README.txt"
    if [[ $target == *windows* ]]; then
        archive=$name.zip
        cp "$binary.exe" "$stage/$name"
        sed -i 's/$/\r/' "$stage/$name"/*.txt
        (cd "$stage" && zip -qr "$archive" "$name")
    else
        archive=$name.tar.gz
        cp "$binary" "$stage/$name"
        tar -czf "$stage/$archive" -C "$stage" --owner=0 --group=0 --numeric-owner "$name"
    fi
    mv "$stage/$archive" "$folder"
    (cd "$folder" && sha256sum "$archive" | tee "$archive.sha256")
done
