//! The totals of a verification.

use evrecomp_headless::verify::{Finding, Report};
use serde::Serialize;

/// The keys are those of `verify --json`.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub scripts: usize,
    /// Sources with cases of their own, such as those of their triggers.
    pub records: usize,
    pub interpreted: usize,
    pub mismatches: usize,
    pub runs: u64,
    pub edges: usize,
    pub edges_covered: usize,
    pub edges_infeasible: usize,
    pub edges_missed: usize,
}

impl Summary {
    pub fn of(report: &Report) -> Summary {
        let total = |count: fn(&Finding) -> usize| report.findings.iter().map(count).sum();
        let edges =
            |finding: &Finding| finding.covered + finding.infeasible.len() + finding.missed.len();
        // Every script has an edge, if only to its end.
        let scripts = report.findings.iter().filter(|finding| edges(finding) > 0).count();
        Summary {
            scripts,
            records: report.findings.len() - scripts,
            interpreted: report.interpreted,
            mismatches: total(|finding| finding.mismatch.is_some().into()),
            runs: report.findings.iter().map(|finding| finding.runs).sum(),
            edges: total(edges),
            edges_covered: total(|finding| finding.covered),
            edges_infeasible: total(|finding| finding.infeasible.len()),
            edges_missed: total(|finding| finding.missed.len()),
        }
    }

    /// The percentage of the feasible edges that were taken.
    pub fn coverage(&self) -> f64 {
        match self.edges_missed {
            0 => 100.0,
            missed => 100.0 * self.edges_covered as f64 / (self.edges_covered + missed) as f64,
        }
    }
}
