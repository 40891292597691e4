use alloc::format;

use crate::evd::compiled::SELF;
use crate::evd::{CommandView as View, *};

#[track_caller]
fn reads_as(opcode: Opcode, arg: u8, operands: &[u32], view: View<'_>) {
    let raw = RawCommand::new(opcode, arg, operands);
    assert_eq!(raw.view(), view);
    assert_eq!((raw.spare(), Command::new(&view)), (None, raw.at(crate::Offset(0))));
}

#[test]
fn bit_0_of_arg_gates_the_character() {
    let spoken_by = |character, options| View::Dialogue { character, message: 12, options };
    reads_as(Opcode::DIALOGUE, 1, &[0x26AC, 12], spoken_by(CharacterWord::HERO, 0));
    reads_as(Opcode::DIALOGUE, 0, &[12], spoken_by(SELF, 0));
    reads_as(Opcode::DIALOGUE, 5, &[0, 12], spoken_by(SELF, 5));
}

#[test]
fn bits_that_have_no_name_are_kept_beside_the_view() {
    let raw = RawCommand::new(Opcode::RUMBLE, 2, &[0x000A_FFC8, 7]);
    let view = View::Rumble { strength: 200, motor: 1, duration: 10 };
    assert_eq!((raw.view(), raw.spare()), (view, Some((2, [0xFE00, 7].into()))));
    let whole = View::Spare(&view, 2, &[0xFE00, 7]);
    let command = Command::new(&whole);
    assert_eq!((command.view(), command.arg()), (view, 2));
    assert_eq!(format!("{command}"), "rumble[0x2] 0xaffc8 0x7");
}

#[test]
fn one_word_gives_several_fields() {
    let set = View::ClockSet { minute: 30, hour: 6, day: 400 };
    reads_as(Opcode::CLOCK_SET, 0, &[400 << 16 | 6 << 8 | 30], set);
    reads_as(Opcode::CLOCK_RUN, 0x84, &[], View::ClockRun { first: 0, second: 2, options: 4 });
}

#[test]
fn absent_operands_take_no_word() {
    let (character, half) = (SELF, 0.5f32.to_bits());
    let floats = Some(&[None, Some(0.5), None, None]);
    let anim = View::ActorAnimate { character, request: 6, animation: 1, floats, extra: Some(9) };
    reads_as(Opcode::ACTOR_ANIMATE, 0x24, &[6, 1, half, 9], anim);
    let take = View::Inventory { action: 1, character, item_and_count: Some((41, 2)), extra: None };
    reads_as(Opcode::INVENTORY, 0x02, &[2 << 16 | 41], take);
    let other = View::Inventory { action: 2, character, item_and_count: None, extra: Some(9) };
    reads_as(Opcode::INVENTORY, 0x24, &[9], other);
}

#[test]
fn vectors_are_floats() {
    let (position, target) = (&[1.0, 2.0, 3.0], Some(&[4.0, 5.0, 6.0]));
    let pose = View::CameraPose { position, target, number: None, vector: None };
    reads_as(Opcode::CAMERA_POSE, 5, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(f32::to_bits), pose);
}

#[test]
fn a_name_has_four_words_and_ends_at_a_zero() {
    let words = [u32::from_le_bytes(*b"door"), u32::from_le_bytes(*b"2\0xx"), 0, 0, 2f32.to_bits()];
    let view = View::MapAnimSpeed { name: Some(&ObjectName::new(b"door2")), speed: 2.0 };
    assert_eq!(RawCommand::new(Opcode::MAP_ANIM_SPEED, 1, &words).view(), view);
}

#[test]
fn arg_picks_what_is_printed() {
    reads_as(Opcode::TEXT_PRINT, 0, &[0x41], View::TextPrint { text: "A" });
    reads_as(Opcode::TEXT_PRINT, 0, &[0xB15C_83B1, 0], View::TextPrint { text: "ｱソｱ" });
    reads_as(Opcode::TEXT_PRINT, 0x20, &[0x03_0007], View::TextPrintValue { value: 7, width: 3 });
    let broken = RawCommand::new(Opcode::TEXT_PRINT, 0, &[0x20_8141]);
    assert_eq!(broken.view(), View::TextPrint { text: "A\u{fffd} " });
}

