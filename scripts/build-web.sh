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
# The package lacks the pages that the manual links to.
sed -E 's/\[([^]]+)\]\([^)]+\)/\1/g' docs/web.md >"$stage/README.md"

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

# Gzips a file, which also lets damage show. Its name gets its checksum, so that no cache can serve
# that of another release, and is not .gz, which some servers would have the browser unpack.
list() {
    name=${1##*/}
    gzip -9n <"$1" >"$stage/packed"
    read -r checksum size < <(cksum <"$stage/packed")
    mv "$stage/packed" "$stage/${name%.*}-$checksum.bin"
    echo "  \"$name\": { url: new URL(\"./${name%.*}-$checksum.bin\", import.meta.url), size: $size },"
}
{
    echo "export const manifest = {"
    for file in "$stage"/{small,fast}.wasm src/{eval/{learned/master,proof_cost},book/openings,human/people}.bin; do
        list "$file"
    done
    echo "};"
} >"$stage/manifest.js"
rm "$stage"/*.wasm

version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
cd "$stage"
npm pkg set version="$version"
echo "$out/$(npm pack --silent --pack-destination "$out")"
