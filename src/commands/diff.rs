use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::slice::from_ref;

use anyhow::ensure;
use evrecomp::config::{Config, Symbols};
use evrecomp::text::printable;
use evrecomp::tools::inspect::Catalogue;
use evrecomp::tools::inspect::diff::{ChangedTrigger, Comparison, Side, compare};
use evrecomp_common::write::Stdout;

use crate::headless::Opened;
use crate::input::InputArgs;
use crate::terminal::{self, count, quoted};

/// Compare two versions of a game: their scripts, texts and triggers
#[derive(clap::Args)]
#[command(
    after_help = "Exits with 0 if they are the same, 1 if they differ, and 2 on an error.\n\n\
                        Example:\n  evrecomp diff event.dat modded.dat"
)]
pub struct Args {
    /// The old version: a disc image, a game's folder, or a single file
    #[arg(value_name = "A")]
    old: PathBuf,
    /// The new version
    #[arg(value_name = "B")]
    new: PathBuf,
    /// Play this movie on both instead, and show where text or state first differs
    #[arg(long, value_name = "MOVIE")]
    movie: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Symbols for both [default: the evrecomp.toml in or beside A, or else B]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let code = self.differs().map(u8::from).unwrap_or_else(|error| {
            terminal::fail(&error);
            2
        });
        Ok(code.into())
    }

    fn differs(&self) -> anyhow::Result<bool> {
        let load = |path: &PathBuf| {
            let loaded = self.input.load_without_census(from_ref(path))?;
            ensure!(
                !loaded.has_errors(),
                "not all of {} could be read, and the rest would seem to be missing\n  \
                 help: mend or remove the files above",
                quoted(path)
            );
            Ok(loaded)
        };
        let (old, new) = (load(&self.old)?, load(&self.new)?);
        ensure!(
            old.data.game == new.data.game,
            "{} is {}, but {} is {}\n  help: give two versions of one game",
            quoted(&self.old),
            old.data.game,
            quoted(&self.new),
            new.data.game
        );
        let mut config = Config::for_game(self.config.as_deref(), from_ref(&self.old), &old)?;
        if config.path.is_none() {
            config = Config::for_game(None, from_ref(&self.new), &new)?;
        }
        if let Some(movie) = &self.movie {
            return self
                .play(movie, [old, new].map(|loaded| Opened { loaded, config: config.clone() }));
        }
        let [old, new] = [&old, &new].map(|it| Catalogue::new(&it.data, &config.symbols));
        let found = compare(&old, &new).map_err(evrecomp::Error::from)?;

        let mut out = BufWriter::new(Stdout);
        if self.json {
            let mut object = serde_json::to_value(&found)?;
            object["same"] = found.is_empty().into();
            writeln!(out, "{object}")?;
        } else if !found.is_empty() {
            print(&mut out, &found, &config.symbols)?;
        }
        out.flush()?;
        Ok(!found.is_empty())
    }

    fn play(&self, movie: &Path, versions: [Opened; 2]) -> anyhow::Result<bool> {
        let [old, new] =
            versions.map(|it| it.loaded.data.interpret().map(|game| (game, it.knowledge())));
        let found = evrecomp_headless::jobs::compare::compare(movie, [old?, new?])?;
        let is_same = found.partings.is_empty();
        if self.json {
            let mut object = serde_json::to_value(&found)?;
            object["same"] = is_same.into();
            writeln!(Stdout, "{object}")?;
        } else if is_same {
            writeln!(Stdout, "Both play the same, for {}.", count(found.frames as usize, "frame"))?;
        } else {
            found.partings.iter().try_for_each(|parting| writeln!(Stdout, "{parting}"))?;
        }
        Ok(!is_same)
    }
}

fn print(out: &mut impl Write, found: &Comparison, symbols: &Symbols) -> io::Result<()> {
    let named = |script: &str| match symbols.script_symbol(script) {
        Some(symbol) => printable(&format!("{script} ({symbol})")),
        None => printable(script),
    };
    found.removed.iter().try_for_each(|script| writeln!(out, "removed {}", named(script)))?;
    found.added.iter().try_for_each(|script| writeln!(out, "added {}", named(script)))?;
    for changed in &found.changed {
        writeln!(out, "changed {}", named(&changed.script))?;
        for hunk in &changed.hunks {
            let offsets = [hunk.old_offset, hunk.new_offset];
            let [old, new] = offsets.map(|at| at.map_or("end".into(), |at| at.to_string()));
            writeln!(out, "@@ -{old} +{new} @@")?;
            for row in &hunk.lines {
                let sign = match row.side {
                    Side::Both => ' ',
                    Side::Old => '-',
                    Side::New => '+',
                };
                writeln!(out, "{sign}{}", row.text)?;
            }
        }
    }
    let or_none = |text: Option<String>| text.unwrap_or_else(|| "none".into());
    for text in &found.texts {
        let sides = [&text.old, &text.new].map(|it| it.as_ref().map(|it| format!("\"{it}\"")));
        let [old, new] = sides.map(or_none);
        writeln!(out, "text in {}: {old} -> {new}", printable(&text.source))?;
    }
    for ChangedTrigger { source, x, y, facings, old, new } in &found.triggers {
        let [old, new] = [old, new].map(|script| or_none(script.as_deref().map(named)));
        writeln!(out, "trigger in {} at {x},{y} {facings}: {old} -> {new}", printable(source))?;
    }
    for source in &found.other {
        writeln!(out, "other bytes differ in {}", printable(source))?;
    }
    writeln!(
        out,
        "{} changed, {} added, {} removed; {} and {} changed.",
        count(found.changed.len(), "script"),
        found.added.len(),
        found.removed.len(),
        count(found.texts.len(), "text"),
        count(found.triggers.len(), "trigger"),
    )
}
