//! The spelling of a match's players.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, Parser};

use crate::arena::{Kind, Launch, Player};
use crate::cli::Usage;
use crate::cli::options::{BookOptions, HumanOptions, LimitOptions, SearchOptions, duration};
use crate::engine::{Level, Limits, Setup};
use crate::formats::ggf;

pub const HELP: &str = "\
A PLAYER is one argument:
  hard                                a level
  'master --depth 6 --name deep'      a level with its own options
  'gtp:gtp-rhino -l 3'                an outside engine; or nboard:COMMAND
  'NTest --dir ntest --depth 12 nboard:./ntest x s12'
                                      one with its own name, folder and limits";

/// The same on every machine, as it is part of a match's id.
const HASH_MEGABYTES: usize = 64;

#[derive(Args, Clone, Debug)]
pub struct PlayerOptions {
    #[command(flatten)]
    limits: LimitOptions,
    /// Added to the game time after each move
    #[arg(long, value_name = "TIME", value_parser = duration)]
    increment: Option<Duration>,
    /// The outside engine reads fractions of a second in a clock, as Montano does
    #[arg(long)]
    fractional_clock: bool,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    book: BookOptions,
    #[command(flatten)]
    human: HumanOptions,
}

/// What comes before any `nboard:` or `gtp:`.
#[derive(Debug, Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Spelling {
    /// A level, or an outside engine's name.
    first_word: Option<String>,
    #[arg(long)]
    name: Option<String>,
    #[arg(long)]
    dir: Option<PathBuf>,
    #[command(flatten)]
    options: PlayerOptions,
}

/// Players that would share a name get a number.
pub fn parse_all(spellings: &[String], common: &PlayerOptions) -> Result<Vec<Player>> {
    let mut players: Vec<Player> = Vec::new();
    for (place, text) in spellings.iter().enumerate() {
        let mut player = parse(text, common)?;
        if players.iter().any(|earlier| earlier.name == player.name) {
            player.name = format!("{} #{}", player.name, place + 1);
        }
        players.push(player);
    }
    Ok(players)
}

/// Splits a text as a shell would. On Windows a backslash belongs to a path.
fn words(text: &str) -> Option<Vec<String>> {
    shlex::split(&if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() })
}

fn parse(text: &str, common: &PlayerOptions) -> Result<Player> {
    let usage = |problem: &str| Usage(format!("player {text:?}: {problem}"));
    let mut words = words(text).ok_or_else(|| usage("a quote is not closed"))?;
    let command_start =
        words.iter().position(|word| word.starts_with("nboard:") || word.starts_with("gtp:"));
    let command = words.split_off(command_start.unwrap_or(words.len()));
    let is_command = |first: &String| {
        let is_path = first.contains(['/', '.']) && !first.starts_with('-');
        first.parse::<Level>().is_err() && (is_path || words.len() > 1 && !first.starts_with('-'))
    };
    ensure!(
        !command.is_empty() || !words.first().is_some_and(is_command),
        usage(&format!(
            "it is none of `montano levels`; for a command, write 'gtp:{0}' or 'nboard:{0}'",
            crate::formats::escaped(text.trim())
        ))
    );
    let first_line = |error: clap::Error| {
        usage(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
    };
    let Spelling { first_word, name, dir, options: own } =
        Spelling::try_parse_from(words).map_err(first_line)?;

    let terms = own.terms_over(common);
    ensure!(
        terms.increment.is_zero() || terms.game_time.is_some(),
        usage("--increment needs --game-time")
    );
    let is_named = name.is_some() || first_word.is_some();
    let player = |default_name, kind| {
        Ok(Player { name: ggf::safe_value(&name.unwrap_or(default_name)), is_named, kind, terms })
    };
    let Some((protocol, program)) = command.first().and_then(|first| first.split_once(':')) else {
        let no_level = |error| usage(&format!("{error}; or give nboard:COMMAND or gtp:COMMAND"));
        let level: Level = first_word.unwrap_or_default().parse().map_err(no_level)?;
        ensure!(dir.is_none(), usage("--dir is for outside engines"));
        return player(text.trim().to_owned(), Kind::Level(level, own.setup_over(common)?.into()));
    };
    let is_gtp = protocol == "gtp";
    let mut command = [&[program.to_owned()], &command[1..]].concat();
    command.drain(..usize::from(program.is_empty()));
    for (is_wrong, problem) in [
        (command.is_empty(), "the command is missing"),
        (
            is_gtp && own.limits.depth.is_some(),
            "GTP cannot set a depth; give it in the engine's own command",
        ),
        (own.limits.nodes.is_some(), "neither protocol can set a node limit"),
        (
            own.has_level_option(),
            "give threads, hash, weights, parameters, book and model in the engine's own command",
        ),
    ] {
        ensure!(!is_wrong, usage(problem));
    }
    let program = Path::new(&command[0]).file_stem().unwrap_or_default().display().to_string();
    let fractional_clock = own.fractional_clock || common.fractional_clock;
    let launch = Launch { command, directory: dir, fractional_clock };
    let kind = if is_gtp { Kind::Gtp(launch) } else { Kind::NBoard(launch) };
    player(first_word.unwrap_or(program), kind)
}

impl PlayerOptions {
    fn has_level_option(&self) -> bool {
        let SearchOptions { threads, hash, weights, parameters } = &self.search;
        let has_file =
            weights.is_some() || self.human.human_model.is_some() || self.book.is_given();
        has_file || threads.or(*hash).is_some() || parameters.is_some()
    }

    /// A player's own limits replace the common ones one by one.
    fn terms_over(&self, common: &Self) -> Limits {
        Limits {
            depth: self.limits.depth.or(common.limits.depth),
            nodes: self.limits.nodes.or(common.limits.nodes),
            move_time: self.limits.move_time.or(common.limits.move_time),
            game_time: self.limits.game_time.or(common.limits.game_time),
            increment: self.increment.or(common.increment).unwrap_or_default(),
            ..Limits::default()
        }
    }

    fn setup_over(&self, common: &Self) -> Result<Setup> {
        let search = SearchOptions {
            threads: self.search.threads.or(common.search.threads).or(Some(1)),
            parameters: self.search.parameters.or(common.search.parameters),
            hash: self.search.hash.or(common.search.hash).or(Some(HASH_MEGABYTES)),
            weights: self.search.weights.as_ref().or(common.search.weights.as_ref()).cloned(),
        };
        let book = if self.book.is_given() { &self.book } else { &common.book };
        book.choice().require_file()?;
        let human = if self.human.human_model.is_some() { &self.human } else { &common.human };
        Ok(Setup { book: book.choice(), human_model: human.model()?, ..search.setup()? })
    }
}
