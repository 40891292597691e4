//! Errors and progress on standard error.

use std::collections::BTreeMap;
use std::io;
use std::process::ExitCode;

use evrecomp::Diagnostic;
use evrecomp::text::printable;

/// Reports the error that ended a command. A closed pipe, as with `| head`, is no error.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

/// How many findings of one cause are shown.
const SHOWN_PER_CAUSE: usize = 10;

/// Prints findings grouped by cause, warnings first. A remedy that repeats is given once.
pub fn report(diagnostics: &[Diagnostic]) {
    let mut groups: BTreeMap<_, Vec<&Diagnostic>> = BTreeMap::new();
    for diagnostic in diagnostics {
        groups.entry((diagnostic.severity, diagnostic.code)).or_default().push(diagnostic);
    }
    for ((severity, code), group) in groups {
        if let [only] = group[..] {
            eprintln!("{severity}: {only}");
            continue;
        }
        eprintln!("{severity}: {code}, {} times", group.len());
        let mut remedies = Vec::new();
        for &diagnostic in group.iter().take(SHOWN_PER_CAUSE) {
            let mut bare = diagnostic.clone();
            let remedy = bare.help.take().filter(|remedy| !remedies.contains(remedy));
            remedies.extend(remedy);
            eprintln!("  {bare}");
        }
        if group.len() > SHOWN_PER_CAUSE {
            eprintln!("  and {} more", group.len() - SHOWN_PER_CAUSE);
        }
        for remedy in remedies {
            eprintln!("  help: {}", printable(&remedy));
        }
    }
}
