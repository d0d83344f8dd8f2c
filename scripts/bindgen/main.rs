//! `bindgen WASM NAME` runs wasm-bindgen for build-web.sh, and writes NAME.wasm and NAME.js. Its
//! own command takes far longer to compile, and writes a module that can hold only one instance.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [input, name] = &Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from))[..]
    else {
        bail!("usage: bindgen WASM NAME");
    };
    let mut output = Bindgen::new()
        .input_path(input)
        .no_modules(true)?
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate_output()?;
    let script = output.js();
    let module = format!("export function bindings() {{\n{script}\nreturn wasm_bindgen;\n}}\n");
    fs::write(name.with_extension("js"), module)?;
    Ok(fs::write(name.with_extension("wasm"), output.wasm_mut().emit_wasm())?)
}
