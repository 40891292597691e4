//! From a key or a reply to the next prompt.

use super::host::Guide;
use super::task::{Cause, Next, Task};
use super::{Key, Map, Notice, Prompt, Reply, Terrain, World, WorldError, WorldHost};
use crate::Hook;
use crate::mm2::{Answer, Error, Field, Member, Random, Request, Service, Skill, Status, Step};

/// More scans than this without a wait are taken for a circle. The maps have 15,360 cells.
const MOST_SCANS: u32 = 1 << 16;

type Outcome<T> = Result<T, WorldError>;

impl World {
    /// Presses a key at [`Prompt::Key`], and runs until something is asked.
    pub fn press(&mut self, host: &mut dyn WorldHost, key: Key) -> Outcome<Prompt> {
        if self.prompt() != Prompt::Key {
            return Err(WorldError::Unfitting(self.prompt()));
        }
        if self.state().redraw != 0 {
            host.finish(core::mem::take(&mut self.state_mut().redraw));
        }
        let next = match key {
            Key::Forward => self.forward(host),
            Key::Back => self.back(),
            Key::Left => self.turn(3),
            Key::Right => self.turn(1),
            Key::Bash => self.bash(host),
            Key::Unlock => self.try_lock(host),
            Key::Rest => self.ask_to_rest(),
            Key::Search => self.search(host, true),
            Key::Cast => Next::Wait(Task::Caster),
            Key::Dismiss => Next::Wait(Task::Dismiss),
            Key::Options | Key::Protection => Next::Ready,
            Key::Space => Next::KeyDone,
        };
        self.go_on(host, next)
    }

    /// Answers any other prompt, and runs until something is asked. An answer that the game
    /// ignores, such as a member who is not there, leads to the same prompt again.
    pub fn reply(&mut self, host: &mut dyn WorldHost, reply: Reply<'_>) -> Outcome<Prompt> {
        let unfitting = WorldError::Unfitting(self.prompt());
        if matches!(reply, Reply::Line(line) if line.len() > 10 || !line.is_ascii())
            || matches!(reply, Reply::Member(0 | 10..) | Reply::Number(0 | 10..))
        {
            return Err(unfitting);
        }
        let next = match (self.task, reply) {
            (Task::Begin, Reply::Continue) => {
                self.reload();
                self.pass(host)
            }
            (Task::Script, _) => {
                let answer = match reply {
                    Reply::Continue => Answer::Continue,
                    Reply::Yes => Answer::Yes,
                    Reply::No => Answer::No,
                    Reply::Member(number) => Answer::Member(number),
                    Reply::Cancel => Answer::Cancel,
                    Reply::Line(line) => Answer::Line(line),
                    _ => return Err(unfitting),
                };
                self.run_script(host, Some(answer))?
            }
            (Task::Fight { cause, .. }, Reply::Won | Reply::Fled | Reply::Lost) => {
                self.end_fight(reply);
                match cause {
                    Cause::Wandering | Cause::Ambush => Next::Scans,
                    Cause::Script => self.run_script(host, Some(Answer::Continue))?,
                    Cause::Rest => self.end_rest(),
                    Cause::Arena { ticket } => self.leave_arena(ticket),
                    Cause::Endgame if self.state().won != 0 => Next::Wait(Task::Password),
                    Cause::Endgame => Next::Scans,
                }
            }
            (Task::Lost, Reply::Continue) => {
                self.place(self.map().entry_cell());
                Next::Scans
            }
            (Task::Unlock, Reply::Member(number)) => self.pick_lock(host, number),
            (Task::Dismiss, Reply::Member(number)) => self.dismiss(number),
            (Task::Caster, Reply::Member(number)) => self.pick_caster(number),
            (Task::Caster, Reply::Cancel) => Next::KeyDone,
            (Task::SpellLevel { member }, Reply::Number(level)) => self.pick_level(member, level),
            (Task::SpellNumber { member, level }, Reply::Number(number)) => {
                self.pick_spell(host, member, level, number)
            }
            (
                Task::Unlock | Task::Dismiss | Task::SpellLevel { .. } | Task::SpellNumber { .. },
                Reply::Cancel,
            ) => Next::Wait(Task::Reseed),
            (Task::Reseed, Reply::Clock(clock)) => {
                self.state_mut().random = World::seed_of(clock);
                Next::KeyDone
            }
            (Task::Rest, Reply::Yes) => self.rest(host),
            (Task::Rest, Reply::No) => {
                self.state_mut().redraw = 0;
                self.end_rest()
            }
            (Task::Searched { by_key, .. }, Reply::Continue) => {
                self.state_mut().redraw = 0;
                if by_key { Next::KeyDone } else { Next::Ready }
            }
            (Task::OtherSpell { .. }, Reply::Continue) => Next::KeyDone,
            (Task::OtherService(_), Reply::Continue) | (Task::TimeMachine, Reply::Cancel) => {
                Next::Scans
            }
            (Task::SignIn, Reply::Yes | Reply::No) => self.sign_in(reply == Reply::Yes),
            (Task::Inn(lobby), Reply::Toggle(number)) => self.toggle(lobby, number),
            (Task::Inn(_), Reply::Town(town @ 1..=5)) => World::change_town(town),
            (Task::Inn(lobby), Reply::Leave) => self.leave_inn(lobby)?,
            (Task::TimeMachine, Reply::Number(choice)) => self.travel_in_time(choice),
            (Task::Password, Reply::Line(line)) => self.say_password(host, line),
            (Task::Cipher(word), Reply::Line(line)) => self.decipher(word, line),
            _ => return Err(unfitting),
        };
        self.go_on(host, next)
    }

