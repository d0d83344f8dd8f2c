//! The grammar of a line of moves: a label, then moves with their numbers and colours, then a
//! result or a name. Any other word is an error.

use super::asides::Stripped;
use super::words::{self, Kind, Part, Word};
use crate::board::{Color, Move, Position};
use crate::formats::outcome::WrittenResult;
use crate::formats::problem::Fault;

/// A word that may have been meant for a move.
#[derive(Clone, Debug)]
pub struct Suspect {
    pub line: usize,
    pub text: String,
}

impl From<&Word<'_>> for Suspect {
    fn from(word: &Word) -> Self {
        Self { line: word.line, text: word.text.to_owned() }
    }
}

/// How a move is introduced. A bare number or letter is allowed only in a game whose first move
/// is introduced in the same way; elsewhere it is a move that lost a character.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub number: bool,
    pub color: bool,
}

#[derive(Debug)]
pub struct Step {
    pub played: Move,
    pub line: usize,
    /// The move number before it.
    pub number: Option<u32>,
    pub color: Option<Color>,
    pub bare_number: Option<Suspect>,
    pub bare_color: Option<Suspect>,
}

#[derive(Debug, Default)]
pub enum Label {
    #[default]
    None,
    /// It ends in a colon, or is a result.
    Marked,
    /// Holds its last word. Only the first line of a game may have such a label.
    Bare(Suspect),
}

#[derive(Debug)]
pub enum Flaw {
    NotAMove(Suspect),
    /// A word after the last move that is harmless if the game is over by then.
    Trailing(Suspect),
    Unclosed(Fault),
}

#[derive(Debug, Default)]
pub struct Row {
    pub line: usize,
    pub label: Label,
    /// The move number before the first move, and whether it is marked as one.
    pub number: Option<(u32, bool)>,
    /// Later moves have numbers too.
    pub has_inner_numbers: bool,
    /// Several moves are written as one word, and there are no others.
    pub is_compact: bool,
    pub result: Option<WrittenResult>,
    /// The result of the game that starts here, from a line above.
    pub result_above: Option<WrittenResult>,
    pub steps: Vec<Step>,
    pub style: Style,
    /// What stops the line after its steps.
    pub flaw: Option<Flaw>,
    pub annotated: bool,
}

pub enum Content {
    Blank,
    /// A title or a remark. One that is a single small word could also be a mistyped move.
    Text {
        suspect: Option<Suspect>,
    },
    Moves(Row),
}

/// Whether a number has the shape of a square whose letter is missing or mistyped.
fn resembles_row(value: u32) -> bool {
    value < 100 && (1..=8).contains(&(value % 10))
}

pub fn is_opening(played: Move) -> bool {
    matches!(played, Move::Place(square) if Position::START.board.moves().contains(square))
}

pub fn parse(stripped: Stripped) -> Content {
    let mut words = Vec::new();
    stripped.pieces.iter().for_each(|(line, text)| words::split(*line, text, &mut words));
    let mut row =
        Row { line: stripped.pieces[0].0, annotated: stripped.had_aside, ..Row::default() };
    // A star before other words is a bullet.
    let has_bullet = words.len() > 1 && words[0].text == "*";
    let mut words = &words[usize::from(has_bullet)..];
    if let Some(length) = marked_label(words) {
        (row.label, words) = (Label::Marked, &words[length..]);
    }
    if let Some(first) = words.iter().position(Word::has_squares) {
        let start = row.take_bare_label(words, first);
        row.take_moves(&words[start..]);
    } else if stripped.hides_moves {
        // The unclosed bracket is the line's flaw.
    } else if is_result_in_words(words) {
        row.take_moves(words);
    } else if words.iter().any(|word| word.kind == Kind::Name) {
        let is_numbered = matches!(words[0].number(), Some((_, true)));
        let lone =
            Some(&words[words.len() - 1]).filter(|_| words.len() == 1 + usize::from(is_numbered));
        return Content::Text { suspect: lone.filter(|word| !word.is_proper()).map(Suspect::from) };
    } else if let Some(word) = words.iter().find(|word| word.kind == Kind::NearMove) {
        row.flaw = Some(Flaw::NotAMove(word.into()));
    } else {
        row.take_moves(words);
        match row.flaw.take_if(|_| row.steps.is_empty()) {
            Some(Flaw::NotAMove(word) | Flaw::Trailing(word)) => {
                // As in `White: Di`.
                let is_name = words[0].delimiter == Some(':')
                    && matches!(word.text.as_bytes(), [b'A'..=b'Z', b'a'..=b'z']);
                let is_alone = !is_name && words.iter().filter(|word| word.is_text()).count() <= 1;
                return Content::Text { suspect: is_alone.then_some(word) };
            }
            _ if !row.steps.is_empty() || row.result.is_some() || stripped.unclosed.is_some() => {}
            _ if words.is_empty() => return Content::Blank,
            _ => return Content::Text { suspect: None },
        }
    }
    if !matches!(row.flaw, Some(Flaw::NotAMove(_))) {
        row.flaw = stripped.unclosed.map(Flaw::Unclosed).or(row.flaw);
    }
    Content::Moves(row)
}

