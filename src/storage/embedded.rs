//! The files that are part of Montano. WebAssembly leaves them out, so that a page can fetch them
//! when it needs them.

/// The bytes of a file beside the calling source. WebAssembly has none until they are supplied.
macro_rules! embedded {
    ($name:literal) => {{
        #[cfg(not(target_family = "wasm"))]
        let bytes: &'static [u8] = include_bytes!($name);
        #[cfg(target_family = "wasm")]
        let bytes = $crate::storage::supplied($name);
        bytes
    }};
}
pub(crate) use embedded;

#[cfg(target_family = "wasm")]
thread_local! {
    static SUPPLIED: std::cell::RefCell<Vec<(String, &'static [u8])>> = Default::default();
}

/// Hands over the file with this name. It must come before its first use.
#[cfg(target_family = "wasm")]
pub fn supply(name: String, bytes: Vec<u8>) {
    SUPPLIED.with_borrow_mut(|files| files.push((name, bytes.leak())));
}

#[cfg(target_family = "wasm")]
pub fn supplied(name: &str) -> &'static [u8] {
    SUPPLIED.with_borrow(|files| {
        files.iter().find(|file| file.0 == name).map_or(&[][..], |file| file.1)
    })
}
