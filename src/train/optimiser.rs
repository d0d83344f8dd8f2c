//! Gradient descent in batches, on any number of threads with the same result.
//!
//! The rows are used rarely and unevenly, so they take plain steps, at a rate that suits how often
//! each is used. The other parameters follow Adam (Kingma and Ba, 2015).

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::gradient::{Gradient, Input, clip};
use super::parameters::{Parameters, VIEW_UNIT};
use super::samples::Sample;
use crate::board::Symmetry;
use crate::board::kernel::{Kernel, Portable};
use crate::eval::learned::{Dense, FIRST_ROW, LANES, ROWS, SHAPE_COUNT, Vector};

/// Samples between two steps of the rows, and those of them that one thread takes at a time.
const BATCH: usize = 512;
const SLICE: usize = 32;
/// Batches between two steps of Adam.
const BATCHES_PER_ADAM_STEP: usize = 8;

/// The learning rates at full pace: of the rarest rows, and of Adam.
const ROW_RATE: f32 = 0.03;
const DENSE_RATE: f32 = 0.0032;
/// A head also learns from the samples of the heads up to this many empty squares away.
const HEAD_REACH: usize = 8;
/// A row counts as common if more than this share of the samples use it.
const COMMON_SHARE: f32 = 1.0 / 150_000.0;
/// Each use of a row pulls it this hard toward zero.
const DECAY: f32 = 0.0004;
/// What a signed byte can hold.
const ROW_LIMIT: f32 = 127.0 / VIEW_UNIT;

/// The share of the full rate at which each row learns.
pub struct RowRates(Vec<f32>);

impl RowRates {
    pub fn new(samples: &[Sample]) -> Self {
        let mut uses = vec![0_u32; ROWS];
        let counted = samples.iter().step_by(samples.len().div_ceil(1 << 20));
        let count = counted.len() as f32;
        for (&sample, &symmetry) in counted.zip(Symmetry::ALL.iter().cycle()) {
            Input::new(Portable, sample, symmetry)
                .rows
                .iter()
                .for_each(|&row| uses[row as usize] += 1);
        }
        // A common row gets many noisy steps, so each is smaller. The second term keeps the steps
        // of one batch, which do not see each other, from overshooting together.
        let rate = |share: f32| 1.0 / ((1.0 + share / COMMON_SHARE).sqrt() + BATCH as f32 * share);
        Self(uses.iter().map(|&uses| rate(uses as f32 / count)).collect())
    }
}

pub struct Optimiser<'a> {
    rates: &'a RowRates,
    gradients: Vec<Gradient>,
    adam: Adam,
}

impl<'a> Optimiser<'a> {
    pub fn new(rates: &'a RowRates) -> Self {
        Self { rates, gradients: vec![Gradient::zeroed(); BATCH], adam: Adam::new() }
    }

    /// Learns an image of each sample, at this share of the full rates. Returns
    /// the sum of the absolute errors, in discs.
    pub fn learn<K: Kernel>(
        &mut self,
        kernel: K,
        parameters: &mut Parameters,
        samples: &[Sample],
        pace: f32,
    ) -> f64 {
        let mut error = 0.0;
        for batches in samples.chunks(BATCH * BATCHES_PER_ADAM_STEP) {
            for batch in batches.chunks(BATCH) {
                let gradients = &mut self.gradients[..batch.len()];
                gradients
                    .par_chunks_mut(SLICE)
                    .zip(batch.par_chunks(SLICE))
                    .for_each(|(gradients, slice)| compute(kernel, parameters, slice, gradients));
                let (gradients, rates) = (&*gradients, &self.rates.0);
                rayon::join(
                    || error += self.adam.gather(kernel, gradients),
                    || {
                        tables(&mut parameters.rows)
                            .into_par_iter()
                            .for_each(|table| table.step(kernel, gradients, rates, pace * ROW_RATE))
                    },
                );
            }
            self.adam.step(kernel, &mut parameters.dense, pace * DENSE_RATE);
        }
        error
    }
}

#[inline(always)]
fn prefetch_row<K: Kernel>(kernel: K, row: &Vector<f32>) {
    for line in row.as_chunks::<16>().0 {
        kernel.prefetch(line);
    }
}

fn compute<K: Kernel>(
    kernel: K,
    parameters: &Parameters,
    samples: &[Sample],
    gradients: &mut [Gradient],
) {
    kernel.enter(
        #[inline(always)]
        || {
            let rows: &[Vector<f32>] = &parameters.rows;
            // One sample ahead, so that its rows arrive while the one before is worked on.
            for place in 0..=samples.len() {
                if let Some(&sample) = samples.get(place) {
                    // The samples are shuffled, so their place picks an image at random.
                    let input = Input::new(kernel, sample, Symmetry::ALL[place % 8]);
                    for row in input.rows {
                        prefetch_row(kernel, &rows[row as usize]);
                    }
                    gradients[place].input = input;
                }
                if place > 0 {
                    gradients[place - 1].compute(parameters);
                }
            }
        },
    )
}

/// The rows that one shape uses, or a pair of mirrored shapes.
struct Table<'a> {
    first_row: usize,
    rows: &'a mut [Vector<f32>],
}

fn tables(mut rows: &mut [Vector<f32>]) -> Vec<Table<'_>> {
    let firsts = FIRST_ROW.chunk_by(|first, second| first == second).rev().map(|equal| equal[0]);
    let table = |first_row| Table {
        first_row,
        rows: rows.split_off_mut(first_row..).expect("the shapes lie in order"),
    };
    firsts.map(table).collect()
}

