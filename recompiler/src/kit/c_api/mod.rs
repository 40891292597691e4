//! The C interface of every game of the kit. [`host`] makes its typed callbacks from the machine's
//! table, and the other files here are its glue: see [`crate::tools::c_api`].
#![allow(dead_code, reason = "the glue runs only in a written crate")]

mod cells;
mod host;
mod machine;
mod threads;

use evrecomp_runtime::kit::ScriptId;

use super::{Kit, Language};
use crate::game::{Frontend, GameData};
use crate::tools::c_api::{Api, CApi, Constant, Item, Shape, Value, c_name, interface};

/// Stands in for what a written crate has here.
mod built {
    use evrecomp_boundary::Boxed;
    pub use evrecomp_runtime as runtime;

    #[allow(unused_imports, reason = "the macro defines more than the glue uses")]
    pub mod machine {
        use evrecomp_runtime::kit::{Bytecode, Reader};

        evrecomp_runtime::machine! {
            Any "any";
            cells { Cell "cell" [u32; 1] {} }
            ids {}
            locals {}
            commands { 0 go command(number: u32); }
        }

        impl Bytecode for Any {
            const SCRIPTS_PER_SOURCE: u16 = 1;

            fn scripts(_: &[u8]) -> Vec<(u16, usize)> {
                Vec::new()
            }

            fn interpret<const TRACE: bool>(
                _: &mut Script<'_>,
                _: &mut Reader<'_>,
            ) -> Result<Status, Cause> {
                Ok(Status::Ended)
            }
        }
    }

    #[derive(Clone, Copy, Default)]
    pub struct Host {
        pub user: *mut std::ffi::c_void,
        pub trace: Option<
            extern "C-unwind" fn(
                *mut std::ffi::c_void,
                *mut Boxed<super::machine::Machine>,
                u32,
                i32,
            ),
        >,
    }
    crate::tools::c_api::own_types!(Host);

    pub fn call(_: &Host, _: *mut Boxed<super::machine::Machine>, _: machine::Call<'_>) -> u32 {
        0
    }

    pub fn game() -> machine::Game {
        machine::Game::new(&[])
    }

    pub fn new_game() -> machine::State {
        machine::State::default()
    }
}

impl<L: Language> CApi for Kit<L> {
    fn api(&self) -> Api {
        let (table, first) = (Self::TABLE, L::NEW_GAME);
        let mut api = Api {
            built: format!(
                "pub use scripts::machine;\n\npub fn new_game() -> machine::State {{\n    machine::{first}()\n}}\n"
            ),
            glue: &[
                ("cells", include_str!("cells.rs")),
                ("machine", include_str!("machine.rs")),
                ("threads", include_str!("threads.rs")),
            ],
            ..Api::default()
        };
        let banks = (0..).zip(table.banks).map(|(index, kind)| {
            let doc = kind.cells.map(|it| {
                format!(
                    "{} cells, numbered from 0 in steps of {}, up to {:#x} each.",
                    it.count, it.step, it.max
                )
            });
            Constant {
                doc: doc.unwrap_or_default(),
                ..Constant::new("bank", &c_name(kind.type_name), Value::Decimal(index))
            }
        });
        api.constants.push(("The kinds of cell.".into(), banks.collect()));
        for kind in table.kinds().filter(|kind| !kind.names.is_empty()) {
            let group = c_name(kind.type_name);
            let names = kind
                .names
                .iter()
                .map(|it| Constant::new(&group, it.name, Value::Decimal(it.number)));
            api.constants
                .push((format!("The {} that the game names.", kind.plural), names.collect()));
        }
        let ids = table.kinds().chain([ScriptId::ABOUT]);
        let id = |kind| {
            Item::new(
                host::id_type(kind),
                format!("The number of a {}.", kind.word),
                Shape::Enum(Vec::new()),
            )
        };
        host::add(&mut api, table, ids.map(id).collect());
        api.items.extend([machine::describe(), threads::describe(), cells::describe()].concat());
        api
    }

    fn script(&self, data: &GameData, name: &str) -> Value {
        let number = match Self::PER_SOURCE {
            1 => Self::source_of(data, name).map(|source| source as u32),
            _ => name.parse().ok(),
        };
        number.map_or_else(|| Value::Text(name.into()), Value::Decimal)
    }
}
