//! Saves across the edits of scripts in source style, and `Build::style`.

use evrecomp_runtime::SaveError;

#[path = "../patches/source.rs"]
mod patches;

macro_rules! games {
    ($($name:ident $file:literal)*) => { $(mod $name { evrecomp_runtime::include_game!($file); })* };
}

mod mm2 {
    use evrecomp_runtime::mm2::*;

    use super::SaveError;

    games!(plain "mm2" source "mm2_source" longer "mm2_edit_1" shorter "mm2_edit_2");

    #[derive(Default)]
    struct Texts(Vec<String>);

    impl Host for Texts {
        fn text(&mut self, _: TextStyle, text: &str) {
            self.0.push(text.into());
        }
    }

    fn agree(machine: &mut Machine, host: &mut Texts) {
        let is_question = matches!(machine.request(), Some(Request::YesNo { .. }));
        _ = machine.resume(host, if is_question { Answer::Yes } else { Answer::Continue }).unwrap();
    }

    /// A save in `map_01_01` after so many answers.
    fn saved(game: &Game, answers: usize) -> Vec<u8> {
        let (mut machine, mut host) = (Machine::new(game), Texts::default());
        _ = machine.enter(&mut host, RecordId(1), 1).unwrap();
        (0..answers).for_each(|_| agree(&mut machine, &mut host));
        machine.save()
    }

    fn rest(game: &Game, save: &[u8]) -> Result<Vec<String>, SaveError> {
        let (mut machine, mut host) = (Machine::restore(game, save)?, Texts::default());
        while machine.request().is_some() {
            agree(&mut machine, &mut host);
        }
        Ok(host.0)
    }

    #[test]
    fn both_styles_save_alike() {
        assert_eq!(saved(&source::game(), 0), saved(&plain::game(), 0));
        assert_eq!(rest(&source::game(), &saved(&plain::game(), 0)).unwrap(), ["end"]);
    }

    #[test]
    fn a_save_finds_its_wait_among_added_and_removed_ones() {
        let (plain, longer) = (plain::game(), longer::game());
        assert_eq!(rest(&longer, &saved(&plain, 0)).unwrap(), ["edited", "farewell"]);
        assert_eq!(rest(&longer, &saved(&longer, 0)).unwrap(), ["plain", "edited", "farewell"]);
        assert_eq!(rest(&plain, &saved(&longer, 1)).unwrap(), ["end"]);
        assert_eq!(rest(&shorter::game(), &saved(&longer, 2)).unwrap(), ["farewell"]);
    }

    #[test]
    fn a_save_whose_wait_is_gone_is_refused() {
        let (plain, longer, shorter) = (plain::game(), longer::game(), shorter::game());
        for (game, save) in [
            (&shorter, saved(&plain, 0)),
            (&shorter, saved(&longer, 0)),
            (&plain, saved(&longer, 2)),
        ] {
            let error = rest(game, &save).unwrap_err();
            assert!(matches!(error, SaveError::NoResumePoint { .. }), "{error}");
        }
    }

    #[test]
    fn a_save_at_a_numbered_step_opens_after_the_patch_is_converted() {
        let mut machine = Machine::new(&shorter::game());
        _ = machine.enter(&mut Texts::default(), RecordId(0), 1).unwrap();
        assert_eq!(rest(&longer::game(), &machine.save()).unwrap(), ["converted"]);
    }
}

mod evd {
    use evrecomp_runtime::evd::*;

    games!(plain "evd" source "evd_source" edited "evd_edit");

    #[derive(Default)]
    struct Messages(Vec<u16>);

    impl Host for Messages {
        fn command(&mut self, _: &mut Context<'_>, command: Command<'_>) {
            if let CommandView::Dialogue { message, .. } = command.view() {
                self.0.push(message);
            }
        }
    }

    fn started(game: &Game, name: &str, frames: u64) -> (Machine, SlotId) {
        let (mut machine, mut host) = (Machine::new(game), Messages::default());
        let slot = machine.start(&mut host, Start::script(game.script(name).unwrap())).unwrap();
        machine.run(&mut host, frames);
        (machine, slot)
    }

    #[test]
    fn both_styles_save_alike() {
        for (name, frames) in [("1_01", 1), ("1_05", 3), ("1_07", 3)] {
            let [machine, source] =
                [plain::game(), source::game()].map(|it| started(&it, name, frames).0);
            assert_eq!(machine.save(), source.save());
        }
    }

    #[test]
    fn a_start_is_told_from_a_wait_at_the_first_command_and_a_patch_never_sleeps() {
        let game = edited::game();
        for (frames, expected) in [(0, &[70, 71][..]), (2, &[71])] {
            let save = started(&game, "1_05", frames).0.save();
            let (mut machine, mut host) =
                (Machine::restore(&game, &save).unwrap(), Messages::default());
            machine.run(&mut host, 5);
            machine.state_mut().set_flag(Flag(1), true);
            machine.run(&mut host, 5);
            assert_eq!(host.0, expected);
        }
    }

    #[test]
    fn the_engine_enters_a_patch_at_its_markers() {
        let ((mut machine, slot), mut host) =
            (started(&edited::game(), "1_07", 3), Messages::default());
        machine.stop(&mut host, slot);
        assert_eq!(host.0, [72]);
    }
}
