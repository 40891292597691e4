//! The report in a browser.

use serde_json::json;

use super::chromium::Tab;
use crate::support::{checkout, shared};
use crate::{Site, ask, folder};

const WIDE: u32 = 1400;
const PHONE: u32 = 390;

fn open(files: &[(&str, &str)], width: u32) -> Option<Tab> {
    Tab::open(Site::new(folder(files).path(), &[]), width)
}

fn search(tab: &Tab, text: &str) {
    tab.click("#found", "");
    tab.press("/");
    tab.type_text(text);
}

/// A script of `count` forks, each with a flag of its own.
fn forks(count: usize) -> String {
    let step = |n| format!("if flag({n}) goto l{n}\nvalue(1) = {n}\nl{n}:\n");
    format!("evasm 1 evd\n{}end", (0..count).map(step).collect::<String>())
}

#[test]
fn the_real_game_is_searched_and_its_list_is_walked_by_keys_alone() {
    let Some(input) = shared("corpus/mm2/event.dat") else { return };
    let site = Site::new(input, &[]);
    let (word, scripts) = ("Nordon", site.data("index")["scripts"].take());
    let Some(tab) = Tab::open(site, WIDE) else { return };

    tab.press("/");
    tab.has_focus("#search", "");
    tab.type_text(word);
    tab.see("#rows mark", word);
    assert_eq!(tab.read("one('#search').value"), word);
    let first = tab.read("one('#rows a').hash");
    tab.press("Enter");
    tab.until(&format!("location.hash === {first}"));
    tab.see("#assembly .exact", word);
    tab.press("Tab");
    tab.has_focus(".skip", "Skip the list");

    tab.press("/");
    tab.press("Backspace");
    tab.press("ArrowDown");
    let name = |row: usize| scripts[row][0].as_str().unwrap();
    for row in 0..60 {
        tab.has_focus("#rows a", name(row));
        tab.press(if row < 50 { "Tab" } else { "ArrowDown" });
    }
    tab.press("End");
    let last = name(scripts.as_array().unwrap().len() - 1);
    tab.see("#rows a:focus", last);
    tab.press("Enter");
    tab.see("h1", last);
    tab.has_focus("main", "");
    tab.back();
    tab.has_focus("#rows a", last);
    tab.press("Home");
    tab.press("ArrowUp");
    tab.has_focus("#search", "");
}

#[test]
fn a_click_in_one_pane_marks_the_others_and_references_lead_on() {
    let Some(tab) = Tab::open(Site::new("samples/evd", &[]), WIDE) else { return };
    tab.click("#search", "");
    tab.type_text("ISLAND");
    tab.until("all('#rows a').length === 2");
    tab.click("#rows a", "1_01");
    tab.scroll_to("#assembly", ".line", "set has_key");
    tab.click("#assembly .line", "set has_key");
    tab.see("#rust .exact", "HAS_KEY");
    tab.click("#graph .picked", "set has_key");
    tab.see("#assembly .picked", "set has_key");
    tab.scroll_to("#rust", ".line", "The shed is locked");
    tab.click("#rust .line", "The shed is locked");
    tab.see("#assembly .exact", "The shed is locked");
    tab.until("!inView('#assembly .picked', 'set has_key')");

    tab.scroll_to("#assembly", ".line", "set has_key");
    tab.click("#assembly .line", "set has_key");
    tab.click("#outgoing a", "has_key");
    tab.see("h1", "flag 101");
    tab.click("main a", "keeper_paces");
    tab.see("#assembly .exact", "has_key");
    tab.click("#pages a", "Warnings");
    tab.click("main a", "map0_00");
    tab.see("#graph .fault.picked", "");
}

