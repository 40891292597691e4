evrecomp_runtime::include_game!("misuse");

mod patches {
    pub fn intro(_: &mut evrecomp_runtime::evd::Script<'_>) -> evrecomp_runtime::evd::Exit {
        evrecomp_runtime::evd::Exit::End
    }
}

fn main() {}
