//! Puts lines of text together into games, whatever their format.

use super::board_string::{leading_cells, parse_problem};
use super::lines::MAX_LINE_BYTES;
use super::move_list::MoveLine;
use super::{Entry, Item, LineTooLong, Problem, Record, ggf, pgn};

/// A game that the next line may still belong to.
enum Open {
    Ggf(String),
    /// NBoard's copied board: eight rows, then the side to move.
    Rows {
        text: String,
        count: usize,
    },
    Moves(Box<OpenMoves>),
}

struct OpenMoves {
    /// After a problem, the game's further lines are passed over.
    record: Result<Record, Problem>,
    /// Lines with moves so far.
    lines: usize,
    /// Present if the game began with a PGN header.
    asides: Option<pgn::Asides>,
}

impl OpenMoves {
    fn add(&mut self, moves: &MoveLine) {
        self.lines += 1;
        self.update(|record| moves.play_into(record));
    }

    fn update(&mut self, change: impl FnOnce(&mut Record) -> Result<(), Problem>) {
        if let Ok(record) = &mut self.record
            && let Err(problem) = change(record)
        {
            self.record = Err(problem);
        }
    }

    /// A file may hold one game on many lines or many games on one line each. Numbers tell
    /// which; without them, the reading that makes more of the line's moves legal wins.
    fn continues_with(&self, moves: &MoveLine) -> bool {
        let as_new_game = moves.legal_after(&Record::default());
        let as_sequel = self.record.as_ref().map_or(0, |record| moves.legal_after(record));
        let unfinished =
            self.record.as_ref().map_or(self.lines > 1, |record| !record.game().is_over());
        match moves.number {
            Some(1) => false,
            _ if as_sequel != as_new_game => as_sequel > as_new_game,
            Some(_) => as_new_game == 0 || self.lines > 1 || moves.moves.len() <= 2,
            None => unfinished && self.lines > 1,
        }
    }
}

#[derive(Default)]
pub struct Assembler {
    line: usize,
    entries: usize,
    /// With the line on which it began.
    open: Option<(usize, Open)>,
    ready: Vec<Item>,
}

impl Assembler {
    pub fn drain(&mut self) -> impl Iterator<Item = Item> {
        self.ready.drain(..)
    }

    pub fn refuse_line(&mut self, error: &LineTooLong) {
        self.line += 1;
        self.finish();
        self.emit(self.line, Err(Problem::Malformed(error.to_string())));
    }

    /// Ends the open game, if there is one.
    pub fn finish(&mut self) {
        let Some((line, open)) = self.open.take() else { return };
        let record = match open {
            Open::Ggf(text) => ggf::parse(&text),
            // One row of dashes is only a rule under a title.
            Open::Rows { count: 1, text } if leading_cells(&text).all(|cell| cell.is_none()) => {
                return;
            }
            Open::Rows { text, .. } => read_position(&text),
            Open::Moves(moves) => moves.record,
        };
        self.emit(line, record);
    }

    fn emit(&mut self, line: usize, record: Result<Record, Problem>) {
        self.entries += 1;
        self.ready.push(Item::Entry(Entry { number: self.entries, line: Some(line), record }));
    }

    fn begin(&mut self, open: Open) {
        self.finish();
        self.open = Some((self.line, open));
    }

    pub fn take_line(&mut self, line: &str) {
        self.line += 1;
        let line = line.trim_matches(|c: char| {
            c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
        });
        let in_ggf = matches!(self.open, Some((_, Open::Ggf(_))));
        if line.is_empty() || ["#", "%", "//"].iter().any(|mark| line.starts_with(mark)) {
            return;
        }
        if let Some((name, value)) = pgn::header(line) {
            self.take_header(name, &value);
        } else if in_ggf || line.contains("(;") {
            self.take_ggf(line);
        } else if !line.starts_with(';') && !self.take_pgn_moves(line) && !self.take_board(line) {
            self.take_moves(line);
        }
    }

