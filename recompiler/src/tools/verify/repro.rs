//! A mismatch as a file, from which it can be run again.

use std::path::Path;

use evrecomp_headless::verify::{Mismatch, Plan, Script, Scripts};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Options;
use crate::input::GameData;
use crate::{Diagnostic, Error};

const VERSION: u32 = 1;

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
            case: serde_json::from_str(case).unwrap_or_default(),
        }
    }

    pub fn read(path: &Path) -> Result<Repro, Error> {
        let text = std::fs::read_to_string(path).map_err(Error::io(path))?;
        let repro: Repro = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| refusal(cause.to_string()).in_file(path.display()))?;
        match repro.version {
            VERSION => Ok(repro),
            other => Err(refusal(format!("it has version {other}, not {VERSION}"))
                .in_file(path.display())
                .into()),
        }
    }

    /// The plan that runs this one case.
    pub fn plan(&self, data: &GameData) -> Result<Plan, Error> {
        let mut plan = super::plan(
            data,
            &Options { seed: 0, effort: 1 },
            &|name| name == self.script,
            &|| {},
        )?;
        match &mut plan.scripts {
            Scripts::Evd(scripts) => self.replace_cases(scripts)?,
            Scripts::Mm2(scripts) => self.replace_cases(scripts)?,
        }
        Ok(Plan { effort: 0, ..plan })
    }

    fn replace_cases<S: DeserializeOwned>(
        &self,
        scripts: &mut [Script<S>],
    ) -> Result<(), Diagnostic> {
        let script = scripts
            .first_mut()
            .ok_or_else(|| refusal(format!("this game has no script `{}`", self.script)))?;
        script.cases = vec![
            serde_json::from_value(self.case.clone())
                .map_err(|cause| refusal(cause.to_string()))?,
        ];
        Ok(())
    }
}

fn refusal(cause: String) -> Diagnostic {
    Diagnostic::error("repro", format!("this is no saved mismatch of this game: {cause}"))
        .help("give the file that `evrecomp verify` wrote, with the same input")
}
