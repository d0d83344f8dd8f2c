#!/usr/bin/env bash
# Serves the example page until Ctrl-C. Without a package, it builds one. It needs Python too.
# Usage: [BIND=127.0.0.1] [PORT=8000] scripts/serve-example.sh [PACKAGE.tgz]
set -euo pipefail
root=$(dirname "$0")/..
site=$root/target/web/site
package=${1:-$("$root/scripts/build-web.sh" "$root/target/web")}

rm -rf "$site"
mkdir -p "$site/montano"
tar -xzf "$package" -C "$site/montano" --strip-components 1
cp "$root"/docs/examples/web/* "$site"
exec python3 -u -m http.server --bind "${BIND:-127.0.0.1}" --directory "$site" "${PORT:-8000}"
