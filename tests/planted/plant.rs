//! Takes a fixture through the compiler's stages, with a mistake between two of them.

use evrecomp::emit::{Module, Names, Printer, Scope, Script};
use evrecomp::game::{Frontend, Ready};
use evrecomp::input::{GameData, load};
use evrecomp::ir::{Condition, Dialect, Function, Terminator};
use evrecomp::pipeline::{Compilation, compile_sources};
use evrecomp::structure::{Shape, Style};
use evrecomp::{Game, Severity};
use evrecomp_runtime::ContentHash;

use crate::support::game_data;

pub type Sources = Vec<(String, Vec<u8>)>;
/// A kind of fault, and how to make one.
pub type Fault<G> = (&'static str, Plant<G>);

#[derive(Clone)]
pub enum Plant<G: Dialect> {
    /// The compiler reads the fixture as if this piece of its assembly were that.
    Misread(&'static str, &'static str),
    /// The same, for what assembly cannot say.
    Bytes(fn(&mut [u8])),
    /// Changes each script before the passes.
    Lifted(fn(&mut Function<G>)),
    /// Changes each script after them.
    Optimised(fn(&mut Function<G>)),
    /// Replaces a piece of the Rust. Only for what the emitter decides alone.
    Emitted(&'static str, &'static str),
}

/// A game whose first sources are copies of a fixture.
pub struct Planted {
    /// What the interpreter runs.
    pub real: GameData,
    /// What the compiler reads.
    pub misread: GameData,
    /// The name of each copy's fault, and its code.
    copies: Vec<(Option<&'static str>, String)>,
}

impl Planted {
    /// Puts a copy of the fixture's first source in the place of the first `sources`, one for each
    /// of `faults`. `None` is a copy without a fault.
    pub fn new<G: Frontend>(
        fixture: &str,
        faults: Vec<Option<Fault<G>>>,
        mut sources: Sources,
    ) -> Planted {
        let (game, original): (Game, _) =
            (evrecomp::Game::of::<G>(), assemble(fixture).remove(0).1);
        sources[..faults.len()].iter_mut().for_each(|source| source.1 = original.clone());
        let real = game_data(game, sources.clone());
        for (fault, (_, bytes)) in faults.iter().zip(&mut sources) {
            match fault {
                Some((name, Plant::Misread(old, new))) => {
                    assert_eq!(fixture.matches(old).count(), 1, "{name}: `{old}` in the fixture");
                    *bytes = assemble(&fixture.replace(old, new)).remove(0).1;
                    assert_eq!(bytes.len(), original.len(), "{name} moves other commands");
                }
                Some((_, Plant::Bytes(change))) => change(bytes),
                _ => {}
            }
        }
        let misread = game_data(game, sources);
        let copies = faults.iter().enumerate().map(|(source, fault)| {
            let (name, plant) = fault.clone().unzip();
            let sound = compiled(&real, [source]).units.remove(0);
            let code = translate(&misread, source, sound.hash, plant);
            match name {
                Some(name) => assert!(code != sound.module.text, "{name} changes no code"),
                None => assert_eq!(code, sound.module.text, "these are not the pipeline's stages"),
            }
            (name, code)
        });
        Planted { copies: copies.collect(), real, misread }
    }

    pub fn is_fixture(&self, source: usize) -> bool {
        source < self.copies.len()
    }

    /// Each copy's source and fault.
    pub fn faults(&self) -> impl Iterator<Item = (usize, Option<&'static str>)> {
        self.copies.iter().map(|copy| copy.0).enumerate()
    }

    pub fn compilation(&self) -> Compilation {
        let mut whole = compiled(&self.real, self.copies.len()..self.real.sources.len());
        for (source, (_, code)) in self.copies.iter().enumerate() {
            // One by one, or the copies would share a module.
            let mut unit = compiled(&self.real, [source]).units.remove(0);
            unit.module.text.clone_from(code);
            whole.units.push(unit);
        }
        whole
    }
}

pub fn assemble(text: &str) -> Sources {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("7_01.evasm");
    std::fs::write(&file, text).unwrap();
    let loaded = load(&[file], &Default::default(), &|_, _| {}).unwrap();
    let errors = loaded.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    assert_eq!(errors.map(ToString::to_string).collect::<String>(), "");
    loaded.data.named_bytes()
}

fn compiled(data: &GameData, sources: impl IntoIterator<Item = usize>) -> Compilation {
    compile_sources(data, &Default::default(), &Default::default(), sources, &|| {}).unwrap()
}

/// The code has the real bytes' `hash`, so that only its behaviour can give it away.
fn translate<G: Frontend>(
    data: &GameData,
    source: usize,
    hash: ContentHash,
    plant: Option<Plant<G>>,
) -> String {
    let parsed = G::parse(data, source).unwrap();
    let scripts = data.scripts_of(source).into_iter().map(|script| {
        let mut function = G::lift(&parsed, &script, &Default::default()).unwrap();
        if let Some(Plant::Lifted(change)) = plant {
            change(&mut function);
        }
        G::optimise(&mut function);
        if let Some(Plant::Optimised(change)) = plant {
            change(&mut function);
        }
        let (number, shape) = (script.number(), Shape::of(&function, Style::default()));
        Script { number, function, shape, symbol: None, patch: None, is_ejected: false }
    });
    let ready = Ready { source, hash, is_patched: false, scripts: scripts.collect() };
    let names = Names::default();
    let (mut scope, mut out) = (Scope::new(&names), Printer::default());
    G::emit(&parsed, &ready, &mut scope, &mut out);
    let code = Module::new(scope.imports(G::RUNTIME), out, &ready.scripts).text;
    if let Some(Plant::Emitted(old, new)) = plant { code.replace(old, new) } else { code }
}

pub fn ops<D: Dialect>(function: &mut Function<D>) -> impl Iterator<Item = &mut D::Op> {
    function.blocks.iter_mut().flat_map(|block| &mut block.statements).map(|line| &mut line.op)
}

pub fn drop_ops<D: Dialect>(function: &mut Function<D>, is_dropped: fn(&D::Op) -> bool) {
    for block in &mut function.blocks {
        block.statements.retain(|line| !is_dropped(&line.op));
    }
}

pub fn ends<D: Dialect>(function: &mut Function<D>) -> impl Iterator<Item = &mut Terminator<D>> {
    function.blocks.iter_mut().map(|block| &mut block.terminator)
}

pub fn conditions<D: Dialect>(
    function: &mut Function<D>,
) -> impl Iterator<Item = &mut Condition<D::Test>> {
    ends(function).filter_map(|end| match end {
        Terminator::Branch { condition, .. } => Some(condition),
        _ => None,
    })
}
