//! The names of the installed opcodes, and who carries each out.

use core::fmt;

/// The low byte of a command's header.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u8);

#[derive(Clone, Copy)]
enum Class {
    /// Control flow and script state, and every opcode that is not installed.
    Script,
    Engine,
    /// An engine command that is known to change what scripts can read.
    Stateful,
}

macro_rules! opcodes {
    ($($number:literal $constant:ident $name:literal $class:ident;)*) => {
        impl Opcode {
            $(#[doc = concat!("Opcode ", stringify!($number), ".")]
            pub const $constant: Opcode = Opcode($number);)*

            /// The name used in assembly and comments; `None` if the opcode is not installed.
            pub const fn name(self) -> Option<&'static str> {
                match self.0 {
                    $($number => Some($name),)*
                    _ => None,
                }
            }
        }

        const CLASSES: [Class; 256] = {
            let mut classes = [Class::Script; 256];
            $(classes[$number] = Class::$class;)*
            classes
        };
    };
}

opcodes! {
    0x00 END "end" Script;
    0x01 CHAIN "chain" Script;
    0x02 BRANCH "branch" Script;
    0x03 TRIGGER "trigger" Script;
    0x04 START "start" Script;
    0x05 END_IF "end_if" Script;
    0x06 USE_EVENT_FILE "use_event_file" Script;
    0x0A GAME_MODE "game_mode" Stateful;
    0x0B STOP "stop" Script;
    0x0D SEEK "seek" Script;
    0x0E NATIVE_CALLBACK "native_callback" Stateful;
    0x0F NOP "nop" Script;
    0x10 WRITE_FLAGS "write_flags" Script;
    0x11 SCENE_STACK "scene_stack" Engine;
    0x12 TIME_SOURCE "time_source" Stateful;
    0x13 CLOCK_RUN "clock_run" Stateful;
    0x14 EXPRESSION "expression" Script;
    0x15 SLOT_DEFAULTS "slot_defaults" Script;
    0x16 BATTLE_PREPARE "battle_prepare" Engine;
    0x17 BATTLE_ROSTER_ADD "battle_roster_add" Engine;
    0x18 PARTY_EDIT "party_edit" Stateful;
    0x19 INVENTORY "inventory" Stateful;
    0x1A EQUIPMENT "equipment" Engine;
    0x1B WINDOW_SEND "window_send" Stateful;
    0x1C ENTRY_POSITION "entry_position" Engine;
    0x1D GLOBAL_FLOAT_A "global_float_a" Engine;
    0x1E PACK_FILE "pack_file" Engine;
    0x1F GLOBAL_FLOAT_B "global_float_b" Engine;
    0x20 ACTOR_LOAD "actor_load" Stateful;
    0x21 ACTOR_UNLOAD "actor_unload" Engine;
    0x22 ACTOR_SHOW "actor_show" Engine;
    0x23 ACTOR_ANIMATE "actor_animate" Engine;
    0x24 ACTOR_ANIM_SETTINGS "actor_anim_settings" Engine;
    0x25 ACTOR_SUB_ANIM "actor_sub_anim" Engine;
    0x26 ACTOR_ATTACH "actor_attach" Engine;
    0x27 ACTOR_DETACH "actor_detach" Engine;
    0x28 ACTOR_PATH "actor_path" Engine;
    0x29 ACTOR_PAUSE_MOVE "actor_pause_move" Engine;
    0x2A ACTOR_MOVE "actor_move" Engine;
    0x2B ACTOR_PREPARE_ANIM "actor_prepare_anim" Engine;
    0x2C ACTOR_PERSIST "actor_persist" Engine;
    0x2D ACTOR_TURN "actor_turn" Engine;
    0x2E NOP_2E "nop_2e" Script;
    0x2F ACTOR_ATTRIBUTES "actor_attributes" Engine;
    0x30 ACTOR_PLACE "actor_place" Engine;
    0x31 ACTOR_COLLISION "actor_collision" Engine;
    0x32 ACTOR_TINT "actor_tint" Engine;
    0x33 ACTOR_EYES "actor_eyes" Engine;
    0x34 ACTOR_FACE "actor_face" Engine;
    0x35 ACTOR_PARTS "actor_parts" Engine;
    0x36 ACTOR_QUERY "actor_query" Stateful;
    0x37 ACTOR_EFFECT "actor_effect" Engine;
    0x38 ACTOR_PARTICLES "actor_particles" Engine;
    0x39 EVENT_CAST "event_cast" Engine;
    0x3A ACTOR_FOLLOW "actor_follow" Engine;
    0x3B ACTOR_BLEND "actor_blend" Engine;
    0x40 MAP_LOAD "map_load" Stateful;
    0x41 MAP_RECHECK_PEOPLE "map_recheck_people" Engine;
    0x42 MAP_SETUP "map_setup" Stateful;
    0x43 MAP_UNLOAD "map_unload" Engine;
    0x44 MAP_SWITCH "map_switch" Stateful;
    0x45 MAP_ANIM_PLAY "map_anim_play" Engine;
    0x46 MAP_ANIM_STOP "map_anim_stop" Engine;
    0x47 MAP_SHOW "map_show" Engine;
    0x48 TERRAIN_SHOW "terrain_show" Engine;
    0x49 TERRAIN_PLACE "terrain_place" Engine;
    0x4A SHAKE_SETTINGS "shake_settings" Engine;
    0x4B MAP_ANIM_SPEED "map_anim_speed" Engine;
    0x4C MAP_SETTINGS "map_settings" Engine;
    0x4D MAP_TINT "map_tint" Engine;
    0x4E MAP_QUERY "map_query" Stateful;
    0x4F MAP_OBJECT_CULLING "map_object_culling" Engine;
    0x50 CAMERA_PICK "camera_pick" Engine;
    0x51 CAMERA_MODE "camera_mode" Engine;
    0x52 CAMERA_POSE "camera_pose" Engine;
    0x53 CAMERA_ANIM "camera_anim" Engine;
    0x54 CAMERA_MOVE "camera_move" Engine;
    0x55 CAMERA_TRACK "camera_track" Engine;
    0x56 CAMERA_PATH "camera_path" Engine;
    0x57 SHAKE_START "shake_start" Engine;
    0x58 SHAKE_CLEAR "shake_clear" Engine;
    0x59 CAMERA_RAMP "camera_ramp" Engine;
    0x5A CAMERA_OPTIONS "camera_options" Engine;
    0x60 TEXTURE_LOAD "texture_load" Engine;
    0x61 OVERLAY_LOAD "overlay_load" Engine;
    0x62 SPRITE_SET "sprite_set" Engine;
    0x63 OVERLAY_SLOTS "overlay_slots" Engine;
    0x64 OVERLAY_PLAY "overlay_play" Engine;
    0x65 OVERLAY_STOP "overlay_stop" Engine;
    0x66 OVERLAY_PRIORITY "overlay_priority" Engine;
    0x67 FADE "fade" Engine;
    0x68 RENDER_SETTINGS "render_settings" Engine;
    0x69 OVERLAY_OPTION "overlay_option" Engine;
    0x6A SPRITE_MOVE "sprite_move" Engine;
    0x70 MUSIC_PICK "music_pick" Engine;
    0x71 MUSIC_PLAY "music_play" Engine;
    0x72 MUSIC_STOP "music_stop" Engine;
    0x73 MUSIC_VOLUME "music_volume" Engine;
    0x74 SOUND_LOAD "sound_load" Engine;
    0x75 SOUND_PLAY "sound_play" Engine;
    0x76 SOUND_STOP "sound_stop" Engine;
    0x78 SOUND_OPTION "sound_option" Engine;
    0x79 SOUND_LISTENER "sound_listener" Engine;
    0x7A SOUND_STACK "sound_stack" Engine;
    0x7C MOVIE_PLAY "movie_play" Engine;
    0x7D MOVIE_STOP "movie_stop" Engine;
    0x80 RUMBLE_LOAD "rumble_load" Engine;
    0x81 RUMBLE_SEQUENCE "rumble_sequence" Engine;
    0x82 RUMBLE_STOP "rumble_stop" Engine;
    0x83 RUMBLE "rumble" Engine;
    0x88 DIALOGUE_LOAD "dialogue_load" Engine;
    0x89 DIALOGUE "dialogue" Engine;
    0x8A LETTERBOX "letterbox" Engine;
    0x8B PORTRAIT "portrait" Engine;
    0x8E TEXT_LAYOUT "text_layout" Engine;
    0x8F TEXT_PRINT "text_print" Engine;
    0xA0 FIGHTER_CONTROL "fighter_control" Stateful;
    0xA1 NOP_A1 "nop_a1" Script;
    0xC0 NPC_SCHEDULE "npc_schedule" Stateful;
    0xC1 NPC_CHANGE_MAP "npc_change_map" Stateful;
    0xC2 NOP_C2 "nop_c2" Script;
    0xC3 NPC_PERMISSIONS "npc_permissions" Engine;
    0xC4 NPC_FIELDS "npc_fields" Engine;
    0xC5 CLOCK_SET "clock_set" Stateful;
    0xC6 NPC_LINK "npc_link" Engine;
    0xC7 NPC_INCLUDE "npc_include" Engine;
    0xD0 FIGHTER_CREATE "fighter_create" Engine;
    0xD1 ACTOR_FIT_SCALE "actor_fit_scale" Engine;
    0xD2 FIGHTER_LIST "fighter_list" Stateful;
    0xD3 FIGHTER_CLONE "fighter_clone" Stateful;
    0xD4 FIGHTER_DISTANCE "fighter_distance" Stateful;
    0xD5 SPECIAL_EFFECT "special_effect" Engine;
    0xD6 FIGHTER_MESSAGE "fighter_message" Engine;
    0xE0 SPAWN_BIND_FLAG "spawn_bind_flag" Engine;
    0xE1 SPAWN_COUNT "spawn_count" Stateful;
    0xE2 SPAWN_SET_COUNT "spawn_set_count" Engine;
    0xF0 MARKER "marker" Script;
    0xFF NOP_FF "nop_ff" Script;
}

impl Opcode {
    /// Whether the command goes to the [`Host`](super::Host) unchanged.
    #[inline]
    pub const fn is_engine(self) -> bool {
        !matches!(CLASSES[self.0 as usize], Class::Script)
    }

    /// Whether this is an engine command with no known effect on what scripts read directly:
    /// flags, values, the clock, the party, the current map and schedule lists.
    #[inline]
    pub const fn is_presentation(self) -> bool {
        matches!(CLASSES[self.0 as usize], Class::Engine)
    }

    /// The opcode that has this [`name`](Self::name), in any letter case.
    pub fn from_name(name: &str) -> Option<Opcode> {
        (0..=u8::MAX).map(Opcode).find(|op| op.name().is_some_and(|n| n.eq_ignore_ascii_case(name)))
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "op_{:02x}", self.0),
        }
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
