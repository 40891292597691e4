//! Text from a game or a user stays text.

use tempfile::TempDir;

use crate::{ask, folder};

const TEXT: &str = r#""</script><img src=x onerror=alert(1)> \" ' */ ]]> &lt; \x1b[31m \\""#;
const SYMBOL: &str = r#""<img src=x>'\" */ \u001b[2J\u009b\u202e""#;

/// A game of each kind with markup and escape codes in a text and in names, and its script.
pub fn awkward_games() -> [(TempDir, &'static str); 2] {
    let evd = format!("evasm 1 evd\nset flag(1)\ntext_print {TEXT}\nend");
    let mm2 = format!(
        "evasm 1 mm2\nmap 0\nat 1, 1 run a\nscript a = 1\nvariable(1) = 1\nshow line {TEXT}"
    );
    let config = |script, kind| {
        format!("version = 1\n[scripts]\n{SYMBOL} = \"{script}\"\n[{kind}]\n{SYMBOL} = 1\n")
    };
    // Windows allows no angle brackets in a file's name.
    let name = if cfg!(windows) { "a&b'#" } else { "<img src=x>&'#" };
    let file = format!("{name}.evasm");
    [
        (folder(&[(&file, &evd), ("evrecomp.toml", &config(name, "flags"))]), name),
        (
            folder(&[("event.evasm", &mm2), ("evrecomp.toml", &config("map_00_01", "variables"))]),
            "map_00_01",
        ),
    ]
}

#[test]
fn no_output_can_steer_a_terminal_or_become_markup() {
    for ((game, script), number) in awkward_games().into_iter().zip(["flag:1", "variable:1"]) {
        let show = |form| ask("show", game.path(), &[script, "--as", form]);
        let mut outputs = Vec::from(["rust", "asm", "ir", "dot", "svg"].map(show));
        for what in ["text:onerror", number, script] {
            outputs.push(ask("xref", game.path(), &[what]));
            outputs.push(ask("xref", game.path(), &[what, "--json"]));
        }
        for output in &outputs {
            let steers = |c: char| c.is_control() && c != '\n' || c == '\u{202e}';
            assert!(!output.contains(steers), "{output:?}");
        }
        let (dot, svg) = (show("dot"), show("svg"));
        assert!(svg.contains("&lt;/script&gt;&lt;img") && svg.contains("&amp;lt;"), "{svg}");
        assert!(!svg.contains("<img") && !svg.contains("</script"), "{svg}");
        let label = dot.lines().find(|line| line.contains("onerror")).unwrap();
        assert_eq!(label.replace(r"\\", "").replace("\\\"", "").matches('"').count(), 2, "{label}");
    }
}
