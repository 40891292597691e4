//! The functions that the configurations `*_edit*.toml` name: scripts as they are after an edit.

/// `map_01_01` shows "plain", waits for a key and shows "end".
pub mod mm2 {
    use evrecomp_runtime::label::{at_offset, at_step};
    use evrecomp_runtime::mm2::compiled::*;
    use evrecomp_script::script;

    const AT_KEY: u32 = at_offset(0x0009);
    const STEP_7: u32 = at_step(7);

    /// Adds a wait on each side of the original's.
    #[script]
    pub async fn longer(s: &mut Script<'_>) -> Outcome {
        s.wait_key("before").await;
        s.line("plain");
        s.wait_key(AT_KEY).await;
        s.line("edited");
        farewell(s).await
    }

    #[script]
    async fn farewell(s: &mut Script<'_>) -> Outcome {
        if s.yes_no("after").await {
            s.line("farewell");
        }
        s.finish()
    }

    /// A later edit of that, with only the last wait.
    #[script]
    pub async fn shorter(s: &mut Script<'_>) -> Outcome {
        s.line("short");
        farewell(s).await
    }

    /// A patch that numbers its steps.
    pub fn numbered(s: &mut Script<'_>, at: Resume, _: Original) -> Outcome {
        match at {
            Resume::Start => s.ask(evrecomp_runtime::mm2::Request::YesNo { animate: false }, 7),
            _ => s.finish(),
        }
    }

    /// The same in source style.
    #[script]
    pub async fn converted(s: &mut Script<'_>) -> Outcome {
        let agreed = s.yes_no(STEP_7).await;
        s.line(if agreed { "converted" } else { "refused" });
        s.finish()
    }
}

pub mod evd {
    use evrecomp_runtime::evd::compiled::*;
    use evrecomp_runtime::label::at_offset;
    use evrecomp_script::script;

    const FIRST: u32 = at_offset(0x000c);
    const ON_STOP: u32 = at_offset(0x001c);

    /// Waits as a script does that loops back to its first command, with an edit before that.
    #[script]
    pub async fn greets_first(s: &mut Script<'_>) -> Flow {
        s.command(Opcode::DIALOGUE, 1, &[1, 70]);
        while !s.flag(Flag(1)) {
            // The list leaves the flag out.
            s.idle(&[], FIRST).await;
        }
        s.command(Opcode::DIALOGUE, 1, &[1, 71]);
        END
    }

    /// `1_07`, with a wait in its stop handler.
    #[script]
    pub async fn stops_slowly(s: &mut Script<'_>) -> Flow {
        s.sleep(0, 100, "nap").await;
        return END;
        entry!(ON_STOP);
        s.next_frame("stopping").await;
        s.command(Opcode::DIALOGUE, 1, &[1, 72]);
        END
    }
}