    /// The generator that the game starts with, given the low byte of the clock's microseconds.
    pub fn seed_of(clock: u8) -> Random {
        Random(u32::from(clock).pow(2) & 0x7FFF)
    }

    fn go_on(&mut self, host: &mut dyn WorldHost, mut next: Next) -> Outcome<Prompt> {
        for _ in 0..MOST_SCANS {
            next = match next {
                Next::Wait(task) => {
                    self.task = task;
                    return Ok(self.prompt());
                }
                Next::KeyDone => {
                    if self.state().moved != 0 && self.anyone_able() {
                        self.state_mut().rescan = 1;
                    }
                    self.pass(host)
                }
                Next::Scans if self.state_mut().take_scan() => {
                    match host.scan(self.state(), self.journey.facing) {
                        Hook::Run => self.run_script(host, None)?,
                        Hook::Skip => Next::Scans,
                    }
                }
                Next::Scans if self.state().loot.ready == 0xFE => {
                    self.state_mut().loot.ready = 0xFF;
                    self.search(host, false)
                }
                Next::Scans | Next::Ready => {
                    self.state_mut().moved = 0;
                    Next::Wait(if self.anyone_able() { Task::Key } else { Task::Dead })
                }
            }
        }
        Err(self.give_up(WorldError::Endless))
    }

    fn give_up(&mut self, error: WorldError) -> WorldError {
        (self.task, self.state_mut().moved) = (Task::Key, 0);
        error
    }

    fn anyone_able(&self) -> bool {
        self.state().party().iter().any(Member::is_able)
    }

    /// Begins a pass, with the wandering check.
    fn pass(&mut self, host: &mut dyn WorldHost) -> Next {
        if !self.anyone_able() {
            return Next::Wait(Task::Dead);
        }
        if self.state().here >= Map::EVENT {
            return Next::Scans;
        }
        host.notice(Notice::Wandering);
        let drawn = self.roll(host, 1, self.map().encounter_odds());
        let (state, map) = (self.state(), self.map());
        let hit = drawn == 1 && state.moved == 0 && state.won == 0;
        let (sea, wall) = (map.is_sea(), state.walls[usize::from(state.cell())]);
        let waste = map.is_outdoors() && Terrain::of(wall) == Terrain::Waste;
        if hit && !sea {
            self.fight(0, [0; 12], Cause::Wandering)
        } else if hit && waste {
            let kind = self.roll(host, 1, 5) as u8;
            let monster = |i| if i + usize::from(kind) < 6 { kind.wrapping_add(0xE1) } else { 0 };
            self.fight(0, core::array::from_fn(monster), Cause::Wandering)
        } else if waste && !sea && self.skill(Skill::NAVIGATOR) == 0 && self.roll(host, 1, 60) < 10
        {
            host.notice(Notice::Lost);
            Next::Wait(Task::Lost)
        } else {
            Next::Scans
        }
    }

    /// Scans, or with an answer goes on with the scan.
    fn run_script(
        &mut self,
        host: &mut dyn WorldHost,
        answer: Option<Answer<'_>>,
    ) -> Outcome<Next> {
        let facing = self.journey.facing;
        let mut guide = Guide { host, atlas: &self.atlas, journey: &mut self.journey };
        let step = match answer {
            Some(answer) => self.machine.resume(&mut guide, answer),
            None => self.machine.scan(&mut guide, facing),
        };
        Ok(match step {
            Ok(Step::Done) => Next::Scans,
            Ok(Step::Wait(Request::Combat { mode, monsters })) => {
                self.fight(mode, monsters, Cause::Script)
            }
            Ok(Step::Wait(Request::Service { selector })) => {
                // The script has ended already.
                self.machine.waiting = None;
                self.serve(host, Service(selector))
            }
            Ok(Step::Wait(_)) => Next::Wait(Task::Script),
            Err(Error::Fault(fault)) => return Err(self.give_up(WorldError::Fault(fault))),
            Err(_) => return Err(WorldError::Unfitting(self.prompt())),
        })
    }

    pub(super) fn fight(&mut self, mode: u8, monsters: [u8; 12], cause: Cause) -> Next {
        self.state_mut().drop_loot();
        self.state_mut().won = 0;
        Next::Wait(Task::Fight { mode, monsters, cause })
    }

    fn end_fight(&mut self, result: Reply<'_>) {
        let (entry, state) = (self.map().entry_cell(), self.state_mut());
        state.won = (result == Reply::Won).into();
        if result == Reply::Fled {
            (state.moved, state.x, state.y) = (1, entry & 15, entry >> 4);
        }
        for member in state.party_mut() {
            if result == Reply::Lost {
                member.set(Field::STATUS, Status::DEAD.0.into());
            }
            super::rest::restore(member);
        }
        self.refresh();
    }
}
