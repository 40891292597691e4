//! A mismatch as a file, from which it can be run again.

use std::path::Path;

use evrecomp_headless::verify::Mismatch;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Error};

const VERSION: u32 = 1;
/// Far more than any case has.
const LARGEST_BYTES: u64 = 64 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub struct Repro {
    version: u32,
    pub script: String,
    /// These three are for people.
    offset: String,
    expected: String,
    found: String,
    case: serde_json::Value,
}

impl Repro {
    pub fn new(script: &str, Mismatch { difference, case, .. }: &Mismatch) -> Repro {
        Repro {
            version: VERSION,
            script: script.into(),
            offset: difference.offset.to_string(),
            expected: difference.expected.clone(),
            found: difference.found.clone(),
            case: case.clone(),
        }
    }

    pub fn read(path: &Path) -> Result<Repro, Error> {
        let text = evrecomp_common::read::text(path, LARGEST_BYTES).map_err(Error::io(path))?;
        let repro: Repro = serde_json::from_str(&text)
            .map_err(|cause| refusal(cause.to_string()).in_file(path.display()))?;
        match repro.version {
            VERSION => Ok(repro),
            other => Err(refusal(format!("it has version {other}, not {VERSION}"))
                .in_file(path.display())
                .into()),
        }
    }

    pub(super) fn case<C: DeserializeOwned>(&self) -> Result<C, Diagnostic> {
        C::deserialize(&self.case).map_err(|cause| refusal(cause.to_string()))
    }
}

pub(super) fn refusal(cause: String) -> Diagnostic {
    Diagnostic::error("repro", format!("this is no saved mismatch of this game: {cause}"))
        .help("give the file that `evrecomp verify` wrote, with the same input")
}
