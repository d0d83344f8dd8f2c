#!/usr/bin/env bash
# Builds the npm package into a folder, as montano-VERSION.tgz. It needs Rust, Node and npm.
# Usage: scripts/build-web.sh DIR
set -euo pipefail
if [ $# != 1 ] || [[ $1 == -* ]]; then
    echo "usage: $0 DIR" >&2
    exit 2
fi
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
# shellcheck source=scripts/web-tools.sh
. scripts/web-tools.sh

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp src/web/package/* LICENSE "$stage"
cp docs/web.md "$stage/README.md"

# The classic levels run on a small build, and the others fetch a fast one with the weights. Both
# have the same bindings.
for build in small=z fast=3; do
    wasm_cargo rustc --crate-type cdylib --profile web -- -C "opt-level=${build#*=}"
    cargo run --quiet --locked --manifest-path scripts/bindgen/Cargo.toml --target-dir "$web_dir" \
        -- "$web_dir/$wasm_target/web/montano.wasm" "$stage/${build%=*}"
done
cmp "$stage/small.js" "$stage/fast.js"
mv "$stage/small.js" "$stage/bindings.js"
rm "$stage/fast.js"
npx tsc --project src/web/tsconfig.json --outDir "$stage"

# Moves a file to a name with its checksum, so that no cache can serve that of another release.
# The data is not named .gz, which some servers would have the browser unpack.
list() {
    read -r checksum size < <(cksum <"$stage/$1")
    file=${1%.*}-$checksum.${1##*.}
    mv "$stage/$1" "$stage/$file"
    echo "  \"$1\": { url: new URL(\"./$file\", import.meta.url), size: $size },"
}
{
    echo "export const manifest = {"
    list small.wasm
    list fast.wasm
    for data in src/eval/learned/master.bin src/book/openings.bin src/human/people.bin; do
        gzip -9n <"$data" >"$stage/${data##*/}"
        list "${data##*/}"
    done
    echo "};"
} >"$stage/manifest.js"

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
cd "$stage"
npm pkg set version="$version"
echo "$out/$(npm pack --silent --pack-destination "$out")"
