//! `montano convert`: games from any format into any other.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::Usage;
use super::input::{Pick, Source, ends_input, no_game};
use super::output::{describe_losses, tell};
use super::overwrite::{check_output, spare_inputs, spare_inputs_from_stdout};
use crate::formats::{Format, GameFile, GameWriter, Record};

#[derive(Args, Debug)]
pub struct Convert {
    /// Games, or files of games in any format; - is stdin
    #[arg(value_name = "GAME|FILE", required = true)]
    sources: Vec<String>,
    /// The file to write, whose extension chooses the format [default: stdout]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The format to write [default: as the extension says; on stdout, moves]
    #[arg(long, value_name = "FORMAT", value_parser = format_parser(), ignore_case = true)]
    to: Option<Format>,
    /// Print one JSON object for each game, like --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    pick: Pick,
    /// Leave out games that cannot be read, with a warning
    #[arg(long)]
    skip_bad: bool,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    let value =
        |format: Format| PossibleValue::new(format.names()[0]).aliases(&format.names()[1..]);
    PossibleValuesParser::new(Format::ALL.map(value))
        .try_map(|name| Format::named(&name).ok_or("no such format"))
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let out = self.out.as_deref().filter(|&path| path != Path::new("-"));
        let format = match (self.to, out) {
            (Some(format), _) => format,
            _ if self.json => Format::Json,
            (None, None) => Format::Moves,
            (None, Some(path)) => Format::of_path(path).ok_or_else(|| {
                Usage(format!("the extension of {} names no format; give --to", path.display()))
            })?,
        };
        let losses = match out {
            Some(path) => {
                check_output(path, &self.sources)?;
                let cannot_write = || format!("cannot write {}", path.display());
                let mut file = GameFile::create(path, format).with_context(cannot_write)?;
                let bad = self.copy(out, |record| file.write(record).with_context(cannot_write))?;
                ensure!(
                    bad == 0,
                    "{bad} of the games could not be read, so {} was not written; --skip-bad leaves them out",
                    path.display()
                );
                file.commit().with_context(cannot_write)?
            }
            None => {
                spare_inputs_from_stdout(&self.sources)?;
                ensure!(
                    format != Format::Wthor || !io::stdout().is_terminal(),
                    Usage("WTHOR is binary; give --out FILE".to_owned())
                );
                let mut writer = GameWriter::new(self.stdout(), format);
                let bad = self.copy(None, |record| Ok(writer.write(record)?))?;
                let losses = writer.finish()?;
                ensure!(bad == 0, "{bad} of the games could not be read");
                losses
            }
        };
        describe_losses(format, &losses).inspect(|text| tell(format_args!("warning: {text}")));
        Ok(())
    }

    /// Games from stdin are passed on line by line, as their writer may wait for them.
    fn stdout(&self) -> Box<dyn Write> {
        let stdout = io::stdout().lock();
        if self.sources.iter().any(|source| source == "-") {
            Box::new(stdout)
        } else {
            Box::new(io::BufWriter::new(stdout))
        }
    }

    /// Passes on every game that can be read. Returns the number of errors, which it has reported.
    fn copy(
        &self,
        out: Option<&Path>,
        mut write: impl FnMut(&Record) -> Result<()>,
    ) -> Result<usize> {
        let (mut written, mut bad) = (0, 0);
        for (place, argument) in self.sources.iter().enumerate() {
            let may_be_output =
                place > 0 && out.is_none() && Format::of_path(Path::new(argument)).is_some();
            let source = match Source::open(argument) {
                Err(error) if may_be_output => {
                    bail!("{error:#}; to write it, give --out {argument}")
                }
                source => source?,
            };
            out.map_or(Ok(()), |out| spare_inputs(out, source.files()))?;
            let mut count = 0;
            for game in source.games(self.pick) {
                count += 1;
                match game {
                    Ok((_, record)) => {
                        write(&record)?;
                        written += 1;
                    }
                    Err(error) if ends_input(&error) => return Err(error),
                    Err(error) if self.skip_bad => {
                        tell(format_args!("warning: skipping {error:#}"))
                    }
                    Err(error) => {
                        tell(format_args!("error: {error:#}"));
                        bad += 1;
                    }
                }
            }
            if count == 0 && self.sources.len() > 1 {
                tell(format_args!("warning: {}", no_game(argument, self.pick.game)));
            }
        }
        if written + bad == 0 {
            bail!(no_game(&self.sources.join(", "), self.pick.game));
        }
        Ok(bad)
    }
}
