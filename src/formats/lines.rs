//! Lines of bounded length, from any bytes.

use std::io::{self, BufRead, Read};

use super::MAX_LINE_BYTES;

/// A line that was skipped. Holds its first bytes, by which a protocol can still address a reply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the line is longer than 1 MB")]
pub struct LineTooLong(pub Vec<u8>);

/// Yields each line without its `\n` or `\r\n`.
pub struct BoundedLines<R>(pub R);

impl<R: BufRead> BoundedLines<R> {
    fn read(&mut self) -> io::Result<Option<Result<Vec<u8>, LineTooLong>>> {
        let mut line = Vec::new();
        if (&mut self.0).take(MAX_LINE_BYTES as u64 + 2).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let ended = line.pop_if(|last| *last == b'\n').is_some();
        line.pop_if(|last| *last == b'\r');
        if line.len() <= MAX_LINE_BYTES {
            return Ok(Some(Ok(line)));
        }
        if !ended {
            self.0.skip_until(b'\n')?;
        }
        Ok(Some(Err(LineTooLong(line[..32].to_vec()))))
    }
}

impl<R: BufRead> Iterator for BoundedLines<R> {
    type Item = io::Result<Result<Vec<u8>, LineTooLong>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_over_the_limit_are_skipped() {
        let [full, over, huge] = [0, 1, 5000].map(|extra| "x".repeat(MAX_LINE_BYTES + extra));
        let input = format!("a\r\n{full}\r\n{over}\nb\n{huge}\nlast");
        let lengths: Vec<_> = BoundedLines(input.as_bytes())
            .map(|line| line.unwrap().ok().map(|line| line.len()))
            .collect();
        assert_eq!(lengths, [Some(1), Some(MAX_LINE_BYTES), None, Some(1), None, Some(4)]);
    }
}
