//! The assembly of one EVD file.

mod assemble;
mod command;
mod disassemble;
mod doubts;
mod grammar;
mod operands;
mod statement;

use std::path::Path;

use grammar::GRAMMAR;

use crate::Error;
use crate::tools::asm::syntax::{Grammar, Printer};
use crate::tools::asm::{Assembler, Assembly, Binary, Line};

pub struct Text;

impl Assembly for Text {
    fn disassemble(&self, bytes: &[u8], printer: &mut Printer<'_>) -> Option<Vec<Line>> {
        disassemble::disassemble(bytes, printer)
    }

    fn grammar(&self) -> &'static Grammar {
        &GRAMMAR
    }

    fn assembler<'a>(&self, _: Option<&str>) -> Option<Box<dyn Assembler<'a> + 'a>> {
        Some(Box::<assemble::File<'a>>::default())
    }

    fn open(&self, input: &Path, chosen: bool) -> Result<Option<Binary>, Error> {
        Ok(Binary::read(input)?.filter(|file| chosen || file.bytes.starts_with(b"EVD")))
    }
}
