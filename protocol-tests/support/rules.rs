//! The rules, written as plainly as possible and sharing nothing with the engine.

use fastrand::Rng;

const DIRECTIONS: [(i32, i32); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// 1 is Black, -1 is White and 0 is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    cells: [i32; 64],
    mover: i32,
}

fn name(index: usize) -> String {
    format!("{}{}", char::from(b'a' + index as u8 % 8), index / 8 + 1)
}

fn index(square: &str) -> usize {
    let bytes = square.to_lowercase().into_bytes();
    usize::from(bytes[0] - b'a' + 8 * (bytes[1] - b'1'))
}

impl Grid {
    pub fn start() -> Self {
        let mut cells = [0; 64];
        (cells[27], cells[28], cells[35], cells[36]) = (-1, 1, 1, -1);
        Self { cells, mover: 1 }
    }

    /// Passes are implied, except one at the end.
    pub fn after(moves: &str) -> Self {
        super::squares(moves).fold(Self::start(), |grid, square| grid.movable().played(square))
    }

    /// A list of this many random moves, after which the game goes on.
    pub fn random_moves(rng: &mut Rng, count: usize) -> String {
        let (mut grid, mut moves) = (Self::start(), String::new());
        while moves.len() < 2 * count {
            let square = rng.choice(grid.moves()).unwrap();
            grid = grid.played(&square).movable();
            moves += &square;
            if grid.is_over() {
                (grid, moves) = (Self::start(), String::new());
            }
        }
        moves
    }

    fn flips(&self, at: usize) -> Vec<usize> {
        let mut flips = Vec::new();
        for (across, down) in DIRECTIONS.into_iter().filter(|_| self.cells[at] == 0) {
            let (mut column, mut row, kept) = (at as i32 % 8, at as i32 / 8, flips.len());
            loop {
                (column, row) = (column + across, row + down);
                let inside = (0..8).contains(&column) && (0..8).contains(&row);
                let cell = if inside { self.cells[(8 * row + column) as usize] } else { 0 };
                if cell == 0 {
                    flips.truncate(kept);
                }
                if cell != -self.mover {
                    break;
                }
                flips.push((8 * row + column) as usize);
            }
        }
        flips
    }

    /// From a1 to h8.
    pub fn moves(&self) -> Vec<String> {
        (0..64).filter(|&at| !self.flips(at).is_empty()).map(name).collect()
    }

    /// Plays a square or `pa`, which must be legal.
    #[track_caller]
    pub fn played(mut self, square: &str) -> Self {
        if square.eq_ignore_ascii_case("pa") {
            assert!(self.moves().is_empty(), "a pass with moves left");
            return self.passed();
        }
        let flips = self.flips(index(square));
        assert!(!flips.is_empty(), "{square} is illegal in {}", self.board_string());
        flips.into_iter().chain([index(square)]).for_each(|at| self.cells[at] = self.mover);
        self.passed()
    }

    pub fn passed(self) -> Self {
        Self { mover: -self.mover, ..self }
    }

    /// After a pass, if the mover has no move.
    pub fn movable(self) -> Self {
        if self.moves().is_empty() { self.passed() } else { self }
    }

    pub fn is_over(&self) -> bool {
        self.movable().moves().is_empty()
    }

    pub fn mover_letter(&self) -> &'static str {
        if self.mover == 1 { "B" } else { "W" }
    }

    pub fn disc_lead(&self) -> i32 {
        self.mover * self.cells.iter().sum::<i32>()
    }

    /// For the mover, with the empty squares going to the winner.
    pub fn final_score(&self) -> i32 {
        let empties = self.cells.iter().filter(|&&cell| cell == 0).count() as i32;
        self.disc_lead() + self.disc_lead().signum() * empties
    }

    pub fn black_score(&self) -> i32 {
        self.mover * self.final_score()
    }

    /// A pass costs no ply.
    pub fn minimax(&self, depth: u32, judge: fn(&Self) -> i32) -> i32 {
        if depth == 0 || self.is_over() {
            return judge(self);
        }
        let moves = self.moves();
        let scores = moves.iter().map(|square| -self.played(square).minimax(depth - 1, judge));
        scores.max().unwrap_or_else(|| -self.passed().minimax(depth, judge))
    }

    /// As in OBF.
    pub fn board_string(&self) -> String {
        let symbol = |cell: i32| ['O', '-', 'X'][(cell + 1) as usize];
        format!("{} {}", String::from_iter(self.cells.map(symbol)), symbol(self.mover))
    }

    /// A GGF game that starts here.
    pub fn set_up(&self) -> String {
        format!("(;GM[Othello]TY[8]BO[8 {}];)", self.board_string().replace('X', "*"))
    }
}
