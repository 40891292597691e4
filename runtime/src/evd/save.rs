//! Save states of an EVD machine.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::slot::Wait;
use super::*;
use crate::SaveError;
use crate::save::{PositionV1, open, seal};

const KIND: u8 = b'e';

#[derive(Serialize, Deserialize)]
struct MachineV1 {
    /// Index and content of the flag words and values that are not 0.
    words: Vec<(u16, u32)>,
    event_file: u16,
    map: u16,
    clock: u32,
    clock_running: bool,
    held: u16,
    pressed: u16,
    fading: bool,
    hero: u16,
    party: [u16; 5],
    random: u32,
    lists: Vec<(u16, u16)>,
    slots: Vec<SlotV1>,
}

#[derive(Serialize, Deserialize)]
struct SlotV1 {
    slot: u8,
    script: String,
    content: u64,
    position: PositionV1,
    suspended: bool,
    refused: bool,
    locals: [i32; 10],
    waits: Vec<WaitV1>,
    mode: u8,
    number: u16,
    character: (u16, u8),
    last_test: bool,
    past_stop_marker: bool,
    object_name: Vec<u8>,
    vectors: [[u32; 4]; 2],
}

#[derive(Serialize, Deserialize)]
struct WaitV1 {
    frames: i32,
    offset: i32,
    kind: u8,
    arg: u8,
    options: u16,
    words: Vec<u32>,
}

impl Machine {
    /// The whole machine as bytes, which any engine and any build of the same scripts can restore.
    pub fn save(&self) -> Vec<u8> {
        let state = &self.state;
        let saved = MachineV1 {
            words: (0..)
                .zip(state.words.map(u32::from_le_bytes))
                .filter(|&(_, word)| word != 0)
                .collect(),
            event_file: state.event_file,
            map: state.map,
            clock: state.clock,
            clock_running: state.clock_running,
            held: state.held,
            pressed: state.pressed,
            fading: state.fading,
            hero: state.hero,
            party: state.party,
            random: state.random.0,
            lists: state.lists().collect(),
            slots: self.slots().map(|(id, slot)| self.save_slot(id, slot)).collect(),
        };
        seal(KIND, 1, &saved)
    }

    /// The machine that [`save`](Self::save) gave these bytes for. The scripts that were running
    /// must be unchanged in `game`; others may differ.
    pub fn restore(game: &Game, bytes: &[u8]) -> Result<Machine, SaveError> {
        let saved: MachineV1 = open(KIND, 1, bytes)?;
        let mut machine = Machine::new(game);
        let state = &mut machine.state;
        for (index, word) in saved.words {
            *state.words.get_mut(usize::from(index)).ok_or(SaveError::Damaged)? =
                word.to_le_bytes();
        }
        (state.event_file, state.map) = (saved.event_file, saved.map);
        (state.clock, state.clock_running) = (saved.clock, saved.clock_running);
        (state.held, state.pressed, state.fading) = (saved.held, saved.pressed, saved.fading);
        (state.hero, state.party, state.random) = (saved.hero, saved.party, Random(saved.random));
        for (character, list) in saved.lists {
            state.set_list(character, list);
        }
        saved.slots.into_iter().try_for_each(|slot| machine.restore_slot(slot))?;
        Ok(machine)
    }

    fn save_slot(&self, id: SlotId, slot: &Slot) -> SlotV1 {
        let wait = |Wait { frames, trigger }| WaitV1 {
            frames,
            offset: trigger.offset.0,
            kind: trigger.kind,
            arg: trigger.arg,
            options: trigger.options,
            words: trigger.words().into(),
        };
        let code = self.game.code(slot.script);
        SlotV1 {
            slot: id.number(),
            script: self.game.name(slot.script).into(),
            content: self.game.content_hash(slot.script).0,
            position: match code.is_before_first_wait(slot.cursor) {
                true => PositionV1::START,
                false => code.position(slot.cursor).into(),
            },
            suspended: self.is_suspended(id),
            refused: self.slots.refused & id.bit() != 0,
            locals: slot.locals,
            waits: self.slots.waits(id).map(wait).collect(),
            mode: slot.mode.0,
            number: slot.number,
            character: (slot.character.id, slot.character.variant),
            last_test: slot.last_test,
            past_stop_marker: slot.past_stop_marker,
            object_name: slot.object_name().into(),
            vectors: slot.vectors,
        }
    }

    fn restore_slot(&mut self, saved: SlotV1) -> Result<(), SaveError> {
        let id = SlotId::new(saved.slot).ok_or(SaveError::Damaged)?;
        let unchanged = |&script: &ScriptId| self.game.content_hash(script).0 == saved.content;
        let Some(script) = self.game.script(&saved.script).filter(unchanged) else {
            return Err(SaveError::ScriptChanged { script: saved.script });
        };
        let start = (saved.position == PositionV1::START).then_some(0);
        let Some(cursor) = start.or(self.game.code(script).cursor(saved.position.into())) else {
            return Err(SaveError::NoResumePoint {
                script: saved.script,
                position: saved.position.into(),
            });
        };
        self.slots.live |= id.bit();
        self.slots.refused |= u64::from(saved.refused) << id.number();
        self.suspend(id, saved.suspended);

        let slot = &mut self.slots[id];
        let character = Character { id: saved.character.0, variant: saved.character.1 };
        slot.reset(script, StartMode(saved.mode), saved.number, character);
        (slot.cursor, slot.locals, slot.vectors) = (cursor, saved.locals, saved.vectors);
        (slot.last_test, slot.past_stop_marker) = (saved.last_test, saved.past_stop_marker);
        slot.set_object_name(saved.object_name);
        for WaitV1 { frames, offset, kind, arg, options, words } in saved.waits {
            let trigger = Trigger::new(kind, arg, options, &words).at(offset);
            slot.waits.push(Wait { frames, trigger });
        }
        Ok(())
    }
}
