//! `bindgen WASM DIR` runs wasm-bindgen for build-web.sh. Its own command takes far longer to
//! compile, and writes a module that can hold only one instance.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [input, folder] = &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..]
    else {
        bail!("usage: bindgen WASM DIR");
    };
    let mut output = Bindgen::new()
        .input_path(input)
        .no_modules(true)?
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;
    let script = output.js();
    let module = format!("export function bindings() {{\n{script}\nreturn wasm_bindgen;\n}}\n");
    fs::write(folder.join("bindings.js"), module)?;
    Ok(fs::write(folder.join("montano.wasm"), output.wasm_mut().emit_wasm())?)
}