    fn take_ggf(&mut self, line: &str) {
        // A game that was cut short must not swallow the one on the next line.
        let starts_game =
            line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with("(;");
        let joined;
        let (mut line, mut first_line) = (line, self.line);
        if !starts_game && let Some((began, Open::Ggf(text))) = &mut self.open {
            text.push(' ');
            text.push_str(line);
            if text.len() > MAX_LINE_BYTES {
                let began = *began;
                self.open = None;
                return self.emit(
                    began,
                    Err(Problem::Malformed("the game is longer than 1 MB".to_owned())),
                );
            } else if !line.contains(";)") {
                return;
            }
            (first_line, joined) = (*began, std::mem::take(text));
            (line, self.open) = (&joined, None);
        }
        self.finish();
        while let Some(start) = line.find("(;") {
            let game = &line[start..];
            let Some(end) = ggf::end_of_game(game) else {
                self.open = Some((first_line, Open::Ggf(game.to_owned())));
                return;
            };
            self.emit(first_line, ggf::parse(&game[..end]));
            (line, first_line) = (&game[end..], self.line);
        }
    }

    fn take_header(&mut self, name: &str, value: &str) {
        if !matches!(&self.open, Some((_, Open::Moves(open))) if open.lines == 0) {
            self.begin(Open::Moves(Box::new(OpenMoves {
                record: Ok(Record::default()),
                lines: 0,
                asides: Some(pgn::Asides::default()),
            })));
        }
        if let Some((_, Open::Moves(open))) = &mut self.open {
            open.update(|record| pgn::apply_header(record, name, value));
        }
    }

    fn take_pgn_moves(&mut self, line: &str) -> bool {
        let Some((_, Open::Moves(open))) = &mut self.open else { return false };
        let Some(asides) = &mut open.asides else { return false };
        let moves = MoveLine::parse(&asides.strip(line));
        open.add(&moves);
        if moves.closed {
            self.finish();
        }
        true
    }

    fn take_board(&mut self, line: &str) -> bool {
        let cells = leading_cells(line).count();
        let only_cells = cells == line.chars().filter(|c| !c.is_whitespace()).count();
        if let Some((_, Open::Rows { text, count })) = &mut self.open
            && (*count == 8 || only_cells && cells < 16)
        {
            *text = format!("{text}\n{line}");
            *count += 1;
            if *count > 8 {
                self.finish();
            }
        } else if only_cells && cells == 8 {
            self.begin(Open::Rows { text: line.to_owned(), count: 1 });
        } else if resembles_board(line) {
            self.finish();
            self.emit(self.line, read_position(line));
        } else {
            return false;
        }
        true
    }

    fn take_moves(&mut self, line: &str) {
        let moves = MoveLine::parse(&pgn::Asides::default().strip(&line.replace(';', " ")));
        let passes_only = !moves.moves.is_empty() && line.len() <= 4;
        match &mut self.open {
            Some((_, Open::Moves(open)))
                if (moves.has_moves() || passes_only) && open.continues_with(&moves) =>
            {
                open.add(&moves)
            }
            Some((_, Open::Moves(_))) if moves.closed && !moves.has_moves() => {}
            _ if moves.has_moves() => {
                let mut open =
                    Box::new(OpenMoves { record: Ok(Record::default()), lines: 0, asides: None });
                open.add(&moves);
                self.begin(Open::Moves(open));
            }
            _ => self.ready.push(Item::Stray { line: self.line }),
        }
        if moves.closed {
            self.finish();
        }
    }
}

/// Loose enough that a board with a wrong or missing cell is reported, and not taken for a title.
fn resembles_board(line: &str) -> bool {
    let count = |symbols: &str| line.chars().take(80).filter(|&c| symbols.contains(c)).count();
    let is_rule = count("XOxo") == 0 && (count("*") == 0 || count("-.") == 0);
    !is_rule && (count("XOxo*-.") >= 48 || leading_cells(line).count() >= 12)
}

/// A board with its scores, or with moves played from it.
fn read_position(text: &str) -> Result<Record, Problem> {
    let (mut record, rest) = parse_problem(text)?;
    MoveLine::parse(rest).play_into(&mut record)?;
    Ok(record)
}
