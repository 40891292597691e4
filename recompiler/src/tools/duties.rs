//! What a game's scripts need of a port: counted, and as the skeleton of a host.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use evrecomp_runtime::Offset;
use rayon::prelude::*;

use crate::game::{GameData, ScriptRef};
use crate::workers::on_workers;
use crate::{Diagnostic, Tool};

/// The longest line of a skeleton.
const WIDTH: usize = 120;

/// Gives a game `evrecomp host`.
pub trait Duties: Sync {
    /// What each command that the script can reach asks of the engine.
    fn of_script(
        &self,
        data: &GameData,
        script: &ScriptRef,
    ) -> Result<Vec<(Offset, Duty)>, Diagnostic>;

    /// Words for a duty that [`of_script`](Self::of_script) gave.
    fn describe(&self, duty: Duty) -> Description;

    /// A Rust file with a host. `$runtime` stands for the path of the runtime's crate. A line such
    /// as `$test false` stands for an arm for each duty of that group, which calls
    /// `missing("NAME")` and has the rest of the line as its result.
    fn template(&self) -> &'static str;
}

impl Tool for dyn Duties {
    const NAME: &'static str = "list of what a host must do";
}

/// Something that scripts ask of the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duty {
    /// The `match` of the template in which it belongs, if there is one of this name.
    pub group: &'static str,
    /// Tells it from the others of its group.
    pub id: u32,
}

/// How a [`Duty`] is shown.
pub struct Description {
    /// Such as `command`, `condition` or `service`.
    pub kind: &'static str,
    /// Plain words, which are safe in a Rust string.
    pub name: String,
    /// The pattern of its arm.
    pub pattern: String,
    /// One line on what to do, or nothing.
    pub about: &'static str,
}

/// A duty, and how much a game needs it.
pub struct Used {
    group: &'static str,
    /// What it is.
    pub what: Description,
    /// How many commands ask for it.
    pub uses: usize,
    /// How many scripts have such a command.
    pub scripts: usize,
    /// The first of those scripts, and the command in it.
    pub first: (String, Offset),
}

/// Every duty of the game, most used first. `progress` is called once for each source.
pub fn survey(data: &GameData, progress: &(dyn Fn() + Sync)) -> Result<Vec<Used>, Diagnostic> {
    type Counts = BTreeMap<Duty, (usize, usize, (String, Offset))>;
    let game = data.game.tool::<dyn Duties>()?;
    let of_source = |source| {
        // The scripts of one source can share commands, which count once.
        let (mut counts, mut seen) = (Counts::new(), BTreeSet::new());
        for script in data.scripts_of(source) {
            let mut own = BTreeSet::new();
            for (offset, duty) in BTreeSet::from_iter(game.of_script(data, &script)?) {
                let count =
                    counts.entry(duty).or_insert_with(|| (0, 0, (script.name.clone(), offset)));
                count.0 += usize::from(seen.insert((offset, duty)));
                count.1 += usize::from(own.insert(duty));
            }
        }
        progress();
        Ok::<_, Diagnostic>(counts)
    };
    let add = |mut earlier: Counts, later: Counts| {
        for (duty, (uses, scripts, first)) in later {
            let count = earlier.entry(duty).or_insert((0, 0, first));
            (count.0, count.1) = (count.0 + uses, count.1 + scripts);
        }
        Ok(earlier)
    };
    let sources = (0..data.sources.len()).into_par_iter();
    let counts = on_workers(|| sources.map(of_source).try_reduce(Counts::new, add))??;
    let mut used = Vec::from_iter(counts.into_iter().map(|(duty, (uses, scripts, first))| Used {
        group: duty.group,
        what: game.describe(duty),
        uses,
        scripts,
        first,
    }));
    used.sort_by_key(|it| std::cmp::Reverse(it.uses));
    Ok(used)
}

/// A host with an arm for each of `used`, for a port that has the runtime at the path `runtime`.
pub fn skeleton(data: &GameData, used: &[Used], runtime: &str) -> Result<String, Diagnostic> {
    let mut out = String::new();
    for line in data.game.tool::<dyn Duties>()?.template().replace("$runtime", runtime).lines() {
        let Some((indent, slot)) = line.split_once('$') else {
            out.extend([line, "\n"]);
            continue;
        };
        let (group, result) = slot.split_once(' ').unwrap_or((slot, ""));
        for duty in used.iter().filter(|it| it.group == group) {
            arm(duty, result, indent.len())
                .lines()
                .for_each(|line| _ = writeln!(out, "{indent}{line}"));
        }
    }
    Ok(out)
}

fn arm(Used { what, uses, .. }: &Used, result: &str, indent: usize) -> String {
    let Description { name, pattern, about, .. } = what;
    let times = if *uses == 1 { "once".into() } else { format!("{uses} times") };
    let mut comment = String::from("//");
    for word in format!("Used {times}. {about}").split_whitespace() {
        let column = indent + comment.lines().next_back().map_or(0, str::len);
        comment.extend([if column + word.len() < WIDTH { " " } else { "\n// " }, word]);
    }
    let mut head = format!("{pattern} => {{");
    if indent + head.len() > WIDTH {
        head = head.replacen("{ ", "{\n    ", 1).replacen(" }", "\n}", 1);
    }
    let result = if result.is_empty() { String::new() } else { format!("    {result}\n") };
    format!("{comment}\n{head}\n    missing({name:?});\n{result}}}")
}