impl Table<'_> {
    fn step<K: Kernel>(self, kernel: K, gradients: &[Gradient], rates: &[f32], rate: f32) {
        kernel.enter(
            #[inline(always)]
            || {
                for shape in (0..SHAPE_COUNT).filter(|&shape| FIRST_ROW[shape] == self.first_row) {
                    for (place, gradient) in gradients.iter().enumerate() {
                        let ahead = gradients.get(place + 3).unwrap_or(gradient);
                        for (rotation, by_view) in gradient.by_view.iter().enumerate() {
                            let placement = rotation * SHAPE_COUNT + shape;
                            let later = ahead.input.rows[placement] as usize;
                            prefetch_row(kernel, &self.rows[later - self.first_row]);
                            kernel.prefetch(&rates[later]);

                            let row = gradient.input.rows[placement] as usize;
                            let (lanes, rate) =
                                (&mut self.rows[row - self.first_row], rate * rates[row]);
                            let (kept, old, by_view) = (1.0 - rate * DECAY, *lanes, *by_view);
                            for lane in 0..LANES {
                                lanes[lane] = clip(
                                    old[lane] * kept - rate * by_view[lane],
                                    -ROW_LIMIT,
                                    ROW_LIMIT,
                                );
                            }
                        }
                    }
                }
            },
        )
    }
}

/// Adds to each head's gradient those of its neighbours, the nearer the more. A head alone has so
/// few samples that their noise would cost more than they teach.
#[inline(always)]
fn share_among_heads(sums: &mut Dense<f32>) {
    let mut own = sums.heads.to_vec();
    for (phase, head) in sums.heads.iter_mut().enumerate() {
        for (other, terms) in own.iter_mut().enumerate() {
            let distance @ 1..=HEAD_REACH = phase.abs_diff(other) else { continue };
            let share = 1.0 - distance as f32 / (HEAD_REACH + 1) as f32;
            for (sum, term) in head.vectors().zip(terms.vectors()) {
                (0..LANES).for_each(|lane| sum[lane] += share * term[lane]);
            }
        }
    }
}

struct Adam {
    /// The sum of the gradients since the last step.
    sums: Box<Dense<f32>>,
    /// Fading means of those sums, and of their squares.
    means: Box<Dense<f32>>,
    squares: Box<Dense<f32>>,
    /// The share of `squares` that still comes from its start at zero.
    unfilled: f32,
}

impl Adam {
    const MEAN_KEPT: f32 = 0.8;
    const SQUARE_KEPT: f32 = 0.99;

    fn new() -> Self {
        let zero = bytemuck::zeroed_box;
        Self { sums: zero(), means: zero(), squares: zero(), unfilled: 1.0 }
    }

    /// Returns the sum of the absolute errors.
    fn gather<K: Kernel>(&mut self, kernel: K, gradients: &[Gradient]) -> f64 {
        kernel.enter(
            #[inline(always)]
            || {
                let mut error = 0.0;
                for gradient in gradients {
                    gradient.add_to(&mut self.sums);
                    error += f64::from(gradient.error.abs());
                }
                error
            },
        )
    }

    fn step<K: Kernel>(&mut self, kernel: K, dense: &mut Dense<f32>, rate: f32) {
        kernel.enter(
            #[inline(always)]
            || share_among_heads(&mut self.sums),
        );
        self.unfilled *= Self::SQUARE_KEPT;
        let rate = rate * (1.0 - self.unfilled).sqrt();
        let state = self.sums.vectors().zip(self.means.vectors()).zip(self.squares.vectors());
        for (vector, ((sums, means), squares)) in dense.vectors().zip(state) {
            kernel.enter(
                #[inline(always)]
                || {
                    let sums = std::mem::replace(sums, [0.0; LANES]);
                    // The tiny constants avoid division by zero and slow subnormal numbers.
                    for lane in 0..LANES {
                        let sum = sums[lane];
                        means[lane] =
                            Self::MEAN_KEPT * means[lane] + (1.0 - Self::MEAN_KEPT) * sum + 1e-20;
                        squares[lane] = Self::SQUARE_KEPT * squares[lane]
                            + (1.0 - Self::SQUARE_KEPT) * sum * sum
                            + 1e-8;
                        vector[lane] -= rate * means[lane] / squares[lane].sqrt();
                    }
                },
            );
        }
        for head in &mut dense.heads {
            head.neighbour_share = head.neighbour_share.map(|share| clip(share, -1.0, 1.0));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::{Backend, with_kernel};
    use crate::board::sample;
    use crate::eval::Score;
    use crate::eval::learned::Weights;

    #[test]
    fn every_kernel_and_thread_count_learns_the_same_weights() {
        let mut rng = fastrand::Rng::with_seed(1);
        let samples: Vec<Sample> = (0..700)
            .map(|round| Sample {
                board: sample::played_board(&mut rng, 1 + round % 60),
                label: Score(rng.i32(-3000..3000)),
            })
            .collect();
        let rates = RowRates::new(&samples);
        let learned = |backend, threads| {
            let mut parameters = Parameters::of(&Weights::embedded()).unwrap();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut optimiser = Optimiser::new(&rates);
            let errors = [(); 2].map(|()| {
                pool.install(|| {
                    with_kernel!(backend, |kernel| optimiser.learn(
                        kernel,
                        &mut parameters,
                        &samples,
                        1.0
                    ))
                })
            });
            assert!(errors[1] < errors[0]);
            (errors, crc32fast::hash(bytemuck::cast_slice(&parameters.rows)))
        };
        let plain = learned(Backend::Portable(Portable), 1);
        for backend in Backend::available() {
            assert_eq!(learned(backend, 3), plain, "{backend:?}");
        }
    }
}
