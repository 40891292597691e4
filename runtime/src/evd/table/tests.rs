use crate::evd::{CharacterWord, Command, CommandView as View, Opcode, Query, QueryView};

fn view(opcode: Opcode, arg: u8, operands: &[u32]) -> View<'_> {
    Command::new(opcode, arg, operands).view()
}

#[test]
fn bit_0_of_arg_gates_the_character() {
    let spoken_by = |character| View::Dialogue { character, message: 12 };
    assert_eq!(view(Opcode::DIALOGUE, 1, &[0x26AC, 12]), spoken_by(CharacterWord::HERO));
    assert_eq!(view(Opcode::DIALOGUE, 0, &[0xFFFF_000C]), spoken_by(CharacterWord::DEFAULT));
}

#[test]
fn one_word_gives_several_fields() {
    let set = View::ClockSet { minute: 30, hour: 6, day: 400 };
    assert_eq!(view(Opcode::CLOCK_SET, 0, &[400 << 16 | 6 << 8 | 30]), set);
    let rumble = View::Rumble { strength: 200, motor: 1, duration: 10 };
    assert_eq!(view(Opcode::RUMBLE, 0, &[0x000A_FFC8]), rumble);
}

#[test]
fn absent_operands_take_no_word() {
    let half = 0.5f32.to_bits();
    let anim = View::CameraAnim { float_a: None, float_b: None, float_c: Some(0.5) };
    assert_eq!(view(Opcode::CAMERA_ANIM, 4, &[half]), anim);
    let character = CharacterWord::DEFAULT;
    let add = View::Inventory { action: 1, character, item_and_count: Some((41, 2)), extra: None };
    assert_eq!(view(Opcode::INVENTORY, 0x02, &[2 << 16 | 41]), add);
    let other = View::Inventory { action: 2, character, item_and_count: None, extra: Some(9) };
    assert_eq!(view(Opcode::INVENTORY, 0x24, &[9]), other);
}

#[test]
fn a_name_has_four_words_and_ends_at_a_zero() {
    let words = [u32::from_le_bytes(*b"door"), u32::from_le_bytes(*b"2\0xx"), 0, 0, 2f32.to_bits()];
    let View::MapAnimSpeed { name: Some(name), speed } = view(Opcode::MAP_ANIM_SPEED, 1, &words)
    else {
        panic!("no name");
    };
    assert_eq!((name.as_bytes(), speed), (&b"door2"[..], 2.0));
}

#[test]
fn arg_picks_what_is_printed() {
    assert_eq!(view(Opcode::TEXT_PRINT, 0, &[0x41]), View::TextPrint { text: &[0x41] });
    let value = View::TextPrintValue { value: 7, width: 3 };
    assert_eq!(view(Opcode::TEXT_PRINT, 0x20, &[0x03_0007]), value);
}

#[test]
fn a_marker_reports_progress() {
    let marker = Command { header: 0x2013_88F0, ..Command::new(Opcode::MARKER, 0, &[]) };
    assert_eq!(marker.view(), View::Progress { hundredths: 5000 });
}

#[test]
fn unknown_layouts_and_missing_operands_give_the_catch_all() {
    assert_eq!(view(Opcode::ACTOR_MOVE, 0, &[1, 2]), View::Other {});
    assert_eq!(view(Opcode::DIALOGUE, 1, &[265]), View::Other {});
    assert_eq!(view(Opcode::MAP_SHOW, 0x40, &[1, 2, 3]), View::Other {});
}

#[test]
fn a_view_is_named_after_its_engine_opcode() {
    for opcode in (0..0xF0).map(Opcode) {
        let viewed = view(opcode, 0, &[1; 16]);
        let name = alloc::format!("{opcode}").replace('_', "");
        let printed = alloc::format!("{viewed:?}").to_lowercase();
        let fits = opcode.is_engine() && printed.split(' ').next() == Some(&name);
        assert!(fits || viewed == View::Other {}, "{opcode}: {printed}");
    }
}

#[test]
fn a_query_field_can_span_both_words() {
    let near = QueryView::Near {
        character: CharacterWord(0x01_0109),
        other: CharacterWord(0x02_26AC),
        radius: 300,
        other_is_stand: false,
        ignore_height: true,
    };
    assert_eq!(Query::new(0x06, [0xAC01_0109, 0x812C_0226]).view(), near);
}

#[test]
fn a_query_has_a_view_if_it_has_a_name() {
    for query in (0..0x80).map(|base| Query::new(base, [0; 2])) {
        let printed = alloc::format!("{:?}", query.view()).to_lowercase();
        let name = query.name().unwrap_or("other").replace('_', "");
        assert_eq!(printed.split(' ').next(), Some(&name[..]));
    }
}
