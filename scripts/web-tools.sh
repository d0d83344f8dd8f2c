# shellcheck shell=bash
# Sourced from the project's folder, this installs what a build for the web needs, and defines
# `wasm_cargo`, which is cargo for the library as WebAssembly.

web_dir=${CARGO_TARGET_DIR:-$PWD/target}/web
wasm_target=wasm32-unknown-unknown

has_wasm_target() {
    [ -d "$(rustc --print target-libdir --target $wasm_target)" ]
}

if ! has_wasm_target; then
    if [ -d "$web_dir/rust/lib/rustlib/$wasm_target" ]; then
        PATH=$web_dir/rust/bin:$PATH
    elif ! rustup target add $wasm_target >/dev/null 2>&1 || ! has_wasm_target; then
        if ! command -v micromamba >/dev/null; then
            echo "Rust lacks the target $wasm_target. Add it with rustup, or install micromamba." >&2
            exit 1
        fi
        echo "rustup cannot add $wasm_target, so Rust comes from conda-forge into $web_dir/rust" >&2
        micromamba create --quiet --yes --prefix "$web_dir/rust" --override-channels \
            --channel conda-forge rust rust-std-$wasm_target >&2
        PATH=$web_dir/rust/bin:$PATH
    fi
fi
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --no-audit --no-fund >&2

wasm_cargo() {
    RUSTFLAGS="-C target-feature=+simd128 -C link-arg=-zstack-size=4194304" \
        cargo "$1" --lib --locked --no-default-features --target $wasm_target \
        --target-dir "$web_dir" "${@:2}"
}
