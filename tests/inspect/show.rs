use crate::support::shared;
use crate::{ask, folder, refusal};

#[test]
fn the_rust_is_what_build_writes() {
    for (game, script, module) in
        [("samples/evd", "island", "island.rs"), ("samples/mm2", "elder", "map_00.rs")]
    {
        let (shown, out) = (ask("show", game, &[script]), folder(&[]));
        ask("build", game, &["-o", out.path().to_str().unwrap()]);
        let list = std::fs::read_to_string(out.path().join(".evrecomp-files")).unwrap();
        let path = list.split_whitespace().find(|path| path.ends_with(module)).unwrap();
        assert!(std::fs::read_to_string(out.path().join(path)).unwrap().contains(&shown));
        assert_eq!(shown.matches("fn ").count(), 1, "{shown}");
    }
}

#[test]
fn every_form_prints_the_script_without_colour() {
    let forms = [
        ("rust", "s.sign("),
        ("asm", "show sign"),
        ("IR", "Text(Sign"),
        ("dot", "digraph \"map_00_01\""),
        ("svg", "<svg xmlns"),
    ];
    for (form, expected) in forms {
        let shown = ask("show", "samples/mm2", &["square", "--as", form]);
        assert!(shown.contains(expected) && shown.contains("Ashby"), "{shown}");
        assert!(!shown.contains(['\x1b']) && !shown.contains("hearth"), "{shown}");
        assert_eq!(shown, ask("show", "samples/mm2", &["square", "--format", form]));
    }
}

#[test]
fn a_name_may_be_spelled_loosely_and_a_wrong_one_gets_suggestions() {
    let expected = ask("show", "samples/evd", &["1_03"]);
    for name in ["lamp_room", "Lamp-Room", "1_3", "1_03.EVD", " 1_03 "] {
        assert_eq!(ask("show", "samples/evd", &[name]), expected);
    }
    assert!(refusal("show", "samples/evd", &["iland"]).contains("did you mean `island`"));
    assert!(refusal("show", "samples/mm2", &["map_00_77"]).contains("did you mean `map_00_07`"));
}

#[test]
fn the_graph_has_entries_yields_and_labelled_edges() {
    let text = "evasm 1 evd
        top: if flag(1) start event 2
             if flag(2) goto out
             seek exact value(3)
             end
             marker 5
             wait 2 frames
             goto top
        out: if flag(3) end
             marker on_stop
             end";
    let game = folder(&[("1_01.evasm", text)]);
    let dot = ask("show", game.path(), &["1_01", "--as", "dot"]);
    let edges: Vec<_> = dot.lines().filter(|line| line.contains("->")).map(str::trim).collect();
    let expected = [
        r#"b0 -> b1 [label="no"];"#,
        r#"b0 -> b5 [label="yes"];"#,
        r#"b1 -> b3 [label="5"];"#,
        r#"b1 -> b2 [label="else"];"#,
        r#"b3 -> b4 [label="yield", style=dashed];"#,
        r#"b4 -> b0 [label=""];"#,
        r#"b5 -> b6 [label="no"];"#,
    ];
    assert_eq!(edges, expected, "{dot}");
    for heading in ["0x000c · start", "· may end", "· stop handler · ends"] {
        assert!(dot.contains(heading), "{dot}");
    }
}

#[test]
fn a_markers_caption_says_what_the_host_is_told() {
    let text = "evasm 1 evd\nend\nmarker frame -1\nend\nmarker until 524348\nend";
    let svg = ask("show", folder(&[("a.evasm", text)]).path(), &["a", "--as", "svg"]);
    assert!(svg.contains("· animation -1 ·") && svg.contains("· step 60 ·"), "{svg}");
}

#[test]
fn dos_files_can_be_shown() {
    let Some(dos) = shared("corpus/mm2/dos") else { return };
    assert!(ask("show", &dos, &["map_00_01"]).contains("fn script_01("));
    assert!(ask("show", &dos, &["map_00_01", "--as", "asm"]).contains("show "));
}
