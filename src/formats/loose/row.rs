//! One line of loose text: a label, moves with their numbers and colours, and a result or a name.

use super::asides::Stripped;
use super::tokens::{Kind, Token, split};
use crate::board::{Board, Square};
use crate::formats::outcome::{WrittenResult, has_disc_counts};
use crate::formats::warning::Concern;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Blank,
    Title,
    /// One small word, which is a title or a mistyped move.
    Word,
    /// Passes or a result, which cannot stand without a game.
    Sequel,
    /// Moves, or what was meant for them.
    Moves,
}

#[derive(Default)]
pub struct Row {
    pub source: Stripped,
    pub label: Vec<Token>,
    /// These tokens follow the label.
    pub body: Vec<Token>,
    pub squares: Vec<Square>,
    /// The line's moves are several, and are written as one word.
    pub is_compact: bool,
    /// A line above gave this result to the game that starts here.
    pub result_above: Option<WrittenResult>,
    pub follows_blank: bool,
    pub follows_title: bool,
}

impl Row {
    pub fn new(source: Stripped) -> Self {
        let tokens = source.pieces.iter().flat_map(|(line, text)| split(*line, text));
        let mut body = Vec::from_iter(tokens);
        // A star before other words is a bullet.
        body.drain(..usize::from(body.len() > 1 && body[0].text == "*"));
        let mut label = Vec::from_iter(body.drain(..colon_label(&body)));
        let squares = Vec::from_iter(body.iter().filter_map(Token::square));
        let mut later = body.iter().filter(|token| token.is_square()).skip(1);
        let is_compact = squares.len() > 1 && later.all(|token| token.is_joined);
        label.extend(body.drain(..bare_label(&body, squares.len(), is_compact)));
        Self { source, label, body, squares, is_compact, ..Self::default() }
    }

    pub fn content(&self) -> Content {
        let has = |kind: Kind| self.body.iter().any(|token| token.kind == kind);
        let texts = Vec::from_iter(self.body.iter().filter(|token| token.is_text()));
        let is_open = self.source.unclosed.is_some();
        match texts[..] {
            _ if self.body.iter().any(Token::is_square) => Content::Moves,
            _ if has(Kind::NearMove) && !has(Kind::Name) => Content::Moves,
            _ if is_open && (texts.is_empty() || holds_game(&self.source.aside)) => Content::Moves,
            [] if self.body.is_empty() => Content::Blank,
            [] if self.body.iter().any(Token::is_move) || self.result().is_some() => {
                Content::Sequel
            }
            [] if self.body.iter().any(Token::is_half_a_move) => Content::Word,
            [word] if word.is_capitalised() => Content::Title,
            [word] if word.kind == Kind::Short => Content::Word,
            [_] if self.body.len() == 1 + usize::from(self.number().is_some()) => Content::Word,
            _ => Content::Title,
        }
    }

    /// Returns the result that follows the moves.
    pub fn result(&self) -> Option<WrittenResult> {
        self.body.iter().rev().take_while(|token| !token.is_square()).find_map(Token::result)
    }

    /// Returns the number of its first move.
    pub fn number(&self) -> Option<u32> {
        self.body.iter().take_while(|token| !token.is_square()).find_map(Token::number)
    }

    /// Tells whether it starts with d3, c4, f5 or e6.
    pub fn starts_with_first_move(&self) -> bool {
        self.squares.first().is_some_and(|&first| Board::START.moves().contains(first))
    }

    /// Tells whether it has one move, or two that stand apart, as the rows of a scoresheet do.
    pub fn is_sheet_row(&self) -> bool {
        self.squares.len() <= 2 && !self.is_compact
    }

    /// Tells whether its number counts moves, and not games, and is not the first.
    pub fn has_later_move_number(&self) -> bool {
        let has_more = !self.is_compact && self.body.iter().filter_map(Token::number).count() > 1;
        self.number().is_some_and(|number| number != 1) && (self.is_sheet_row() || has_more)
    }

    /// Reports what may be a game or a result, and is not read as one.
    pub fn concern(&self) -> Option<Concern> {
        let is_title = self.content() == Content::Title;
        let before_last = &self.label[..self.label.len().saturating_sub(1)];
        let unread = if is_title { &self.body } else { before_last };
        let is_result = |token: &Token| token.result().is_some() && token.text != "*";
        let tail = || self.body.iter().rev().take_while(|token| !token.is_move());
        let words = Vec::from_iter(tail().map(|word| &*word.text).chain([&*self.source.aside]));
        let hints = tail().any(Token::is_ending) || has_disc_counts(&words.join(" "));
        let is_cell = |token: &Token| token.delimiter.is_some_and(|mark| mark != ':');
        let last_move = self.body.iter().rfind(|token| token.is_move() && self.is_compact);
        if self.label.last().into_iter().chain(tail().next().and(last_move)).any(is_cell) {
            Some(Concern::Cells)
        } else if hints && !is_title && self.result().is_none() || unread.iter().any(is_result) {
            Some(Concern::ResultInText)
        } else {
            (self.squares.is_empty() && holds_game(&self.source.aside)).then_some(Concern::Comment)
        }
    }
}

/// Tells whether some text has two moves or more, from a first move on.
pub fn holds_game(text: &str) -> bool {
    let mut squares = split(0, text).into_iter().filter_map(|token| token.square());
    squares.any(|first| Board::START.moves().contains(first)) && squares.next().is_some()
}

/// Counts the tokens of a label that ends in a colon. It may name a square, as `Table B3:` does.
fn colon_label(tokens: &[Token]) -> usize {
    let first = tokens.iter().position(|token| token.is_text() || token.is_square());
    let moves_follow = |place: usize| tokens[place + 1..].iter().take(3).any(Token::is_square);
    (first.filter(|&first| tokens[first].is_text()).unwrap_or(tokens.len())..tokens.len())
        .take_while(|&place| !tokens[place].is_joined && tokens[place].kind != Kind::Slip)
        .find(|&place| tokens[place].delimiter == Some(':') && moves_follow(place))
        .map_or(0, |place| place + 1)
}

/// Counts the tokens before the moves that are neither the number nor the colour of the first.
fn bare_label(tokens: &[Token], moves: usize, is_compact: bool) -> usize {
    let before = &tokens[..tokens.iter().position(Token::is_square).unwrap_or(0)];
    let ends_label = |&place: &usize| match before[place].kind {
        Kind::Move(_) | Kind::Filler => false,
        // Those in `7,white,f5d6` and `Game 2 f5 d6` belong to no move.
        Kind::Number(_) | Kind::Color(_) if is_compact && before[place].delimiter.is_some() => true,
        Kind::Number(_) | Kind::Color(_) => place > 0 && before[place - 1].is_text() && moves > 1,
        _ => true,
    };
    // "Openings after f5" is no game.
    let is_sentence = moves < 2 && before.last().is_some_and(|last| last.delimiter.is_none());
    (0..before.len()).rfind(ends_label).filter(|_| !is_sentence).map_or(0, |last| last + 1)
}
