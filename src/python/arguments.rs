//! Checking Python's values, so that each bad one raises `ValueError` with its name.

use std::fmt::Display;
use std::io;
use std::ops::RangeInclusive;
use std::time::Duration;

use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;

use crate::ReadError;

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// A failure of the system becomes an `OSError`, such as `FileNotFoundError`.
pub fn read_error(source: impl Display, error: ReadError) -> PyErr {
    match error {
        ReadError::Io(error) => io::Error::new(error.kind(), format!("{source}: {error}")).into(),
        _ => value_error(format_args!("{source}: {error}")),
    }
}

/// An `int` of any size. It is `None` outside the range of `u64`.
#[derive(Clone, Copy)]
pub struct Whole(pub Option<u64>);

impl FromPyObject<'_, '_> for Whole {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.extract::<u64>() {
            Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => Ok(Self(None)),
            other => other.map(|number| Self(Some(number))),
        }
    }
}

impl Whole {
    pub fn within(self, name: &str, range: RangeInclusive<u64>) -> PyResult<u64> {
        let (least, most) = (range.start(), range.end());
        self.0
            .filter(|number| range.contains(number))
            .ok_or_else(|| value_error(format_args!("{name} must be from {least} to {most}")))
    }
}

pub fn seconds(name: &str, value: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(value).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| {
        value_error(format_args!("{name} must be a positive number of seconds, not {value}"))
    })
}