#[test]
fn lines_blocks_labels_and_zoom_work_by_keys() {
    let Some(tab) = open(&[("a.evasm", &forks(500))], WIDE) else { return };
    tab.press("Tab");
    tab.see(".skip:focus", "Skip to the page");
    tab.press("Enter");
    tab.tab_to("main a", "a");
    tab.press("Enter");
    tab.see("#graph g", "");
    tab.press("Tab");
    tab.tab_to("#assembly .code", "");
    tab.press("ArrowDown");
    tab.see("#rust .exact", "(0)");
    tab.press("Enter");
    tab.see("#assembly .exact", "if flag(1)");
    tab.has_focus("#assembly .code", "");
    tab.back();
    tab.see("#assembly .exact", "if flag(0)");
    tab.click("#assembly a", "at_");
    tab.see("#assembly .exact", "if flag(1)");

    tab.tab_to(".graph", "");
    tab.press("End");
    tab.press("ArrowUp");
    tab.see("#graph .picked .near", "= 499");
    tab.see("#assembly .exact", "= 499");
    tab.tab_to("#rust .code", "");
    tab.press("ArrowUp");
    tab.see("#graph .picked", "flag(499)");

    let scale = "one('svg').getBoundingClientRect().width / one('svg').viewBox.baseVal.width";
    tab.click("button", "Fit");
    tab.until(&format!("{scale} !== 1"));
    tab.click("button", "100%");
    tab.until(&format!("{scale} === 1"));
    tab.tab_to(".graph", "");
    tab.type_text("--");
    tab.until(&format!("{scale} < 0.7"));
    tab.press("0");
    tab.until(&format!("{scale} === 1"));

    tab.resize(800);
    tab.go("script=a");
    tab.see("h1", "a");
    tab.until("all('#outgoing tr').length === 8 && one('#outgoing').offsetHeight < 400");
    tab.tab_to("#outgoing .more", "");
    tab.press("Enter");
    tab.has_focus("#outgoing a", "flag 7");
    tab.until("one('#outgoing').offsetHeight < innerHeight");
}

#[test]
fn back_restores_the_place_and_a_new_page_begins_at_its_top() {
    let text = format!("evasm 1 evd\n{}end", "set flag(1)\n".repeat(400));
    let Some(tab) = open(&[("a.evasm", &text)], WIDE) else { return };
    for (width, scroller) in [(WIDE, "one('.page')"), (PHONE, "document.scrollingElement")] {
        tab.resize(width);
        tab.go(&format!("xref=flag:1&{width}"));
        tab.see("h1", "flag 1");
        tab.wheel("h1", 99_999);
        tab.click(".more", "100 left");
        tab.until("all('.references tr').length === 400");
        let top = tab.read(&format!("{scroller}.scrollTop"));
        assert!(top.as_f64().unwrap() > 5000.0, "{top}");
        tab.click(".references a", "a");
        tab.see(".script h1", "a");
        tab.see("#assembly .exact", "");
        assert_eq!(tab.read("scrollY"), 0);
        tab.back();
        tab.until(&format!("one('.page') && {scroller}.scrollTop === {top}"));
        tab.see(".references a:focus", "a");
        assert_eq!(tab.read("all('.references tr').length"), 400);
    }
}

const TOWN: &str = r#"evasm 1 mm2
map 0
at 14, 0 run door
at 3, 3 run well
script door = 1
jump vault
script well = 2
cond = variable(0x32)
era = 3
show line "Long ago, before the river had turned to the east, this was the miller's well."
overlay 60
script vault = 1
cond = give cond
"#;

#[test]
fn links_lead_to_the_cell_and_to_what_may_happen_at_run_time() {
    let Some(tab) = open(&[("event.evasm", TOWN)], WIDE) else { return };
    search(&tab, "item 17");
    tab.press("Enter");
    tab.click("summary", "1 command could mean it");
    tab.click("details a", "overlay_60_01");
    tab.resize(PHONE);
    tab.click("header a", "Show the map");
    tab.see(".cell.marked", "1");
    assert_eq!(tab.read("all('.cell').findIndex((c) => c.matches('.marked'))"), 16 * 15 + 14);
    tab.press("Enter");
    tab.see("h1", "map_00_01");
    tab.tab_to("#incoming a", "map_00");
    tab.press("Enter");
    tab.see(".cell.marked", "1");
    tab.click(".grid a", "2");
    tab.click("header a", "Show the map");
    tab.see(".cell.marked", "2");
    assert_eq!(tab.read("all('.marked').length"), 1);
}

