//! Errors and progress on standard error.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;

use evrecomp::Diagnostic;
use evrecomp::text::printable;
use evrecomp_headless::notify;
use indicatif::{ProgressBar, ProgressStyle};

/// Reports the error that ended a command.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    match error.downcast_ref() {
        Some(evrecomp::Error::Input(diagnostics)) => report(diagnostics),
        _ => notify!("error: {error:#}"),
    }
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
            notify!("{severity}: {only}");
            continue;
        }
        notify!("{severity}: {code}, {} times", group.len());
        let mut remedies = Vec::new();
        for &diagnostic in group.iter().take(SHOWN_PER_CAUSE) {
            let mut bare = diagnostic.clone();
            let remedy = bare.help.take().filter(|remedy| !remedies.contains(remedy));
            remedies.extend(remedy);
            notify!("  {bare}");
        }
        if group.len() > SHOWN_PER_CAUSE {
            notify!("  and {} more", group.len() - SHOWN_PER_CAUSE);
        }
        for remedy in remedies {
            notify!("  help: {}", printable(&remedy));
        }
    }
}

/// A bar for long work. It shows only on a terminal, and goes when it is dropped.
pub fn progress(doing: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {elapsed}")
        .expect("the template is valid");
    let bar = ProgressBar::new(total as u64).with_style(style).with_message(doing);
    bar.enable_steady_tick(std::time::Duration::from_millis(250));
    bar
}

/// A count with separators, and its noun: `1 script`, `7,462 scripts`.
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 {
        ""
    } else if noun.ends_with("ch") {
        "es"
    } else {
        "s"
    };
    format!("{} {noun}{ending}", indicatif::HumanCount(number as u64))
}

/// A path as one word for this system's shells.
pub fn quoted(path: &Path) -> String {
    let path = match path.as_os_str().as_encoded_bytes() {
        [b'-', ..] => &Path::new(".").join(path),
        _ => path,
    };
    match cfg!(windows) {
        true => windows_word(&path.to_string_lossy()),
        false => os_display::Quotable::maybe_quote(path).to_string(),
    }
}

/// cmd.exe knows only double quotes, which no Windows path can hold.
fn windows_word(path: &str) -> String {
    let text = printable(path);
    if text.chars().all(|c| c.is_alphanumeric() || r"\/._-+:".contains(c)) {
        return text;
    }
    // Before a quote, a backslash is an escape.
    let ending = &text[text.trim_end_matches('\\').len()..];
    format!("\"{text}{ending}\"")
}

#[test]
fn windows_paths_can_be_pasted_into_cmd() {
    assert_eq!(windows_word(r"C:\out\Cargo.toml"), r"C:\out\Cargo.toml");
    assert_eq!(windows_word(r"Ann's a&b\Cargo.toml"), r#""Ann's a&b\Cargo.toml""#);
    assert_eq!(windows_word(r"my game\"), r#""my game\\""#);
}
