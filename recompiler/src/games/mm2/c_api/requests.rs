//! Scans, and the answers that a waiting script needs.

use evrecomp_boundary::{Handle, Out, Result, Status};

use super::built::runtime::mm2::{self, RecordId, Step};
use super::host::Caller;
use super::interface;
use super::machine::{Machine, below};

interface! {
    enums {
        /// The way the party looks. North is +y and east is +x.
        Facing { North = 0, East = 1, South = 2, West = 3, }
        /// What a script waits for.
        RequestKind {
            /// Nothing: the scan is over.
            None = 0,
            /// The space bar. Then `resume` with `ANSWER_CONTINUE`.
            Key = 1,
            /// `resume` with `ANSWER_YES` or `ANSWER_NO`.
            YesNo = 2,
            /// `resume_member`, or `resume` with `ANSWER_CANCEL`.
            Member = 3,
            /// `resume_line`.
            Line = 4,
            /// `ticks`, or a key. Then continue.
            Delay = 5,
            /// `periods` of 10 ticks, or a key. Then continue.
            Pause = 6,
            /// A fight. Write its result to the state (`won`, `moved`, the position and the party),
            /// and continue.
            Combat = 7,
            /// A shop or another service, which may change any of the state. Then continue.
            Service = 8,
        }
        /// The answers that need no more than a word.
        Answer { Continue = 0, Yes = 1, No = 2, Cancel = 3, }
    }
    structs {
        /// Something that takes time. The fields that its kind does not use are 0.
        Request {
            kind: RequestKind,
            /// For a key, a yes or no, or a member: whether the picture keeps moving.
            animate: bool,
            ticks: u16,
            periods: u8,
            /// One of the `SERVICE_` constants.
            service: u8,
            /// For a fight: 0x80 or 0. Mode 0 with no monsters is a random encounter.
            mode: u8,
            /// Ten monster ids, then an extra monster's id and count.
            monsters: [u8; 12],
        }
    }
    functions {
        /// Runs the first trigger of the party's cell that fits, until it is over or waits. Like the
        /// four functions below, it stores what the machine then waits for, and does so after
        /// `ERROR_REFUSED` and `ERROR_SCRIPT_FAULT` too. What a script did before a fault stays done.
        fn scan(machine: Handle<Machine>, facing: Facing, request: Out<Request>) {
            run(&machine, request, |core, host| core.scan(host, mm2::Facing::ALL[facing as usize]))
        }

        /// Runs a script as a scan would. `script` is its record times 256 plus its number, as the
        /// `SCRIPTS_` constants are.
        fn start(machine: Handle<Machine>, script: u16, request: Out<Request>) {
            let [record, number] = script.to_be_bytes();
            let record = RecordId(below("script / 256", record, RecordId::COUNT)?);
            run(&machine, request, |core, host| core.enter(host, record, number))
        }

        /// Answers, and goes on. After an answer that does not fit, the machine still waits.
        fn resume(machine: Handle<Machine>, answer: Answer, request: Out<Request>) {
            let answer = match answer {
                Answer::Continue => mm2::Answer::Continue,
                Answer::Yes => mm2::Answer::Yes,
                Answer::No => mm2::Answer::No,
                Answer::Cancel => mm2::Answer::Cancel,
            };
            run(&machine, request, |core, host| core.resume(host, answer))
        }

        /// Answers with a member from 1 to 8. For one who is absent or dead, the script asks again.
        fn resume_member(machine: Handle<Machine>, member: u8, request: Out<Request>) {
            member_index(member)?;
            run(&machine, request, |core, host| core.resume(host, mm2::Answer::Member(member)))
        }

        /// Answers with up to ten ASCII characters. For none, the script asks again.
        fn resume_line(machine: Handle<Machine>, line: &str, request: Out<Request>) {
            run(&machine, request, |core, host| core.resume(host, mm2::Answer::Line(line)))
        }

        /// What the machine waits for, as after `restore`.
        fn get_request(machine: Handle<Machine>, request: Out<Request>) {
            request.set(machine.core.try_borrow()?.request().into())
        }
    }
}

/// The place in the party of a member, whom C and scripts count from 1.
pub fn member_index(member: u8) -> Result<usize> {
    match member {
        1..=8 => Ok(usize::from(member - 1)),
        _ => Err(Status::OutOfRange
            .because(format_args!("`member` is {member}, but must be from 1 to 8"))),
    }
}

#[inline]
fn run(
    machine: &Handle<Machine>,
    request: Out<Request>,
    run: impl FnOnce(&mut mm2::Machine, &mut Caller) -> std::result::Result<Step, mm2::Error>,
) -> Result {
    let mut core = machine.core.try_borrow_mut()?;
    let step = run(&mut core, &mut Caller { machine, host: &machine.host.borrow() });
    request.set(core.request().into())?;
    match step {
        Ok(_) => Ok(()),
        Err(mm2::Error::Fault(fault)) => Err(Status::ScriptFault.because(fault)),
        Err(error) => Err(Status::Refused.because(error)),
    }
}

impl From<Option<mm2::Request>> for Request {
    #[inline]
    fn from(request: Option<mm2::Request>) -> Request {
        use mm2::Request::*;
        let of = |kind| Request {
            kind,
            animate: false,
            ticks: 0,
            periods: 0,
            service: 0,
            mode: 0,
            monsters: [0; 12],
        };
        match request {
            None => of(RequestKind::None),
            Some(Key { animate }) => Request { animate, ..of(RequestKind::Key) },
            Some(YesNo { animate }) => Request { animate, ..of(RequestKind::YesNo) },
            Some(Member { animate }) => Request { animate, ..of(RequestKind::Member) },
            Some(Line) => of(RequestKind::Line),
            Some(Delay { ticks }) => Request { ticks, ..of(RequestKind::Delay) },
            Some(Pause { periods }) => Request { periods, ..of(RequestKind::Pause) },
            Some(Combat { mode, monsters }) => {
                Request { mode, monsters, ..of(RequestKind::Combat) }
            }
            Some(Service { selector }) => Request { service: selector, ..of(RequestKind::Service) },
            Some(other) => unreachable!("C has no kind for {other:?}"),
        }
    }
}
