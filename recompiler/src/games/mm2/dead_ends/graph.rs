//! What each MM2 instruction reads and writes, down to single bits, and where scripts lead.

use std::collections::{BTreeMap, HashMap};

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{Facing, Field, Game, Member, RecordId, Variable, Who};

use crate::Diagnostic;
use crate::games::mm2::decode::{Destination, Given, Operand, Part, Selector};
use crate::games::mm2::{Action, Mm2, decode};
use crate::pipeline::lifted;
use crate::symbols::Kind;
use crate::tools::dead_ends::{ANY, Atom, Graph, Node, NodeId, Registers};
use crate::tools::inspect::{Catalogue, ScriptIndex};

pub const COND: Registers = 1;
const SELECTED: Registers = 2;
pub const TYPED: Registers = 4;

pub const ERA: Atom = (Kind::Variable, Variable::ERA.0 as u32);
pub const DAY: Atom = (Kind("day"), 0);
pub const YEAR: Atom = (Kind("year"), 0);
pub const ROLL: Atom = (Kind("roll"), 0);

/// The money that the party pays from together, and its place.
pub const PURSES: [(Field, &str); 2] = [(Field::GOLD, "gold"), (Field::GEMS, "gems")];

/// The party's total of one of the [`PURSES`].
pub fn purse(field: Field) -> Atom {
    (Kind("purse"), field.base.into())
}

/// These bits of a byte of each member's record.
pub fn bits(byte: usize, mask: u8) -> Vec<Atom> {
    let set = (0..8).filter(|bit| mask >> bit & 1 != 0);
    set.map(|bit| (Kind::Bit, byte as u32 * 8 + bit)).collect()
}

pub fn bytes(first: impl Into<usize>, count: impl Into<usize>) -> Vec<Atom> {
    let first = first.into();
    (first..130.min(first + count.into())).flat_map(|byte| bits(byte, 0xFF)).collect()
}

/// A cell and facing in which a script fires.
#[derive(Clone, Copy)]
pub struct View {
    pub map: u8,
    pub x: u8,
    pub y: u8,
    pub facing: Facing,
}

pub struct Scripts {
    pub graph: Graph,
    pub actions: BTreeMap<NodeId, Action>,
    /// By the node at which each script begins.
    pub views: BTreeMap<NodeId, Vec<View>>,
}

pub fn scripts(game: &Catalogue<'_>, loaded: &Game) -> Result<Scripts, Diagnostic> {
    let (mut graph, mut actions, mut starts) = (Graph::default(), BTreeMap::new(), Vec::new());
    for (index, script) in (0..).map(ScriptIndex).zip(&game.scripts) {
        let record = game.data.record(script.source).expect("the script was found in it");
        let ids = graph.add_script(index, &lifted::<Mm2>(game.data, script)?)?;
        for (&offset, &id) in &ids {
            let Some(action) = decode(&record, offset).map(|it| it.action) else { continue };
            describe(&mut graph[id], action);
            actions.insert(id, action);
        }
        narrow_rolled_gifts(&mut graph, &actions, &ids);
        let start = script.pooled.unwrap_or_default().1;
        starts.push(ids[&start]);
        if record.is_gated(start) {
            let gate = graph.add(index, start);
            (graph[gate].next, graph[gate].reads) = (vec![NodeId::END, ids[&start]], vec![ERA]);
            (graph[gate].caption, starts[index.0]) = (Some("(the era must be the map's)"), gate);
        }
    }
    let start_of =
        |record: u8, script: u8| game.pooled(record.into(), script).map(|it| starts[it.0]);
    let fired = |View { map, x, y, facing }| start_of(map, loaded.trigger(map, x, y, facing)?);
    let around =
        |map, cell: u8| Facing::ALL.map(|facing| View { map, x: cell & 15, y: cell >> 4, facing });
    let mut views = BTreeMap::<_, Vec<_>>::new();
    for view in
        (0..RecordId::MAPS).flat_map(|map| (0..=255).flat_map(move |cell| around(map, cell)))
    {
        fired(view).into_iter().for_each(|start| views.entry(start).or_default().push(view));
    }

    // A jump and a journey run another script, and a fight that is won runs the trigger again.
    let mut triggers: HashMap<_, _> =
        views.keys().map(|&it| (graph[it].script, vec![it])).collect();
    for (&id, action) in &actions {
        let script = graph[id].script;
        let is_overlay = game.scripts[script.0].source >= RecordId::MAPS.into();
        match *action {
            Action::Select { selector: Selector::Overlay { record, script: number } }
                if !is_overlay =>
            {
                let Some(start) = start_of(record.0, number) else { continue };
                graph[id].next = vec![start];
                triggers.entry(graph[start].script).or_default().push(starts[script.0]);
            }
            Action::Travel { to: Destination::Cell { map, cell } } if map < RecordId::MAPS => {
                graph[id].next =
                    around(map, cell).map(|it| fired(it).unwrap_or(NodeId::END)).into();
            }
            Action::Fight { .. } | Action::Encounter { .. } => {
                let again = triggers.get(&script).cloned().unwrap_or_default();
                graph[id].next.extend(again);
            }
            // Nothing follows the party's death.
            Action::Hurt { .. } => graph[id].next.retain(|&next| next != NodeId::END),
            _ => {}
        }
    }
    (graph.entries, graph.lasting) = (views.keys().copied().collect(), COND | TYPED);
    Ok(Scripts { graph, actions, views })
}