#[test]
fn a_marker_reports_progress() {
    let (raw, view) =
        (RawCommand::with_header(0x2013_88F0, &[]), View::Progress { hundredths: 5000 });
    assert_eq!((raw.view(), raw.spare()), (view, None));
    assert_eq!(Command::new(&view), raw.at(crate::Offset(0)));
}

#[test]
fn missing_operands_give_the_catch_all() {
    let (opcode, operands) = (Opcode::MAP_SHOW, &[1, 2, 3]);
    reads_as(opcode, 0x40, operands, View::Other { opcode, arg: 0x40, operands });
}

#[test]
fn every_engine_command_has_a_view_for_every_arg() {
    let opcodes = (0..=u8::MAX).map(Opcode).filter(|opcode| opcode.is_engine());
    assert_eq!(opcodes.clone().count(), 120);
    for (opcode, arg) in opcodes.flat_map(|opcode| (0..=u8::MAX).map(move |arg| (opcode, arg))) {
        let raw = RawCommand::new(opcode, arg, &[1; 16]);
        let variant = raw.view().form().map_or("Other", |form| form.variant).to_lowercase();
        assert!(variant.starts_with(&format!("{opcode}").replace('_', "")), "{opcode}[{arg:#x}]");
    }
}

#[test]
fn any_words_are_encoded_back_exactly() {
    let mut random = Random(1);
    let mut word = || {
        let noise = (0..3).fold(0, |bits, _| bits << 11 ^ random.draw() as u32);
        [0, noise & 0xFF, 0x7FA0_0001, 0xA082_4142, noise, noise][random.draw() as usize % 6]
    };
    for (opcode, arg) in (0..0xF0).flat_map(|opcode| (0..=u8::MAX).map(move |arg| (opcode, arg))) {
        for count in [0, 1, 2, 3, 4, 6, 7, 11] {
            let words: [u32; 11] = core::array::from_fn(|_| word());
            let raw = RawCommand::new(Opcode(opcode), arg, &words[..count]);
            let (view, (spare_arg, spare)) = (raw.view(), raw.spare().unwrap_or_default());
            let whole = View::Spare(&view, spare_arg, &spare);
            assert_eq!(Command::new(&whole), raw.at(crate::Offset(0)), "{words:x?}");
        }
    }
}

/// A whole game's commands are static data of this type.
#[test]
fn a_view_is_small() {
    assert!(size_of::<View<'_>>() <= 40, "{}", size_of::<View<'_>>());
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
    let query = Query::new(Query::NEAR, [0xAC01_0109, 0x812C_0226]);
    assert_eq!((query.view(), Query::from(near)), (near, query));
}

#[test]
fn every_condition_of_the_engine_has_a_view() {
    for query in (0x04..0x14).map(|base| Query::new(base, [u32::MAX; 2])) {
        let variant = query.view().form().unwrap().variant.to_lowercase();
        assert_eq!(variant, query.name().unwrap().replace('_', ""));
        assert_eq!(Query::from(query.view()).view(), query.view());
    }
}

#[test]
fn a_trigger_has_a_view_that_encodes_back() {
    let door = Some(ObjectName::new(b"door"));
    for (kind, options, words, view) in [
        (Trigger::DIALOGUE, 0, &[][..], TriggerView::Dialogue),
        (Trigger::LOAD, 0x18, &[], TriggerView::Load { options: 0x18 }),
        (6, 1, &[0x26AC], TriggerView::Actor { character: CharacterWord::HERO, options: 1 }),
        (10, 0, &[0x726F_6F64, 0, 0, 0], TriggerView::Object { name: door, options: 0 }),
    ] {
        let trigger = Trigger::new(kind, 0, options, words);
        assert_eq!((trigger.view(), Trigger::from(view)), (view, trigger));
    }
}