/// As in `White resigns` or `Result: Black wins 33-31`, with nothing else on the line.
fn is_result_in_words(words: &[Word]) -> bool {
    let keywords = words.iter().take_while(|word| word.kind == Kind::Keyword).count();
    let [side, verb, figures @ ..] = &words[keywords..] else { return false };
    let &[Part::Color { color, marked: true }] = side.parts() else { return false };
    WrittenResult::in_words(color, verb.text, None).is_some()
        && matches!(figures, [] | [Word { kind: Kind::Result(_), .. }])
}

/// The number of words in a label that ends in a colon before the moves. It may hold anything,
/// such as the name of a table, but must not start like a game.
fn marked_label(words: &[Word]) -> Option<usize> {
    let first_text = words.iter().position(Word::is_text)?;
    let starts_like_game = words[..first_text].iter().any(Word::has_squares);
    let colon = (first_text..words.len() - 1)
        .take_while(|&place| {
            !matches!(words[place].kind, Kind::Slip(..)) && words[place].moves().count() < 2
        })
        .filter(|&place| words[place].delimiter == Some(':'))
        .find(|&place| {
            words[place + 1..]
                .iter()
                .take(3)
                .take_while(|word| !word.is_text())
                .any(Word::has_squares)
        })?;
    (!starts_like_game).then_some(colon + 1)
}

impl Row {
    /// Takes the words before the moves that are neither a number nor a colour of the first move,
    /// and returns their count.
    fn take_bare_label(&mut self, words: &[Word], first: usize) -> usize {
        let before = &words[..first];
        if let Some(place) = before.iter().position(|word| word.kind == Kind::NearMove) {
            return place;
        }
        let is_number = |word: &Word| word.number().is_some();
        let ends_label = |place: usize| {
            before[place].is_text()
                || matches!(before[place].kind, Kind::Result(_))
                || is_number(&before[place])
                    && before[place + 1..]
                        .iter()
                        .take(2)
                        .take_while(|word| word.moves().count() == 0)
                        .any(is_number)
        };
        let Some(last) = (0..first).rfind(|&place| ends_label(place)) else { return 0 };
        let is_lone_move = words[first..].iter().flat_map(Word::moves).count() < 2;
        if let Kind::Result(result) = before[last].kind {
            (self.label, self.result) = (Label::Marked, Some(result));
        } else if !before[last].is_text() {
            // Of two numbers in a row, the second may be what is left of a move.
            let second = &before[first - 1];
            if matches!(second.number(), Some((value, false)) if resembles_row(value)) {
                self.label = Label::Bare(second.into());
            }
        } else if is_lone_move && before[first - 1].delimiter.is_none() {
            // "Openings after f5" is no game.
            return last;
        } else {
            self.label = Label::Bare((&before[last]).into());
        }
        // A number that ends a label, as in `Game 2 f5d6`, is no move number.
        let in_label =
            before[last].is_text() && matches!(words[last + 1].number(), Some((_, false)));
        last + 1 + usize::from(in_label)
    }

    fn take_moves(&mut self, words: &[Word]) {
        let mut move_words = words.iter().filter(|word| word.moves().count() > 0);
        self.is_compact = move_words.next().is_some_and(|word| word.moves().count() > 1)
            && move_words.next().is_none();
        let last_move = words.iter().rposition(|word| word.has_squares());
        let mut lead = Lead::default();
        for (place, word) in words.iter().enumerate() {
            let is_trailing = last_move.is_none_or(|last| place > last);
            let is_dash = word.text == "--" && words.get(place + 1).is_some_and(Word::is_proper);
            // A number after a game in one word is its score or its count.
            let is_score = self.is_compact && word.number().is_some();
            let taken = match &word.kind {
                Kind::Figure | Kind::Keyword => Ok(()),
                Kind::Parts(_) if is_trailing && (is_dash || is_score) => Ok(()),
                Kind::Parts(_) => self.take_parts(word, &mut lead),
                Kind::Slip(_, length) => {
                    let slip = &word.text[*length..];
                    let is_short = word.text.chars().count() <= 4;
                    let taken = if is_short { Ok(()) } else { self.take_parts(word, &mut lead) };
                    let text = if is_short { word.text } else { slip }.to_owned();
                    taken.and(Err(Suspect { line: word.line, text }))
                }
                Kind::Result(result) if is_trailing => {
                    self.result = Some(*result);
                    Ok(())
                }
                Kind::Name | Kind::Short if is_trailing => {
                    self.take_name(&words[place..]);
                    if let Some(color) = lead.color {
                        self.result = WrittenResult::in_words(color, word.text, self.result);
                    }
                    break;
                }
                _ => Err(word.into()),
            };
            if let Err(word) = taken {
                self.flaw = Some(if is_trailing && word.text.parse::<u32>().is_ok() {
                    Flaw::Trailing(word)
                } else {
                    Flaw::NotAMove(lead.bare_color.unwrap_or(word))
                });
                return;
            }
        }
        self.flaw = self.flaw.take().or(lead.bare_color.or(lead.bare_number).map(Flaw::Trailing));
    }

