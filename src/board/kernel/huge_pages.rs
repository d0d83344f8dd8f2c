//! Large tables that are read at random.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// A zeroed slice that takes memory only where it is touched, on huge pages where the system
/// offers them: with small pages nearly every access would also miss the address cache.
pub struct HugeSlice<T> {
    map: MmapMut,
    /// Bytes from the start of the map to the first huge-page boundary.
    skipped: usize,
    len: usize,
    items: PhantomData<T>,
}

impl<T: Pod> HugeSlice<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let map =
            MmapMut::map_anon((len * size_of::<T>()).next_multiple_of(HUGE_PAGE) + HUGE_PAGE)?;
        #[cfg(target_os = "linux")]
        if let Err(error) = map.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages: {error}");
        }
        let skipped = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self { map, skipped, len, items: PhantomData })
    }
}

impl<T: Pod> Deref for HugeSlice<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[self.skipped..][..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for HugeSlice<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[self.skipped..][..self.len * size_of::<T>()])
    }
}
