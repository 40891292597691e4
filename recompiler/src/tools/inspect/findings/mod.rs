//! What is wrong with a whole game, told from its references and its IR alone.

mod numbers;
mod starts;

use evrecomp_runtime::Offset;
use rayon::prelude::*;

use super::ScriptIndex;
use super::xref::{Certainty, Role, Subject, Xref};
use crate::tools::check::NO_TARGET_HERE;
use crate::workers::on_workers;
use crate::{Diagnostic, Place};

/// One thing that is probably a mistake.
#[derive(Debug)]
pub struct Finding {
    /// A short, stable name, such as `never-set`.
    pub kind: &'static str,
    /// The name of the script that it is in or about, or else of its file.
    pub script: String,
    /// The command or trigger, unless it is about the whole script.
    pub offset: Option<i32>,
    /// The flag, item or the like that it is about.
    pub subject: Option<Subject>,
    /// What is wrong.
    pub text: String,
    /// What would explain it. Without this, the finding is sure.
    pub unless: Option<&'static str>,
}

/// What one script says.
struct Facts {
    /// In the order of their commands, without texts.
    references: Vec<(Offset, Subject, Role, Certainty)>,
    own: Vec<Finding>,
}

/// The sure findings and then the others, each by kind and in the order of the scripts.
///
/// `checked` are the game's [own warnings](crate::tools::check::of_game). `progress` is called once
/// for each script.
pub fn findings(
    xref: &Xref<'_>,
    checked: &[Diagnostic],
    progress: &(dyn Fn() + Sync),
) -> Result<Vec<Finding>, Diagnostic> {
    let scripts = (0..xref.game.scripts.len()).into_par_iter().map(ScriptIndex);
    let read = scripts.map(|script| facts(xref, script)).inspect(|_| progress());
    let facts: Vec<_> = on_workers(|| read.collect::<Result<_, _>>())??;

    let (can_run, mut found) = starts::never_started(xref, &facts);
    found.extend(numbers::one_sided(xref, &facts, &can_run));
    found.extend(facts.into_iter().flat_map(|facts| facts.own));
    // A script's faults have been found in its IR.
    let others = checked.iter().filter(|it| it.code != "fault" || it.script.is_none());
    found.extend(others.map(from_warning));
    found.sort_by_key(|finding| (finding.unless.is_some(), finding.kind));
    Ok(found)
}

fn facts(xref: &Xref<'_>, script: ScriptIndex) -> Result<Facts, Diagnostic> {
    let (game, owner) = (xref.game, xref.game.owner(script));
    let lifted = game.lift(script, &owner)?;
    let (mut references, missing) = xref.collected(script, &*lifted);
    references.retain(|reference| !matches!(reference.1, Subject::Text(_)));
    // A script of a tangled pool runs on into the one that is given the rest of its commands.
    let handover = |at| Some((at, Subject::Script(owner(at)?), Role::Chains, Certainty::Certain));
    references.extend(lifted.offsets().into_iter().filter_map(handover));

    let missing =
        missing.into_iter().map(|it| ("no-target", it.0, format!("there is no {}", it.1)));
    let faults = lifted.faults().into_iter().filter(|fault| owner(fault.0).is_none());
    let own = missing.chain(faults.map(|(at, cause)| ("fault", at, cause)));
    let own = own.map(|(kind, at, text)| Finding {
        offset: Some(at.0),
        ..Finding::new(kind, game.name(script), text)
    });
    Ok(Facts { references, own: own.collect() })
}

fn from_warning(warning: &Diagnostic) -> Finding {
    let file = warning.file.as_deref().and_then(|file| file.rsplit(['/', '\\']).next());
    let script = warning.script.as_deref().or(file).unwrap_or_default();
    let mut finding = Finding::new(warning.code, script, warning.cause.clone());
    if let Some(Place::Offset(offset)) = warning.place {
        finding.offset = offset.try_into().ok();
    }
    if warning.code == NO_TARGET_HERE {
        (finding.kind, finding.unless) =
            ("no-target", Some("the engine has changed what is current"));
    }
    finding
}

impl Finding {
    fn new(kind: &'static str, script: &str, text: String) -> Finding {
        Finding { kind, script: script.into(), offset: None, subject: None, text, unless: None }
    }
}
