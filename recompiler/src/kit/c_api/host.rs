//! A machine's commands as a struct of callbacks, and the Rust that calls them.

use std::fmt::Write;

use evrecomp_boundary::Bool;
use evrecomp_runtime::kit::table::{Command, Flow, Kind, Table};

use crate::tools::c_api::{Api, CType, Constant, Field, Item, Type, Value, c_name, rust_types};

const HOST: &str = "The game engine, as scripts see it. Start with all of it zero. A callback may \
    read and write every cell, and `run` other threads. One that returns a bool says with true \
    that the script is to be suspended.";

const CALL: &str = "Any of the `COMMAND_` calls whose own callback is null. The result is its \
    value or, where the host decides, not 0 to suspend the script. The default is 0.";

const TRACE: &str = "This statement is about to run, in a mod or in scripts built with --trace.";

/// The C type of a kind of number.
pub fn id_type(kind: &Kind) -> String {
    format!("{}_id", c_name(kind.type_name).trim_end_matches("_id"))
}

/// Adds the host after these types, and the function `call`.
pub fn add(api: &mut Api, table: &Table, mut items: Vec<Item>) {
    let number = |name| Field::new(name, "", u32::c_type());
    let arguments = Field::new("arguments", "", <*const u32>::c_type());
    let call = [number("command"), arguments, Field::new("count", "", usize::c_type())];
    let trace = [number("script"), Field::new("offset", "", i32::c_type())];
    let general = [
        Field::new("call", CALL, Type::callback(call, u32::c_type())),
        Field::new("trace", TRACE, Type::callback(trace, Type::VOID)),
    ];
    items.push(Item::host(HOST, general.into_iter().chain(table.commands.iter().map(callback))));

    let mut arms = String::new();
    for command @ Command { number, parameters, flow, .. } in table.commands {
        let arguments: String =
            (0..parameters.len()).map(|index| format!(", argument({index})")).collect();
        let call = format!("callback(host.user, machine{arguments})");
        let answer = match flow {
            Flow::Go | Flow::Wait => format!("{{ {call}; 0 }}"),
            Flow::Value => call,
            Flow::Maybe => format!("bool::from({call}).into()"),
        };
        _ = writeln!(
            arms,
            "        {number} => host.{}.map(|callback| {answer}),",
            member(command)
        );
    }
    _ = write!(
        api.built,
        "{}\n#[inline]\n#[allow(unused_variables)]\n\
         pub fn call(host: &Host, machine: *mut Boxed<crate::machine::Machine>, call: machine::Call<'_>) -> u32 {{\n    \
         let (number, arguments) = (call.command.number, call.arguments);\n    \
         let argument = |index: usize| arguments.get(index).copied().unwrap_or(0);\n    \
         let answer = match number {{\n{arms}        _ => None,\n    }};\n    \
         let any = || host.call.map(|callback| callback(host.user, machine, number.into(), arguments.as_ptr(), arguments.len()));\n    \
         answer.or_else(any).unwrap_or(0)\n}}\n",
        rust_types(&items),
    );
    api.items.extend(items);
    let constant = |it: &Command| {
        Constant::new("command", it.name.trim_start_matches("r#"), Value::Decimal(it.number.into()))
    };
    api.constants.push((
        "The commands, for the callback `call`.".into(),
        table.commands.iter().map(constant).collect(),
    ));
}

/// A command's member of the host. Rust's trait has already taken `call` and `trace`.
fn member(command: &Command) -> &str {
    if command.name == "user" { "user_" } else { command.name }
}

fn callback(command: &Command) -> Field {
    let parameter = |&(name, kind): &(&str, Option<&Kind>)| {
        Field::new(name, "", kind.map_or(u32::c_type(), |kind| Type::Own(id_type(kind))))
    };
    let (result, more) = match command.flow {
        Flow::Go => (Type::VOID, ""),
        Flow::Wait => (Type::VOID, " The script is then suspended."),
        Flow::Value => (u32::c_type(), ""),
        Flow::Maybe => (Bool::c_type(), ""),
    };
    let kind = Type::callback(command.parameters.iter().map(parameter), result);
    Field::new(member(command), format!("{}{more}", command.doc), kind)
}