#[test]
fn a_map_has_its_walls_and_a_planned_route_over_them() {
    let movies = folder(&[]);
    let movie = movies.path().join("walk.movie");
    let movie = movie.to_str().unwrap();
    ask("search", "samples/mm2", &["--goal", "at[0, 6, 6]", "-o", movie]);
    let Some(tab) = Tab::open(Site::new("samples/mm2", &["--route", movie]), WIDE) else { return };
    tab.click("#rows a", "map_00_");
    tab.click("header a", "Show the map");
    tab.see(".legend span", "locked door");
    tab.see(".legend span", "the route");
    // The walk ends in the middle of its cell, on a grid that the walls cover exactly.
    let [walls, grid] = ["svg.walls:has(polyline)", ".grid"]
        .map(|it| format!("one('{it}').getBoundingClientRect()"));
    let cell = "all('.cell')[16 * (15 - 6) + 6].getBoundingClientRect()";
    let end = "(p => p.getPointAtLength(p.getTotalLength()).matrixTransform(p.getScreenCTM()))\
               (all('polyline.route').at(-1))";
    tab.until(&format!("{walls}.width > 300 && {walls}.right <= {grid}.right + 1"));
    tab.until(&format!("Math.abs({end}.x - {cell}.x - {cell}.width / 2) < 3"));
    tab.until(&format!("Math.abs({end}.y - {cell}.y - {cell}.height / 2) < 3"));
    assert_legible(&tab);
}

#[test]
fn the_rust_pane_changes_to_source_style() {
    let Some(tab) = open(&[("a.evasm", "evasm 1 evd\nwait fade\nfade 3\nend")], WIDE) else {
        return;
    };
    tab.click("#rows a", "a");
    tab.see("#rust .line", "match at");
    tab.click("button", "Source style");
    tab.see("#rust .line", ".await");
    tab.click("#assembly .line", "fade 3");
    tab.see("#rust .exact", "Fade");
}

#[test]
fn findings_lead_to_their_command_and_their_subject() {
    let game = format!("{TOWN}cond = party.field(0x76) & 0x10\nscript unused\nvariable(1) = 1");
    let Some(tab) = open(&[("event.evasm", &game)], WIDE) else { return };
    tab.click("#pages a", "Findings");
    tab.see("#sure tr", "nothing starts this script");
    assert_legible(&tab);
    tab.click("#sure a", "overlay_60_01");
    tab.see("#assembly .exact", "cond = ");
    tab.see("#found-here", "no script sets it");
    tab.back();
    tab.click("#sure a", "bit 123:0x10");
    tab.see(".references tr", "overlay_60_01");
}

#[test]
fn the_search_takes_what_xref_takes_and_shows_the_match() {
    let evd = "evasm 1 evd\nset flag(12)\nset flag(120)\nlocal3 = random\nend";
    let of_evd = [
        ("flag(12)", "flag:12"),
        ("flag 0xc", "flag:12"),
        ("Flags=$C", "flag:12"),
        ("flag12", "flag:12"),
        ("flag 8,000", "flag:8000"),
        ("local3", "value:1003"),
        ("random", "value:0"),
        ("script:1_1", "script:1_01"),
        ("1-1.evd", "script:1_01"),
    ];
    let of_mm2 = [
        ("variable 50", "variable:0x32"),
        ("var[0x32]", "variable:0x32"),
        ("era", "variable:0x84"),
        ("Map 0 2", "script:map_00_02"),
        ("text:“MILLER’S  well”", "text:miller's well"),
    ];
    for (file, cases) in [(("1_01.evasm", evd), &of_evd[..]), (("event.evasm", TOWN), &of_mm2)] {
        let game = folder(&[file]);
        let Some(tab) = Tab::open(Site::new(game.path(), &[]), WIDE) else { return };
        for (typed, subject) in cases {
            let answer = ask("xref", game.path(), &[typed]);
            let rest = answer.strip_prefix(subject);
            assert!(rest.is_some_and(|rest| rest.starts_with([':', ' '])), "{answer}");
            search(&tab, typed);
            tab.press("Enter");
            match subject.split_once(':').unwrap() {
                ("script", name) => tab.see("h1", name),
                ("text", words) => tab.see("#rows mark", words),
                (kind, number) => tab.see("h1", &format!("{kind} {number}")),
            }
            tab.click("#home", "");
            tab.see(".figure", "");
        }
    }
}

