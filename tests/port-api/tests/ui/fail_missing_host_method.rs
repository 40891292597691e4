struct Engine;

impl evrecomp_runtime::evd::Host for Engine {}

impl evrecomp_runtime::mm2::Host for Engine {}

fn main() {}
