//! A script's graph as DOT or SVG.

use std::fmt::{self, Write};

use super::code::Code;
use super::flow::{Block, Edge, Ending};
use super::layout::{Point, Rectangle, layout};
use crate::text::printable;

pub(crate) const STYLE: &str = include_str!("graph.css");

/// In pixels, for the 11 px monospaced font of the style sheet.
const LETTER: f64 = 6.65;
const LINE: i64 = 15;
const PADDING: i64 = 8;

/// How much of a block is drawn.
pub(crate) struct Detail {
    pub lines: usize,
    pub letters: usize,
}

const LABEL_LETTERS: usize = 18;

/// The graph for Graphviz.
pub fn dot(name: &str, code: &Code) -> String {
    let escaped = |text: &str| text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    let mut out = format!("digraph \"{}\" {{\n", escaped(&printable(name)));
    out += "    node [shape=box, fontname=\"monospace\", fontsize=10];\n";
    out += "    edge [fontname=\"monospace\", fontsize=9];\n";
    for (index, block) in code.flow.blocks.iter().enumerate() {
        let statements = block.commands.iter().map(|&offset| code.statement(offset));
        let lines: String = statements.map(|text| escaped(text) + r"\l").collect();
        let border = if block.entry.is_some() { ", peripheries=2" } else { "" };
        _ = writeln!(out, "    b{index} [label=\"{}\\l{lines}\"{border}];", heading(block));
        for edge in &block.edges {
            let style = if edge.yields { ", style=dashed" } else { "" };
            _ = writeln!(out, "    b{index} -> b{} [label=\"{}\"{style}];", edge.to, label(edge));
        }
    }
    out + "}\n"
}

/// A picture that stands alone, with every command.
pub fn svg(name: &str, code: &Code) -> String {
    let head = format!("<title>{}</title>\n<style>\n{STYLE}</style>\n", Xml(&printable(name)));
    picture(code, &Detail { lines: usize::MAX, letters: 100 }, &head)
}

/// The blocks are the `g` elements, in order.
pub(crate) fn picture(code: &Code, detail: &Detail, head: &str) -> String {
    let blocks = &code.flow.blocks;
    let texts: Vec<_> = blocks.iter().map(|block| lines(code, block, detail)).collect();
    let sizes: Vec<_> = blocks.iter().zip(&texts).map(|(block, text)| size(block, text)).collect();
    let edges = || (0..).zip(blocks).flat_map(|(from, b)| b.edges.iter().map(move |e| (from, e)));
    let placed = layout(&sizes, &edges().map(|(from, edge)| (from, edge.to)).collect::<Vec<_>>());

    let (width, height) = (placed.width, placed.height);
    let mut out = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' class='cfg' width='{width}' height='{height}' \
         viewBox='0 0 {width} {height}'>\n{head}<marker id='arrow' viewBox='0 0 8 8' refX='8' \
         refY='4' markerWidth='8' markerHeight='8' markerUnits='userSpaceOnUse' orient='auto'>\
         <polygon points='0,0 8,4 0,8'/></marker>\n"
    );
    for ((_, edge), corners) in edges().zip(&placed.edges) {
        _ = draw_edge(&mut out, edge, corners);
    }
    for ((block, text), area) in blocks.iter().zip(&texts).zip(&placed.nodes) {
        _ = draw_block(&mut out, block, text, area);
    }
    out + "</svg>\n"
}

fn heading(block: &Block) -> String {
    let ending = block.ending.as_ref().map(|ending| match (ending, block.edges.is_empty()) {
        (Ending::End, true) => "ends",
        (Ending::End, false) => "may end",
        (Ending::Fault(_), true) => "faults",
        (Ending::Fault(_), false) => "may fault",
        (Ending::Handover, _) => "goes on",
    });
    let notes = block.entry.as_deref().into_iter().chain(ending);
    notes.fold(block.commands[0].to_string(), |heading, note| heading + " · " + note)
}

fn label(edge: &Edge) -> String {
    let label = clipped(&edge.label, LABEL_LETTERS);
    match (edge.yields, label.is_empty()) {
        (false, _) => label,
        (true, true) => "yield".into(),
        (true, false) => label + ", yield",
    }
}

pub(crate) fn clipped(text: &str, letters: usize) -> String {
    match text.chars().nth(letters) {
        Some(_) => text.chars().take(letters - 1).chain(['…']).collect(),
        None => text.into(),
    }
}

/// The heading and the commands. The last is always among them, since it decides the way out.
fn lines(code: &Code, block: &Block, detail: &Detail) -> Vec<String> {
    let line = |&offset| clipped(code.statement(offset), detail.letters);
    let (mut lines, count) = (vec![heading(block)], block.commands.len());
    if count <= detail.lines {
        lines.extend(block.commands.iter().map(line));
    } else {
        lines.extend(block.commands[..detail.lines - 2].iter().map(line));
        lines.push(format!("… {} more", count + 1 - detail.lines));
        lines.extend(block.commands.last().map(line));
    }
    lines
}

/// Wide enough for the text, and for the labels of the edges side by side.
fn size(block: &Block, lines: &[String]) -> Point {
    // Letters beyond Latin, Greek and Cyrillic may be twice as wide.
    let columns =
        |text: &str| text.chars().map(|c| 1 + usize::from(c >= '\u{2e80}')).sum::<usize>();
    let text = lines.iter().map(|line| columns(line)).max().unwrap_or(0);
    let label = block.edges.iter().map(|edge| columns(&label(edge)) + 2).max().unwrap_or(0);
    let width = (LETTER * text.max(label * block.edges.len()) as f64) as i64 + 2 * PADDING;
    (width, LINE * lines.len() as i64 + PADDING)
}

fn draw_edge(out: &mut String, edge: &Edge, corners: &[Point]) -> fmt::Result {
    let answer = matches!(&edge.label[..], "yes" | "no").then_some(&edge.label[..]);
    let classes: Vec<_> = answer.into_iter().chain(edge.yields.then_some("yield")).collect();
    let (class, (x, y)) = (classes.join(" "), corners[0]);
    write!(out, "<path class='{class}' d='M{x} {y}")?;
    for pair in corners.windows(2) {
        match pair[0].0 == pair[1].0 {
            true => write!(out, "V{}", pair[1].1)?,
            false => write!(out, "H{}", pair[1].0)?,
        }
    }
    out.push_str("'/>");
    match &label(edge)[..] {
        "" => writeln!(out),
        label => writeln!(out, "<text class='{class}' x='{}' y='{}'>{label}</text>", x + 4, y + 13),
    }
}

fn draw_block(out: &mut String, block: &Block, lines: &[String], area: &Rectangle) -> fmt::Result {
    let class = match block.ending {
        Some(Ending::Fault(_)) => " class='fault'",
        _ if block.entry.is_some() => " class='entry'",
        Some(Ending::End) if block.edges.is_empty() => " class='end'",
        _ => "",
    };
    let Rectangle { x, y, width, height } = *area;
    write!(out, "<g{class} transform='translate({x} {y})'>")?;
    write!(out, "<rect width='{width}' height='{height}' rx='4'/>")?;
    for (row, line) in (1..).zip(lines) {
        write!(out, "<text x='{PADDING}' y='{}'>{}</text>", LINE * row, Xml(line))?;
    }
    writeln!(out, "</g>")
}

/// Text between tags.
struct Xml<'a>(&'a str);

impl fmt::Display for Xml<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '\u{fffe}' | '\u{ffff}' => write!(f, "{}", c.escape_default()),
            _ => f.write_char(c),
        })
    }
}