#[test]
fn a_test_that_was_joined_to_another_marks_their_condition() {
    let evd = "evasm 1 evd\nif flag(1) goto out\nif flag(2) goto out\nmusic_play\nout: end";
    let mm2 = "evasm 1 mm2\nmap 0\nscript a = 1\ncond = variable(1)\n\
               if !cond goto out\nif won goto out\nsound 1\nout: sound 2";
    for (file, test) in [(("a.evasm", evd), "flag(2)"), (("event.evasm", mm2), "if won")] {
        let Some(tab) = open(&[file], WIDE) else { return };
        tab.click("#rows a", "");
        tab.click("#assembly .line", test);
        tab.see("#rust .exact", "&&");
    }
}

#[test]
fn missed_coverage_is_marked_and_listed() {
    let game = folder(&[("a.evasm", super::report::FORK)]);
    let coverage = checkout("tests/fixtures/report/coverage-1.json");
    let site = Site::new(game.path(), &["--coverage", coverage.to_str().unwrap()]);
    let Some(tab) = Tab::open(site, WIDE) else { return };
    tab.see("#rows .missed", "");
    tab.click("#rows a", "25%");
    tab.see(".caution", "may be out of date");
    tab.see("#assembly .partly", "if flag(1)");
    tab.see("#graph .ran", "end");
    tab.see("#missed tr", "never ran");
    assert_legible(&tab);
    tab.click("#pages a", "Coverage");
    tab.see("tr", "if flag(1)");
    assert_legible(&tab);
    tab.click("tr:has(.unrun) a", "a");
    tab.see("#graph .unrun.picked", "music_play");
}

#[track_caller]
fn assert_legible(tab: &Tab) {
    for (theme, width) in [("dark", PHONE), ("light", 800), ("light", WIDE)] {
        tab.theme(theme);
        tab.resize(width);
        assert_eq!(tab.read("[faintTexts(), tooWide()]"), json!([[], []]), "{theme}, {width}");
    }
}

#[test]
fn every_page_has_contrast_and_fits_a_phone() {
    let dead = "evasm 1 evd\nend\ntext_print \"unseen\"\nwait 3 frames\nend";
    let Some(tab) = open(&[("a.evasm", dead)], WIDE) else { return };
    tab.click("#rows a", "a");
    tab.click(".line.dead", "unseen");
    assert_legible(&tab);

    let evd =
        [("script=1_01&at=0xe8", "1_01"), ("xref=flag:101", "flag"), ("warnings", "Warnings")];
    let mm2 =
        [("script=map_00_01", "map_00_01"), ("maps", "Maps"), ("map=map_00&cells=7.8", "map_00")];
    for (game, pages) in [("samples/evd", evd), ("samples/mm2", mm2)] {
        let Some(tab) = Tab::open(Site::new(game, &[]), WIDE) else { return };
        assert_legible(&tab);
        search(&tab, "the");
        tab.see("#rows mark", "");
        for (address, title) in pages {
            tab.go(address);
            tab.see("h1", title);
            assert_legible(&tab);
        }
    }
}

#[test]
fn markup_in_a_game_stays_text() {
    for (game, _) in super::text::awkward_games() {
        let Some(tab) = Tab::open(Site::new(game.path(), &[]), WIDE) else { return };
        let assert_inert = || assert_eq!(tab.read("all('img, main script').length"), 0);
        search(&tab, "</script><img");
        tab.click("#rows a", "</script><img src=x onerror=alert(1)>");
        for pane in ["#assembly", "#graph", "#rust"] {
            tab.see(pane, "</script><img");
        }
        tab.see("h1", "<img src=x>'\" */");
        assert_inert();
        tab.click("#outgoing a", "<img src=x>");
        tab.see(".page td", "<img src=x>");
        assert_inert();
    }
}
