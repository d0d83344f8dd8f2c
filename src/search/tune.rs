use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
pub static P: [AtomicI32; 64] = [const { AtomicI32::new(i32::MIN) }; 64];
#[inline(always)]
pub fn p(i: usize, default: i32) -> i32 {
    let v = P[i].load(Relaxed);
    if v == i32::MIN { default } else { v }
}
pub fn set(text: &str) {
    for p in &P {
        p.store(i32::MIN, Relaxed);
    }
    for kv in text.split(',').filter(|s| !s.is_empty()) {
        let (k, v) = kv.split_once('=').unwrap();
        P[k.parse::<usize>().unwrap()].store(v.parse().unwrap(), Relaxed);
    }
}
