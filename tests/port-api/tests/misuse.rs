//! What rustc says to a port's mistakes. `TRYBUILD=overwrite` renews the expected messages.

#[test]
#[ignore = "slow"]
fn emitted_code_passes_and_misuse_fails() {
    let cases = trybuild::TestCases::new();
    cases.pass("tests/ui/pass_*.rs");
    cases.compile_fail("tests/ui/fail_*.rs");
}
