//! EVD's C interface. [`views`] makes its typed commands from the table, and the other files here
//! are its glue: see [`crate::tools::c_api`].
#![allow(dead_code, reason = "the glue runs only in a written crate")]

mod host;
mod machine;
mod scripts;
mod state;
mod views;

use evrecomp_runtime::evd::{
    CharacterWord, CommandView, Inherit, QueryView, StartMode, TriggerView, buttons,
};

use crate::tools::c_api::{Api, CApi, Constant, Value, interface};

/// Stands in for what a written crate has here.
mod built {
    pub use evrecomp_runtime as runtime;
    use runtime::evd::{CommandView, Game, QueryView, TriggerView};

    use super::host::Room;

    pub fn game() -> Game {
        Game::default()
    }

    macro_rules! views {
        ($($function:ident($view:ty) -> ($kind:ident, $fields:ident);)+) => {$(
            #[derive(Clone, Copy)]
            pub struct $kind;
            #[derive(Clone, Copy)]
            pub struct $fields;
            crate::tools::c_api::own_types!($kind $fields);

            pub fn $function(_: $view, _: &mut Room) -> ($kind, $fields) {
                ($kind, $fields)
            }
        )+};
    }

    views! {
        command(CommandView<'_>) -> (CommandKind, CommandFields);
        query(QueryView) -> (QueryKind, QueryFields);
        trigger(TriggerView) -> (TriggerKind, TriggerFields);
    }
}

pub struct Interface;

impl CApi for Interface {
    fn api(&self) -> Api {
        let mut api = Api {
            built: "use crate::host::{Room, c_string};\n".into(),
            glue: &[
                ("host", include_str!("host.rs")),
                ("machine", include_str!("machine.rs")),
                ("scripts", include_str!("scripts.rs")),
                ("state", include_str!("state.rs")),
            ],
            ..Api::default()
        };
        views::add(&mut api, "command", CommandView::row);
        views::add(&mut api, "query", QueryView::row);
        views::add(&mut api, "trigger", TriggerView::row);
        api.items.extend(
            [host::describe(), machine::describe(), scripts::describe(), state::describe()]
                .concat(),
        );

        let mut group = |group, heading: &str, names: &[(&str, u32)]| {
            let constant =
                |&(name, number): &(&str, u32)| Constant::new(group, name, Value::Decimal(number));
            api.constants.push((heading.into(), names.iter().map(constant).collect()));
        };
        macro_rules! named {
            ($type:ident: $($name:ident)+) => { &[$((stringify!($name), $type::$name.0 as u32)),+] };
        }
        group(
            "mode",
            "Where a start looks for its script.",
            named!(StartMode: EVENT ACT MAP SECOND_ACT SELECTION KICK TALK SCHEDULE),
        );
        group(
            "inherit",
            "What a started script takes from its caller.",
            named!(Inherit: CHARACTER OBJECT_NAME LOCALS VECTORS),
        );
        group("character", "Character words for `resolve`.", named!(CharacterWord: DEFAULT HERO));
        let buttons: Vec<_> =
            (0..).zip(buttons::NAMES).map(|(bit, name)| (name, 1 << bit)).collect();
        group("button", "The bits of a pad word.", &buttons);
        let slots = [
            ("COUNT", evrecomp_runtime::evd::SlotId::COUNT),
            ("RUNNING", scripts::RUNNING),
            ("NONE", scripts::NO_SLOT),
        ];
        group(
            "slot",
            "How many slots there are, that of the script which calls the host, and none.",
            &slots.map(|(name, slot)| (name, slot.into())),
        );
        api
    }
}