    fn take_parts(&mut self, word: &Word, lead: &mut Lead) -> Result<(), Suspect> {
        for &part in word.parts() {
            match part {
                Part::Number { value, marked } => {
                    let is_bare = !marked && resembles_row(value);
                    if let Some(earlier) = lead.bare_number.take() {
                        return Err(earlier);
                    } else if let Some(letter) = lead.bare_color.take_if(|_| is_bare) {
                        return Err(Suspect {
                            text: format!("{} {}", letter.text, word.text),
                            ..letter
                        });
                    } else if is_bare && lead.number.is_some() && !self.steps.is_empty() {
                        return Err(word.into());
                    }
                    lead.number = Some((value, marked));
                    lead.bare_number = is_bare.then(|| word.into());
                }
                Part::Color { color, marked } => {
                    if let Some(earlier) = lead.bare_color.take() {
                        return Err(earlier);
                    }
                    lead.color = Some(color);
                    lead.bare_color = (!marked).then(|| word.into());
                }
                Part::Move(played) => {
                    let Lead { number, color, bare_number, bare_color } = std::mem::take(lead);
                    if self.steps.is_empty() {
                        self.number = number;
                        self.style = Style { number: number.is_some(), color: color.is_some() };
                    } else {
                        self.has_inner_numbers |= number.is_some();
                    }
                    // Before a whole game, a colour is rather the winner.
                    let color = color.filter(|_| !self.is_compact || !self.steps.is_empty());
                    self.steps.push(Step {
                        played,
                        line: word.line,
                        number: number.map(|(value, _)| value),
                        color,
                        bare_number,
                        bare_color,
                    });
                }
            }
        }
        Ok(())
    }

    /// Takes the words after the last move. They are a name if they could not be a mistyped move:
    /// they start with a capital, or follow a game that is written as one word.
    fn take_name(&mut self, words: &[Word]) {
        let first = &words[0];
        let is_name = first.is_proper()
            || self.is_compact
                && first.text.len() > 1
                && words.iter().any(|word| word.kind == Kind::Name);
        let has_digits = first.text.contains(char::is_numeric);
        if !is_name || has_digits && !(self.is_compact && first.kind == Kind::Name) {
            let digit =
                words.get(1).filter(|next| first.kind == Kind::Short && next.number().is_some());
            let text = digit
                .map_or(first.text.to_owned(), |digit| format!("{} {}", first.text, digit.text));
            self.flaw = Some(Flaw::Trailing(Suspect { line: first.line, text }));
        }
        let result =
            |word: &Word| if let Kind::Result(result) = word.kind { Some(result) } else { None };
        self.result = words.iter().find_map(result).or(self.result);
    }

    /// A line that has only this word.
    pub fn refusing(word: Suspect) -> Self {
        Self { line: word.line, flaw: Some(Flaw::Trailing(word)), ..Self::default() }
    }

    /// Lets a name or a number stand without moves, as it may after a board.
    pub fn forgive_trailing_name(&mut self) {
        let is_harmless = |word: &Suspect| {
            word.text.chars().count() > 2 && !word.text.contains(char::is_numeric)
                || word.text.parse::<u32>().is_ok()
        };
        if self.steps.is_empty() {
            self.flaw.take_if(|flaw| matches!(flaw, Flaw::Trailing(word) if is_harmless(word)));
        }
    }

    pub fn move_count(&self) -> usize {
        self.steps.len()
    }

    pub fn first_move(&self) -> Option<Move> {
        self.steps.first().map(|step| step.played)
    }

    /// Whether it has nothing but a result.
    pub fn is_result(&self) -> bool {
        self.flaw.is_none() && self.steps.is_empty() && self.result.is_some()
    }

    /// Whether it has nothing but passes or a result, and so cannot stand without a game above.
    pub fn is_only_pass_or_result(&self) -> bool {
        self.flaw.is_none() && self.steps.iter().all(|step| step.played == Move::Pass)
    }
}

/// What was read since the last move.
#[derive(Default)]
struct Lead {
    number: Option<(u32, bool)>,
    color: Option<Color>,
    bare_number: Option<Suspect>,
    bare_color: Option<Suspect>,
}