/// `give cond` just after a roll, where nothing else leads, gives only what the roll can.
fn narrow_rolled_gifts(
    graph: &mut Graph,
    actions: &BTreeMap<NodeId, Action>,
    ids: &BTreeMap<Offset, NodeId>,
) {
    for (&roll, &gift) in ids.values().zip(ids.values().skip(1)) {
        if let Some(&Action::Roll { high }) = actions.get(&roll)
            && let Some(Action::GiveItem { item: Given::Cond, .. }) = actions.get(&gift)
            && ids.values().filter(|&&id| graph[id].next.contains(&gift)).eq([&roll])
        {
            // The game's generator can exceed its bound.
            let most = 1 + 0x7FFF / (0x8000 / u32::from(high.max(1)));
            graph[gift].writes.retain(|&atom| atom != (Kind::Item, ANY));
            graph[gift].writes.extend((1..=most).map(|id| (Kind::Item, id & 0xFF)));
        }
    }
}

fn describe(node: &mut Node, action: Action) {
    use Action::*;
    let spec = action.spec();
    let registers = [(Part::Cond, COND), (Part::Selected, SELECTED), (Part::Typed, TYPED)];
    node.defines = registers.iter().filter(|it| spec.writes(it.0)).map(|it| it.1).sum();
    node.uses = match action {
        SkipIf { .. } | SkipUnless { .. } | Threshold { .. } => COND,
        TypedIs { .. } => TYPED,
        _ => 0,
    };
    for operand in action.operands() {
        node.uses |= match operand {
            Operand::Who(Who::Selected) => SELECTED | COND,
            Operand::BitsOrCond(Given::Cond)
            | Operand::ItemOrCond(Given::Cond)
            | Operand::Damage(Given::Cond) => COND,
            Operand::Sum(sum) if sum.or_cond => COND,
            _ => 0,
        };
    }
    if !matches!(action, PickMember { .. }) && node.uses & SELECTED == 0 {
        node.defines &= !SELECTED;
    }
    node.kills = node.defines & !(node.uses & SELECTED);

    let whole = |field: Field| bytes(field.base, field.width);
    let money = |field: Field| [whole(field), vec![purse(field)]].concat();
    let item = |id: u8| (Kind::Item, id.into());
    let packs = || bytes(Member::PACK, 18u8);
    (node.reads, node.writes) = match action {
        ReadVariable { variable } => (vec![(Kind::Variable, variable.0.into())], vec![]),
        WriteVariable { variable, .. } => (vec![], vec![(Kind::Variable, variable.0.into())]),
        ReadField { field, mask, .. } => {
            let mask = if mask == 0 { 0xFF } else { mask };
            (field.byte().map_or(vec![], |byte| bits(byte.into(), mask)), vec![])
        }
        WriteField { field, keep, bits: given, .. } => {
            let mask = if let Given::Literal(set) = given { !keep | set } else { 0xFF };
            (vec![], field.byte().map_or(vec![], |byte| with_parts(bits(byte.into(), mask))))
        }
        Add { field, count, .. } | Subtract { field, count, .. } => {
            let Some(field) = field.summed() else { return };
            let stored = bytes(field.base, if count < 3 { count.max(field.width) } else { 4 });
            // What is added to the party's money does not depend on who had how much.
            let is_income = matches!(action, Add { .. }) && PURSES.iter().any(|it| it.0 == field);
            (if is_income { vec![] } else { whole(field) }, with_parts(stored))
        }
        PayGold { .. } => (vec![purse(Field::GOLD)], money(Field::GOLD)),
        PayGems { .. } => (vec![purse(Field::GEMS)], money(Field::GEMS)),
        CountItem { item: id } => (vec![item(id.0)], vec![]),
        TakeItem { item: id } => (vec![item(id.0)], [packs(), vec![item(id.0)]].concat()),
        GiveItem { item: given, .. } => {
            let id = if let Given::Literal(id) = given { item(id.0) } else { (Kind::Item, ANY) };
            (vec![], [packs(), vec![id]].concat())
        }
        Loot { gold, gems, items } => {
            let items = items.iter().filter(|it| it.item.0 != 0).map(|it| item(it.item.0));
            let purses = [(gold != 0, Field::GOLD), (gems != 0, Field::GEMS)];
            (
                vec![],
                items.chain(purses.iter().filter(|it| it.0).flat_map(|it| money(it.1))).collect(),
            )
        }
        Roll { .. } => (vec![ROLL], vec![]),
        EraBetween { .. } => (vec![ERA], vec![]),
        DayIs { .. } => (vec![ERA, DAY], vec![]),
        AddYears { .. } => (vec![], vec![YEAR]),
        PartyIs { test } => (bits(test.which as usize, 0xFF), vec![]),
        CountSkill { .. } => (bits(Member::SKILLS, 0xFF), vec![]),
        Teach { spells } => (
            bits(Member::CLASS, 0xFF),
            bits(Member::SPELLS + usize::from(spells.index), spells.bits),
        ),
        Hurt { .. } => {
            let health = [whole(Field::HIT_POINTS), bits(Member::STATUS, 0xD1)].concat();
            ([&health[..], &bits(Member::RESISTANCE, 0xFF), &[ROLL]].concat(), health)
        }
        _ => return,
    };
}

/// Adds the money and the items that these bits are part of.
fn with_parts(mut written: Vec<Atom>) -> Vec<Atom> {
    let touches = |first: usize, count: usize| {
        written.iter().any(|it| (first..first + count).contains(&(it.1 as usize / 8)))
    };
    let purses = PURSES.iter().filter(|it| touches(it.0.base.into(), it.0.width.into()));
    let items = (touches(Member::WORN, 6) || touches(Member::PACK, 6)).then_some((Kind::Item, ANY));
    let parts = Vec::from_iter(purses.map(|it| purse(it.0)).chain(items));
    written.extend(parts);
    written
}
