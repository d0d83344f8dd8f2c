#!/usr/bin/env bash
# Checks, from x86-64 Linux, that Montano installs and plays elsewhere too.
#
# Needs a Rust toolchain with the standard libraries for aarch64-unknown-linux-gnu and
# x86_64-pc-windows-msvc, and Debian's qemu-user, gcc-aarch64-linux-gnu and jq.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$project/target/platforms

# Each takes the command that runs a binary.
bench_count() { "$@" bench --json | jq .nodes; }
check() {
    echo "checking: $*"
    (cd "$(mktemp -d -p "$scratch")" && "$@" match master easy --games 2 --depth 4 --json) |
        tail -n 1 | jq -e '.wins == 2' >/dev/null
    [ "$(bench_count "$@")" = "$expected" ]
}

cd "$project"
cargo package --locked --no-verify
crates=("$CARGO_TARGET_DIR"/package/montano-*.crate)
[ "$(wc -c <"${crates[-1]}")" -lt 10000000 ]
tar -xzf "${crates[-1]}" -C "$scratch"
cargo install --locked --path "$scratch"/montano-* --root "$scratch/packaged"
expected=$(bench_count "$scratch/packaged/bin/montano")
check "$scratch/packaged/bin/montano"
for processor in qemu64 Haswell; do
    check qemu-x86_64 -cpu $processor "$scratch/packaged/bin/montano"
done

cargo install --locked --git "file://$project" --root "$scratch/cloned"
check "$scratch/cloned/bin/montano"

cargo check --locked --all-targets --target x86_64-pc-windows-msvc

arm=aarch64-unknown-linux-gnu
emulator=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=${emulator[*]}
cargo test --locked --target $arm --lib kernel
cargo build --locked --target $arm
check "${emulator[@]}" "$CARGO_TARGET_DIR/$arm/debug/montano"
echo "all platforms count $expected nodes"
