#!/usr/bin/env bash
# Checks, from x86-64 Linux, that each way of getting Montano plays from an empty folder.
#
#   check-platforms.sh FOLDER [CHECK...]
#
# FOLDER holds the archives of build-release.sh. The checks are archives, crate, git, wheel, wine
# and arm; by default all. Needs what build-release.sh does, and Debian's wine, qemu-user, jq, unzip and
# python3-venv.
set -euo pipefail
[ $# -ge 1 ] || { sed -n '2,8s/^# \?//p' "$0" >&2; exit 2; }
archives=$(realpath "$1")
shift
[ $# -gt 0 ] || set -- archives crate git wheel wine arm
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target} WINEDEBUG=-all

# Takes the command that runs a binary. Every binary must count the same nodes in `bench`.
plays() (
    cd "$(mktemp -d -p "$scratch")"
    "$@" match master easy --games 2 --depth 4 --json | tail -n 1 | jq -e '.wins == 2' >/dev/null
    "$@" bench --json | jq -r '"\(.nodes) \(.kernel)"' | tee -a "$scratch/counts"
    [ "$(cut -d' ' -f1 "$scratch/counts" | sort -u | wc -l)" = 1 ]
)

# Rust's standard library takes random numbers from a library of Windows 10 that Wine 8 lacks.
prepare_wine() {
    export WINEPATH=$scratch
    cat >"$scratch/random.c" <<'END'
char SystemFunction036(void *buffer, unsigned long length);
__declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long length) {
    return SystemFunction036(buffer, length);
}
END
    python3 -m ziglang cc -target x86_64-windows-gnu -shared "$scratch/random.c" -ladvapi32 \
        -o "$scratch/bcryptprimitives.dll"
}

check_archives() {
    prepare_wine
    (cd "$archives" && sha256sum --check --quiet ./*.sha256)
    for archive in "$archives"/*linux*.tar.gz; do tar -xzf "$archive" -C "$scratch"; done
    unzip -q "$archives"/*windows*.zip -d "$scratch"
    plays "$scratch"/*linux-x86-64/montano
    plays qemu-x86_64 -cpu Haswell "$scratch"/*linux-x86-64/montano
    plays qemu-x86_64 -cpu qemu64 "$scratch"/*linux-x86-64/montano
    plays qemu-aarch64 "$scratch"/*linux-aarch64/montano
    plays wine "$scratch"/*windows*/montano.exe
}

check_crate() {
    cargo package --locked --no-verify
    local crates=("$CARGO_TARGET_DIR"/package/montano-*.crate)
    [ "$(wc -c <"${crates[-1]}")" -lt 10000000 ]
    mkdir "$scratch/crate"
    tar -xzf "${crates[-1]}" -C "$scratch/crate" --strip-components 1
    cargo install --locked --path "$scratch/crate" --root "$scratch/packaged"
    plays "$scratch/packaged/bin/montano"
}

check_git() {
    cargo install --locked --git "file://$PWD" --root "$scratch/cloned"
    plays "$scratch/cloned/bin/montano"
}

check_wheel() {
    python3 -m venv "$scratch/python"
    "$scratch/python/bin/pip" install --quiet . pytest
    plays "$scratch/python/bin/montano"
    "$scratch/python/bin/pytest" -p no:cacheprovider --quiet protocol-tests/python
}

check_wine() {
    prepare_wine
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine \
        cargo-zigbuild test --locked --target x86_64-pc-windows-gnu --test protocol-tests
}

check_arm() {
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_RUNNER=qemu-aarch64 \
        cargo-zigbuild test --locked --target aarch64-unknown-linux-musl --lib kernel
}

for check in "$@"; do
    echo "checking: $check"
    "check_$check"
done
