//! Large tables in WebAssembly, which cannot map memory.
#![allow(unsafe_code)]

use std::arch::wasm32::memory_grow;
use std::io;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

const PAGE: usize = 1 << 16;

/// A zeroed slice on fresh pages, which take memory only where they are touched. They last as long
/// as the instance, so each engine gets an instance of its own.
pub struct HugeSlice<T: 'static>(&'static mut [T]);

impl<T: Pod> HugeSlice<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let bytes = std::alloc::Layout::array::<T>(len).map_err(io::Error::other)?.size();
        let first_page = memory_grow::<0>(bytes.div_ceil(PAGE));
        if first_page == usize::MAX {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let start = std::ptr::with_exposed_provenance_mut(first_page * PAGE);
        // SAFETY: the new pages are zeroed, which suits any `Pod`, and nothing else refers to them.
        Ok(Self(unsafe { std::slice::from_raw_parts_mut(start, len) }))
    }
}

impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0
    }
}

impl<T> DerefMut for HugeSlice<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.0
    }
}
