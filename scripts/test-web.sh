#!/usr/bin/env bash
# Installs the npm package in an empty folder, and tests it there in Node. With --measure, it prints
# the figures of docs/web.md instead. Both compare it with a native build.
# Usage: scripts/test-web.sh PACKAGE.tgz MONTANO [--measure]
set -euo pipefail
if [ $# -lt 2 ] || [ "${3:---measure}" != --measure ]; then
    echo "usage: $0 PACKAGE.tgz MONTANO [--measure]" >&2
    exit 2
fi
package=$(realpath "$1")
MONTANO=$(realpath "$2")
export MONTANO
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$(dirname "$0")"/../protocol-tests/web/* "$folder"
cd "$folder"
echo '{"type": "module"}' >package.json
npm install --silent --offline "$package"
if [ $# = 3 ]; then node measure.js; else node --test --test-reporter spec ./*.test.js; fi
