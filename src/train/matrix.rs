//! Small linear systems, for the regressions of calibration and of ratings.

/// The inverse of a symmetric, positive definite matrix, which needs no pivoting.
pub fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let scale = 1.0 / std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|value| *value *= scale);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(index, _)| index != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(value, above)| *value -= factor * above);
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_known_matrix_is_inverted() {
        assert_eq!(
            super::inverse(vec![vec![2.0, 1.0], vec![1.0, 1.0]]),
            [[1.0, -1.0], [-1.0, 2.0]]
        );
    }
}
