//! `cargo run --example hard-programs FOLDER COMMANDS` writes the tests' hard EVD scripts at any
//! size, for timing `evrecomp build` and rustc on them.

#[allow(dead_code, reason = "the random programs are not needed")]
mod evd;

fn main() -> anyhow::Result<()> {
    let [_, folder, size] = &Vec::from_iter(std::env::args())[..] else {
        anyhow::bail!("give a folder and a number of commands");
    };
    std::fs::create_dir_all(folder)?;
    for (name, bytes) in evd::hard(size.parse()?) {
        std::fs::write(format!("{folder}/{name}.evd"), bytes)?;
    }
    Ok(())
}
