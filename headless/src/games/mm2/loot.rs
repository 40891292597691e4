//! Treasure that scripts leave on a cell: the game's Search command, and what loses it.

use evrecomp_runtime::mm2::{Field, Loot, LootItem, Member, State};

#[inline]
pub fn lies_here(State { loot, .. }: &State) -> bool {
    loot.gold != 0 || loot.gems != 0 || loot.items.iter().any(|slot| slot.item.0 != 0)
}

/// What a step or a fight does. The game forgets to clear `ready`.
#[inline]
pub fn abandon(state: &mut State) {
    let ready = state.loot.ready;
    state.loot = Loot::default();
    state.loot.ready = ready;
}

/// Shares out the money, of which remainders are lost, and packs the items that fit.
pub fn take(state: &mut State) {
    let mut loot = state.loot;
    let party = state.party_mut();
    let payers = party.iter().filter(|member| !member.is_hireling()).count().max(1);
    let gold = std::mem::take(&mut loot.gold) / payers as u32;
    let gems = u32::from(std::mem::take(&mut loot.gems)) / party.len() as u32;
    for member in party.iter_mut() {
        if !member.is_hireling() {
            member.set(Field::GOLD, member.get(Field::GOLD).wrapping_add(gold));
        }
        member.set(Field::GEMS, member.get(Field::GEMS) + gems);
    }
    loot.ready = 0;
    for slot in loot.items.iter_mut().filter(|slot| slot.item.0 != 0) {
        if !party.iter_mut().any(|member| pack(member, *slot)) {
            loot.ready = 0xFF;
            break;
        }
        *slot = LootItem::default();
    }
    state.loot = loot;
}

/// Says whether the member had room.
fn pack(member: &mut Member, LootItem { item, charge, flag }: LootItem) -> bool {
    let record = &mut member.record;
    let Some(at) = (Member::PACK..Member::PACK + 6).find(|&at| record[at] == 0) else {
        return false;
    };
    (record[at], record[at + 6], record[at + 12]) = (item.0, charge, flag);
    true
}
