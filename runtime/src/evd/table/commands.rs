//! Every installed opcode: its name, what it changes, and the operands of each of its forms.

use super::*;

/// What the field `action` of a [`CommandView`] can be.
pub mod actions {
    /// `Inventory` adds the items.
    pub const GIVE: u8 = 0;
    /// `Inventory` removes them.
    pub const TAKE: u8 = 1;
    /// `PartyEdit` removes the member.
    pub const RELEASE: u8 = 0;
    /// `PartyEdit` adds one.
    pub const JOIN: u8 = 1;
    /// `PartyEdit` sets the leader.
    pub const LEAD: u8 = 2;
}

table! {
    /// What a [`Command`](super::super::Command) tells the engine to do. The layouts come from
    /// community analysis of the game, and a field with a neutral name has no known meaning.
    ///
    /// `options` has the bits of arg that no other field stands for, and `rest` the words whose
    /// layout is not known. Later releases may name more, so keep `..` in patterns.
    enum CommandView<'a> {
        /// Operands are missing, or the opcode is not the engine's.
        #[allow(missing_docs, reason = "as in the script")]
        Other { opcode: Opcode, arg: u8, operands: &'a [u32] },
        /// How generated code keeps the bits that a view leaves out. They are XORed with its arg
        /// and its operands, and words that are given also say how many operands there are.
        /// A host sees only the view.
        #[doc(hidden)]
        Spare(&'a CommandView<'a>, u8, &'a [u32]),
    }
    const Opcode: Opcode = Opcode;

    0x00 END "end" [Script];
    0x01 CHAIN "chain" [Script];
    0x02 BRANCH "branch" [Script];
    0x03 TRIGGER "trigger" [Script];
    0x04 START "start" [Script] /// In a schedule list, a start whose condition holds is the engine's.
        ScheduleStart {
            mode: u8 = Arg(0, 3), number: u16 = Next(0, 15), inherit: u8 = Bits(16, 23),
            character: Option<CharacterWord> = When(Any(0x10)), options: u8 = Options,
        };
    0x05 END_IF "end_if" [Script];
    0x06 USE_EVENT_FILE "use_event_file" [Script];
    0x0A GAME_MODE "game_mode" [SomeFlags] /// Switches the game's mode.
        GameMode { mode: u8 = Arg(0, 5) } open(Always);
    0x0B STOP "stop" [Script];
    0x0D SEEK "seek" [Script];
    0x0E NATIVE_CALLBACK "native_callback" [Unknown] /// Calls the slot's native callback.
        NativeCallback { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x0F NOP "nop" [Script];
    0x10 WRITE_FLAGS "write_flags" [Script];
    0x11 SCENE_STACK "scene_stack" /// Pushes or pops the settings of some subsystems.
        SceneStack {
            pop: bool = Arg(0, 0), subsystems: u32 = Words, settings: Option<u32> = Optional,
        };
    0x12 TIME_SOURCE "time_source" [Clock]
        /// Sets a time source (`action` 0), copies it to a value (1) or loads it from one (2).
        TimeSource {
            source: u8 = Arg(0, 1), action: u8 = Arg(2, 3),
            operand: u32 = Words
                => [WritesValue if Is(0x0C, 4), ReadsValue if Is(0x0C, 8), MaybeValue],
        } open(Is(0x0C, 0x0C));
    0x13 CLOCK_RUN "clock_run" [Clock] /// Starts or stops the clock. A switch is left (0), off (1) or on (2).
        ClockRun { first: u8 = Arg(0, 1), second: u8 = Arg(6, 7), options: u8 = Options };
    0x14 EXPRESSION "expression" [Script];
    0x15 SLOT_DEFAULTS "slot_defaults" [Script];
    0x16 BATTLE_PREPARE "battle_prepare"
        /// Sets up the next battle. `rest` begins with a word for each finish check in use.
        BattlePrepare {
            map: u16 = Next(0, 15) => [Map], music: u16 = Bits(16, 31) => [Music],
            options: u32 = Words, finish_checks: u32 = Words, rest: &'a [u32] = Rest(Open),
        } open(Always);
    0x17 BATTLE_ROSTER_ADD "battle_roster_add" /// Adds a character to the next battle.
        BattleRosterAdd { character: CharacterWord = Leading, parameters: [u32; 3] = Words };
    0x18 PARTY_EDIT "party_edit" [Party] /// Changes the party.
        PartyEdit {
            action: u8 = Arg(0, 1) => [Action(&["RELEASE", "JOIN", "LEAD"])],
            character: CharacterWord = Next(0, 15), options: u8 = Options,
        };
    0x19 INVENTORY "inventory" [Value(17), SomeItems if Any(0x04), SomeValues if Any(0x04)]
        /// Changes or counts what a character holds, and writes value 17.
        Inventory {
            action: u8 = Arg(1, 2) => [Action(&["GIVE", "TAKE"])],
            character: CharacterWord = Leading,
            item_and_count: Option<(u16, u16)> = When(Is(0x04, 0))
                => [GivesItem if Is(0x06, 0), TakesItem if Is(0x06, 2), MaybeValue if Any(0xE0)],
            extra: Option<u32> = When(Any(0x20)),
        };
    0x1A EQUIPMENT "equipment" /// Changes a character's equipment.
        Equipment {
            character: CharacterWord = Leading, options: u8 = Options, rest: &'a [u32] = Rest(Open),
        };
    0x1B WINDOW_SEND "window_send" [Reply(18)]
        /// Sends a message to a window. Scripts poll value 18 for the reply.
        WindowSend {
            window: u16 = Next(0, 15), message: u16 = Bits(16, 31),
            parameters: &'a [u32] = Rest(Open),
        };
    0x1C ENTRY_POSITION "entry_position" /// Sets where the next map is entered.
        EntryPosition {
            context_and_stand: Option<u32> = When(Any(0x03)),
            first: Option<&'a [f32; 3]> = When(Any(0x04)),
            second: Option<&'a [f32; 3]> = When(Any(0x08)), options: u8 = Options,
        };
    0x1D GLOBAL_FLOAT_A "global_float_a" /// Sets a global float of unknown meaning.
        GlobalFloatA { number: f32 = Words };
    0x1E PACK_FILE "pack_file" /// Loads a pack, or without `file` releases `slot`.
        PackFile { slot: u8 = Arg(4, 7), file: Option<u16> = When(Is(0x01, 0)) };
    0x1F GLOBAL_FLOAT_B "global_float_b" /// Sets another global float of unknown meaning.
        GlobalFloatB { number: f32 = Words };
    0x20 ACTOR_LOAD "actor_load" [SomeValues]
        /// Loads a character. `parameters` has a word for each bit of `mask`.
        ActorLoad {
            character: CharacterWord = Leading, mask: u32 = Words,
            parameters: &'a [u32] = Rest(Open),
        };
    0x21 ACTOR_UNLOAD "actor_unload"
        /// Unloads a character. `detach` is the rest of the word, from bit 1.
        ActorUnload {
            character: CharacterWord = Leading, delete: bool = Next(0, 0),
            detach: u32 = Bits(1, 31),
        };
    0x22 ACTOR_SHOW "actor_show" /// Shows or hides a character.
        ActorShow { character: CharacterWord = Leading, options: u8 = Options };
    0x23 ACTOR_ANIMATE "actor_animate" /// Plays an animation.
        ActorAnimate {
            character: CharacterWord = Leading, request: u32 = Words, animation: u32 = Words,
            floats: Option<&'a [Option<f32>; 4]> = EachIf(1), extra: Option<u32> = When(Any(0x20)),
        };
    0x24 ACTOR_ANIM_SETTINGS "actor_anim_settings" /// Changes how a character's animation plays.
        ActorAnimSettings {
            character: CharacterWord = Leading, control: u32 = Words, first: Option<f32> = Optional,
            second: Option<f32> = Optional,
        } open(Always);
    0x25 ACTOR_SUB_ANIM "actor_sub_anim" /// Controls a character's secondary animation.
        ActorSubAnim { character: CharacterWord = Leading, options: u8 = Options };
    0x26 ACTOR_ATTACH "actor_attach" /// Attaches a character to another, or to a named part.
        ActorAttach {
            character: CharacterWord = Leading,
            parent: Option<CharacterWord> = When(Is(0x12, 0x02)),
            name: Option<&'a ObjectName> = When(Is(0x0C, 0x04)), options: u8 = Options,
        } open(Always);
    0x27 ACTOR_DETACH "actor_detach" /// Detaches a character.
        ActorDetach { character: CharacterWord = Leading, options: u8 = Options };
    0x28 ACTOR_PATH "actor_path" /// Gives a character a path, with three words for each point.
        ActorPath { character: CharacterWord = Leading, points: &'a [u32] = Rest(Open) };
    0x29 ACTOR_PAUSE_MOVE "actor_pause_move" /// Pauses a character's movement.
        ActorPauseMove { character: CharacterWord = Leading, options: u8 = Options };
    0x2A ACTOR_MOVE "actor_move" /// Moves a character.
        ActorMove {
            character: CharacterWord = Leading, options: u8 = Options, rest: &'a [u32] = Rest(Open),
        };
    0x2B ACTOR_PREPARE_ANIM "actor_prepare_anim" /// Makes an animation ready.
        ActorPrepareAnim {
            character: CharacterWord = Leading, animation: u8 = Next(0, 7), options: u8 = Options,
        };
    0x2C ACTOR_PERSIST "actor_persist" /// Keeps a character loaded.
        ActorPersist { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x2D ACTOR_TURN "actor_turn" /// Turns a character.
        ActorTurn {
            character: CharacterWord = Leading, control: u32 = Words, rest: &'a [u32] = Rest(Open),
        } open(Always);
    0x2E NOP_2E "nop_2e" [Script];
    0x2F ACTOR_ATTRIBUTES "actor_attributes" /// Changes a character's attributes.
        ActorAttributes { character: CharacterWord = Leading, parameters: [u32; 2] = Words };
    0x30 ACTOR_PLACE "actor_place"
        /// Moves a character. `placement` says what form the position in `rest` has.
        ActorPlace {
            placement: u8 = Arg(5, 7), character: CharacterWord = Leading,
            duration: u16 = Next(0, 15), options: u16 = Bits(16, 31), rest: &'a [u32] = Rest(Open),
        } open(Always);
    0x31 ACTOR_COLLISION "actor_collision" /// Sets how a character collides.
        ActorCollision {
            character: CharacterWord = Leading, options: u8 = Options, rest: &'a [u32] = Rest(Open),
        };
    0x32 ACTOR_TINT "actor_tint" /// Colours a character or a named part.
        ActorTint {
            character: CharacterWord = Leading, control: u32 = Words, duration: u32 = Words,
            name: Option<&'a ObjectName> = When(Is(0x06, 0x02)), rest: &'a [u32] = Rest(Open),
        } open(Always);
    0x33 ACTOR_EYES "actor_eyes" /// Moves a character's eyes.
        ActorEyes {
            character: CharacterWord = Leading, control: u32 = Words,
            movement: Option<f32> = Optional, options: u8 = Options,
        } open(Always);
    0x34 ACTOR_FACE "actor_face" /// Sets a character's expression.
        ActorFace { character: CharacterWord = Leading, parameters: [u32; 2] = Words };
    0x35 ACTOR_PARTS "actor_parts" /// Changes a character's parts.
        ActorParts {
            character: CharacterWord = Leading, mask: Option<u32> = Optional,
            rest: &'a [u32] = Rest(Open), options: u8 = Options,
        } open(Always);
    0x36 ACTOR_QUERY "actor_query" [SomeValues] /// Asks about a character.
        ActorQuery {
            character: CharacterWord = Leading, options: u8 = Options, rest: &'a [u32] = Rest(Open),
        };
    0x37 ACTOR_EFFECT "actor_effect" /// Shows an effect on a character.
        ActorEffect {
            character: CharacterWord = Leading, options: u8 = Options, rest: &'a [u32] = Rest(Open),
        };
    0x38 ACTOR_PARTICLES "actor_particles" /// Controls a character's particles.
        ActorParticles { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x39 EVENT_CAST "event_cast" /// Lists the characters of an event.
        EventCast { characters: &'a [CharacterWord] = Rest(Counted(0x1F)), options: u8 = Options };
    0x3A ACTOR_FOLLOW "actor_follow" /// Makes a character follow.
        ActorFollow { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x3B ACTOR_BLEND "actor_blend" /// Sets a character's blending.
        ActorBlend { character: CharacterWord = Leading, amount: f32 = Words };
    0x40 MAP_LOAD "map_load" [CurrentMap] /// Loads a map into a background slot.
        MapLoad {
            slot: u8 = Arg(0, 1),
            map: u16 = Next(0, 15) => [ReadsValue if Any(0x80), Map if Is(0x80, 0)],
            map_is_value: bool = Arg(7, 7),
        };
    0x41 MAP_RECHECK_PEOPLE "map_recheck_people" /// Checks again who is on the map.
        MapRecheckPeople;
    0x42 MAP_SETUP "map_setup" [StartsMap]
        /// Asks for the map's script 0, which the host starts after the frame.
        MapSetup;
    0x43 MAP_UNLOAD "map_unload" /// Unloads a map.
        MapUnload;
    0x44 MAP_SWITCH "map_switch" [CurrentMap] /// Switches to a loaded map.
        MapSwitch { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x45 MAP_ANIM_PLAY "map_anim_play" /// Plays an animation of the map.
        MapAnimPlay { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x46 MAP_ANIM_STOP "map_anim_stop" /// Stops an animation of the map.
        MapAnimStop { name: Option<&'a ObjectName> = When(Is(0x03, 0x01)), options: u8 = Options };
    0x47 MAP_SHOW "map_show" /// Shows or hides a part of the map.
        MapShow { name: Option<&'a ObjectName> = When(Is(0xC0, 0x40)), options: u8 = Options };
    0x48 TERRAIN_SHOW "terrain_show" /// Shows or hides a group of terrain.
        TerrainShow { group: u8 = Next(0, 7), options: u8 = Options };
    0x49 TERRAIN_PLACE "terrain_place" /// Moves a group of terrain.
        TerrainPlace { group: u32 = Words, position: &'a [f32; 3] = Words };
    0x4A SHAKE_SETTINGS "shake_settings" /// Sets how the map shakes.
        ShakeSettings {
            enable: bool = Words, attributes: Option<u32> = Optional,
            floats: Option<&'a [f32; 6]> = Optional,
        } open(Always);
    0x4B MAP_ANIM_SPEED "map_anim_speed" /// Sets the speed of an animation of the map.
        MapAnimSpeed { name: Option<&'a ObjectName> = When(Is(0x03, 0x01)), speed: f32 = Words };
    0x4C MAP_SETTINGS "map_settings"
        /// Changes settings of the map. Bits 1, 2 and 3 of `mask` have two, one and one words.
        MapSettings { mask: u32 = Words, rest: &'a [u32] = Rest(Open) } open(Always);
    0x4D MAP_TINT "map_tint" /// Colours the map or a named part.
        MapTint {
            control: u32 = Words, duration: u32 = Words,
            name: Option<&'a ObjectName> = When(Is(0x06, 0x02)), rest: &'a [u32] = Rest(Open),
        } open(Always);
    0x4E MAP_QUERY "map_query" [SomeValues] /// Asks about the map.
        MapQuery { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x4F MAP_OBJECT_CULLING "map_object_culling" /// Sets how the map's objects are culled.
        MapObjectCulling { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x50 CAMERA_PICK "camera_pick" /// Picks a camera.
        CameraPick { camera: u16 = Next(0, 15), target: u16 = Bits(16, 31) };
    0x51 CAMERA_MODE "camera_mode" /// Sets the camera's mode.
        CameraMode { mode: u8 = Arg(0, 3), parameter: Option<f32> = When(Is(0x0F, 3)) };
    0x52 CAMERA_POSE "camera_pose" /// Places the camera.
        CameraPose if Is(0x03, 1) {
            position: &'a [f32; 3] = Words, target: Option<&'a [f32; 3]> = When(Any(0x04)),
            number: Option<f32> = When(Any(0x08)), vector: Option<&'a [f32; 3]> = When(Any(0x10)),
        } open(Always)
        /// Sets the camera's pose without a plain position.
        CameraPoseOther { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x53 CAMERA_ANIM "camera_anim" /// Plays the camera's animation.
        CameraAnim {
            float_a: Option<f32> = When(Any(0x01)), float_b: Option<f32> = When(Any(0x02)),
            float_c: Option<f32> = When(Any(0x04)),
        };
    0x54 CAMERA_MOVE "camera_move" /// Moves the camera. `goal` says what form `rest` has.
        CameraMove {
            goal: u8 = Arg(5, 7), duration: f32 = Words,
            vector: Option<&'a [f32; 3]> = When(Any(0x0C)), rest: &'a [u32] = Rest(Open),
            options: u8 = Options,
        } open(Always);
    0x55 CAMERA_TRACK "camera_track" /// Makes the camera follow something.
        CameraTrack { control: u32 = Words, rest: &'a [u32] = Rest(Open) } open(Always);
    0x56 CAMERA_PATH "camera_path" /// Gives the camera a path, with two words for each point.
        CameraPath { points: &'a [u32] = Rest(Open) };
    0x57 SHAKE_START "shake_start" /// Shakes the camera.
        ShakeStart {
            control: u32 = Words, target: u32 = Words, floats: &'a [f32; 6] = Words,
        } open(Always);
    0x58 SHAKE_CLEAR "shake_clear" /// Ends the shaking.
        ShakeClear { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x59 CAMERA_RAMP "camera_ramp" /// Changes a setting of the camera gradually.
        CameraRamp {
            start: Option<u32> = When(Any(0x08)), parameters: [u32; 2] = Words,
            options: u8 = Options,
        };
    0x5A CAMERA_OPTIONS "camera_options" /// Sets the camera's options.
        CameraOptions { options: u8 = Options };
    0x60 TEXTURE_LOAD "texture_load" /// Loads a texture.
        TextureLoad { texture: u16 = Next(0, 15), group: u8 = Bits(16, 23) };
    0x61 OVERLAY_LOAD "overlay_load" /// Loads a screen overlay.
        OverlayLoad { file: u16 = Next(0, 15) };
    0x62 SPRITE_SET "sprite_set" /// Changes a sprite. `mask` says what `rest` holds.
        SpriteSet {
            mask: u16 = Next(0, 11), sprite: u8 = Bits(24, 31), rest: &'a [u32] = Rest(Open),
        } open(Always);
    0x63 OVERLAY_SLOTS "overlay_slots" /// Assigns overlay slots.
        OverlaySlots { first_and_count: Option<(u16, u16)> = When(Is(0x80, 0)) };
    0x64 OVERLAY_PLAY "overlay_play"
        /// Plays a sequence of an overlay. With bit 7 of arg, `offset` is not empty.
        OverlayPlay {
            file: u16 = Next(0, 15), sequence: u16 = Bits(16, 31),
            offset: &'a [u32] = Rest(OneIf(0x80)),
        };
    0x65 OVERLAY_STOP "overlay_stop" /// Stops an overlay.
        OverlayStop { file: u16 = Next(0, 15) };
    0x66 OVERLAY_PRIORITY "overlay_priority" /// Sets the priority of overlays.
        OverlayPriority { priority: u32 = Words };
    0x67 FADE "fade" /// Fades the screen over `duration` frames.
        Fade {
            duration: u16 = Next(0, 15), control: u16 = Bits(16, 31), extra: Option<u32> = Optional,
        };
    0x68 RENDER_SETTINGS "render_settings" /// Changes how the scene is drawn.
        RenderSettings { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x69 OVERLAY_OPTION "overlay_option" /// Sets an option of overlays.
        OverlayOption { options: u8 = Options };
    0x6A SPRITE_MOVE "sprite_move" /// Moves a sprite.
        SpriteMove { parameters: [u32; 4] = Words };
    0x70 MUSIC_PICK "music_pick" /// Picks the music.
        MusicPick { parameters: [u32; 2] = Words };
    0x71 MUSIC_PLAY "music_play" /// Plays the music.
        MusicPlay;
    0x72 MUSIC_STOP "music_stop" /// Stops or pauses the music.
        MusicStop { time: u16 = Next(0, 15), pause: bool = Arg(7, 7), options: u8 = Options };
    0x73 MUSIC_VOLUME "music_volume" /// Changes the music's volume.
        MusicVolume { volume: u16 = Next(0, 15), time: u16 = Bits(16, 31) };
    0x74 SOUND_LOAD "sound_load" /// Loads a bank of sounds.
        SoundLoad { file: u32 = Words };
    0x75 SOUND_PLAY "sound_play" /// Plays a sound. `placement` says what form `rest` has.
        SoundPlay {
            placement: u8 = Arg(6, 7), control: u32 = Words, sound: u32 = Words,
            volume: u32 = Words, rest: &'a [u32] = Rest(Open),
        } open(Always);
    0x76 SOUND_STOP "sound_stop" /// Stops a sound.
        SoundStop {
            sound: u16 = Next(0, 15), bank: u8 = Bits(16, 23), selector: u8 = Bits(24, 31),
        };
    0x78 SOUND_OPTION "sound_option" /// Sets an option of sound.
        SoundOption { options: u8 = Options };
    0x79 SOUND_LISTENER "sound_listener" /// Sets where sound is heard from.
        SoundListener { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x7A SOUND_STACK "sound_stack" /// Pushes or pops the sound settings.
        SoundStack { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x7C MOVIE_PLAY "movie_play" /// Plays a movie.
        MoviePlay {
            movie: u16 = Next(0, 15), first: u16 = Next(0, 15), second: u16 = Bits(16, 31),
            extra: u32 = Words,
        };
    0x7D MOVIE_STOP "movie_stop" /// Stops the movie.
        MovieStop;
    0x80 RUMBLE_LOAD "rumble_load" /// Loads rumble patterns.
        RumbleLoad { file: u16 = Next(0, 15) };
    0x81 RUMBLE_SEQUENCE "rumble_sequence" /// Plays a rumble pattern.
        RumbleSequence { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x82 RUMBLE_STOP "rumble_stop" /// Stops the pad's motors.
        RumbleStop;
    0x83 RUMBLE "rumble" /// Runs one of the pad's motors.
        Rumble { strength: u8 = Next(0, 7), motor: u8 = Bits(8, 8), duration: u16 = Bits(16, 31) };
    0x88 DIALOGUE_LOAD "dialogue_load" /// Loads a file of messages.
        DialogueLoad { file: u16 = Next(0, 15) };
    0x89 DIALOGUE "dialogue" /// Has a character speak a message.
        Dialogue {
            character: CharacterWord = Leading, message: u16 = Next(0, 15), options: u8 = Options,
        };
    0x8A LETTERBOX "letterbox" /// Shows or hides the black bars.
        Letterbox { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0x8B PORTRAIT "portrait" /// Controls a character's portrait.
        Portrait {
            character: CharacterWord = Leading, parameter: Option<f32> = When(Any(0x04)),
            options: u8 = Options,
        };
    0x8E TEXT_LAYOUT "text_layout" /// Sets where and how text is printed.
        TextLayout { position: u32 = Words, colour: u32 = Words, extra: u32 = Words };
    0x8F TEXT_PRINT "text_print"
        /// Prints text. A byte that is no part of a Shift-JIS letter is U+FFFD.
        TextPrint if Is(0xE0, 0) { text: &'a str = Rest(AtLeastOne) }
        /// Prints the value with this id.
        TextPrintValue if Is(0xE0, 0x20) {
            value: u16 = Next(0, 15) => [ReadsValue], width: u8 = Bits(16, 23),
        }
        /// The form that has nothing to print.
        TextPrintNothing if Is(0xE0, 0xE0)
        /// The forms whose meaning is not known.
        TextPrintOther if Any(0xE0) { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0xA0 FIGHTER_CONTROL "fighter_control" [Value(17)] /// Controls a fighter.
        FighterControl { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0xA1 NOP_A1 "nop_a1" [Script];
    0xC0 NPC_SCHEDULE "npc_schedule" [Lists] /// Changes a character's schedule list.
        NpcSchedule {
            character: CharacterWord = Leading, list: u16 = Next(0, 15), extra: u8 = Bits(16, 23),
        };
    0xC1 NPC_CHANGE_MAP "npc_change_map" [CurrentMap] /// Moves a character to another map.
        NpcChangeMap {
            character: CharacterWord = Leading,
            map: Option<u16> = When(Any(0x02)) => [ReadsValue if Any(0x04), Map if Is(0x04, 0)],
            map_is_value: bool = Arg(2, 2),
        };
    0xC2 NOP_C2 "nop_c2" [Script];
    0xC3 NPC_PERMISSIONS "npc_permissions" /// Sets what a character may do.
        NpcPermissions { character: CharacterWord = Leading, options: u8 = Options };
    0xC4 NPC_FIELDS "npc_fields" /// Changes a character's record.
        NpcFields { character: CharacterWord = Leading, parameters: Option<[u32; 2]> = Optional };
    0xC5 CLOCK_SET "clock_set" [Clock] /// Sets the clock.
        ClockSet { minute: u8 = Next(0, 7), hour: u8 = Bits(8, 15), day: u16 = Bits(16, 31) };
    0xC6 NPC_LINK "npc_link" /// Links characters.
        NpcLink { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0xC7 NPC_INCLUDE "npc_include" /// Includes a character.
        NpcInclude { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0xD0 FIGHTER_CREATE "fighter_create" /// Creates a fighter.
        FighterCreate {
            character: CharacterWord = Leading, options: u8 = Options, rest: &'a [u32] = Rest(Open),
        };
    0xD1 ACTOR_FIT_SCALE "actor_fit_scale"
        /// Scales a character to a named part, or to another character.
        ActorFitScale {
            character: CharacterWord = Leading, name: Option<&'a ObjectName> = When(Is(0x06, 0x02)),
            other: Option<CharacterWord> = Optional, options: u8 = Options,
        } open(Always);
    0xD2 FIGHTER_LIST "fighter_list" [Operands]
        /// Looks up a fighter, and writes the value with the id `result`.
        FighterList {
            character: CharacterWord = Leading, selector: u16 = Next(0, 15),
            result: u16 = Bits(16, 31) => [WritesValue],
        };
    0xD3 FIGHTER_CLONE "fighter_clone" [Value(17)] /// Copies a fighter, and writes value 17.
        FighterClone { character: CharacterWord = Leading };
    0xD4 FIGHTER_DISTANCE "fighter_distance" [Vectors]
        /// Works out a place at a distance, and writes it to the slot's vectors.
        FighterDistance {
            character: CharacterWord = Leading, other: Option<CharacterWord> = When(Any(0x02)),
            distance: f32 = Words,
        };
    0xD5 SPECIAL_EFFECT "special_effect" /// Plays a special effect.
        SpecialEffect {
            character: CharacterWord = Leading, options: u8 = Options, rest: &'a [u32] = Rest(Open),
        };
    0xD6 FIGHTER_MESSAGE "fighter_message" /// Shows a fighter's message.
        FighterMessage { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0xE0 SPAWN_BIND_FLAG "spawn_bind_flag" /// Ties a character's life to a flag.
        SpawnBindFlag { character: CharacterWord = Leading, flag: u16 = Next(0, 15) => [Flag] };
    0xE1 SPAWN_COUNT "spawn_count" [SomeValues] /// Counts spawned enemies.
        SpawnCount { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0xE2 SPAWN_SET_COUNT "spawn_set_count" /// Sets how many enemies spawn.
        SpawnSetCount { options: u8 = Options, rest: &'a [u32] = Rest(Open) };
    0xF0 MARKER "marker" [Script]
        /// Reports how far a schedule step has come, in hundredths of a percent.
        Progress { hundredths: u32 = Bits(8, 27) };
    0xFF NOP_FF "nop_ff" [Script];
}
