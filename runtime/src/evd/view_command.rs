//! Engine commands with named fields.

use super::view::{Reader, views};
use super::{CharacterWord, Command, ObjectName, Opcode};

impl<'a> Command<'a> {
    /// The command with named fields, where its layout is known.
    ///
    /// ```
    /// use evrecomp_runtime::evd::{Command, CommandView, Opcode};
    ///
    /// let command = Command::new(Opcode::DIALOGUE, 1, &[265, 12]);
    /// let CommandView::Dialogue { character, message, .. } = command.view() else { panic!() };
    /// assert_eq!((character.code(), message), (265, 12));
    /// ```
    #[inline]
    pub fn view(&self) -> CommandView<'a> {
        let key = (self.opcode(), self.arg() >> 5);
        let held = self.header.into();
        CommandView::read(key, Reader::new(self.arg(), held, self.operands))
            .unwrap_or(CommandView::Other {})
    }
}

views! {
    /// What a [`Command`] tells the engine to do. The layouts come from community analysis of the
    /// game, and a field with a neutral name has no known meaning.
    ///
    /// Each field says where it comes from. Operands are taken in the order of the fields.
    ///
    /// | Source | Meaning |
    /// |---|---|
    /// | `arg(a, b)` | Bits `a` to `b` of the command's arg |
    /// | `next(a, b)` | Those bits of the next operand |
    /// | `bits(a, b)` | Those bits of the same operand, or of the header before the first |
    /// | `words()` | As many operands as the type needs |
    /// | `character()` | An operand if arg's bit 0 is set, else [`CharacterWord::DEFAULT`] |
    /// | `when(mask, v)`, `halves_when(mask, v)` | Present if `arg & mask == v` |
    /// | `when_any(mask)` | Present if `arg & mask != 0` |
    /// | `optional()`, `rest()` | Present if enough operands are left; all that are left |
    CommandView<'a> by (Opcode, u8);

    /// Switches the game's mode.
    (Opcode::GAME_MODE, _) => GameMode { mode: u8 = arg(0, 5) }
    /// Pushes or pops the settings of some subsystems.
    (Opcode::SCENE_STACK, _) => SceneStack {
        pop: bool = arg(0, 0), subsystems: u32 = words(), settings: Option<u32> = when(0x01, 0),
    }
    /// Sets a time source (`action` 0), copies it to a value (1) or loads it from one (2).
    (Opcode::TIME_SOURCE, _) => TimeSource {
        source: u8 = arg(0, 1), action: u8 = arg(2, 3), operand: u32 = words(),
    }
    /// Starts or stops the clock, as the command's arg says.
    (Opcode::CLOCK_RUN, _) => ClockRun {}
    /// Sets up the next battle. `rest` begins with a word for each finish check in use.
    (Opcode::BATTLE_PREPARE, _) => BattlePrepare {
        map_and_music: u32 = words(), options: u32 = words(), finish_checks: u32 = words(),
        rest: &'a [u32] = rest(),
    }
    /// Adds a character to the next battle.
    (Opcode::BATTLE_ROSTER_ADD, _) => BattleRosterAdd {
        character: CharacterWord = character(), parameters: [u32; 3] = words(),
    }
    /// Changes the party.
    (Opcode::PARTY_EDIT, _) => PartyEdit { action: u8 = arg(0, 1), id: u16 = next(0, 15) }
    /// Changes or counts what a character holds, and writes value 17.
    (Opcode::INVENTORY, _) => Inventory {
        action: u8 = arg(1, 2), character: CharacterWord = character(),
        item_and_count: Option<(u16, u16)> = halves_when(0x04, 0),
        extra: Option<u32> = when_any(0x20),
    }
    /// Sends a message to a window. Scripts poll value 18 for the reply.
    (Opcode::WINDOW_SEND, _) => WindowSend {
        window: u16 = next(0, 15), message: u16 = bits(16, 31), parameters: &'a [u32] = rest(),
    }
    /// Sets where the next map is entered.
    (Opcode::ENTRY_POSITION, _) => EntryPosition {
        context_and_stand: Option<u32> = when_any(0x03), first: Option<[f32; 3]> = when_any(0x04),
        second: Option<[f32; 3]> = when_any(0x08),
    }
    /// Sets a global float of unknown meaning.
    (Opcode::GLOBAL_FLOAT_A, _) => GlobalFloatA { number: f32 = words() }
    /// Loads a pack, or without `file` releases `slot`.
    (Opcode::PACK_FILE, _) => PackFile { slot: u8 = arg(4, 7), file: Option<u16> = when(0x01, 0) }
    /// Sets another global float of unknown meaning.
    (Opcode::GLOBAL_FLOAT_B, _) => GlobalFloatB { number: f32 = words() }
    /// Loads a character. `parameters` has a word for each bit of `mask`.
    (Opcode::ACTOR_LOAD, _) => ActorLoad {
        character: CharacterWord = character(), mask: u32 = words(), parameters: &'a [u32] = rest(),
    }
    /// Unloads a character. `detach` is the rest of the word, from bit 1.
    (Opcode::ACTOR_UNLOAD, _) => ActorUnload {
        character: CharacterWord = character(), delete: bool = next(0, 0),
        detach: u32 = bits(1, 31),
    }
    /// Shows or hides a character.
    (Opcode::ACTOR_SHOW, _) => ActorShow { character: CharacterWord = character() }
    /// Plays an animation.
    (Opcode::ACTOR_ANIMATE, _) => ActorAnimate {
        character: CharacterWord = character(), request: u32 = words(), animation: u32 = words(),
        float_a: Option<f32> = when_any(0x02), float_b: Option<f32> = when_any(0x04),
        float_c: Option<f32> = when_any(0x08), float_d: Option<f32> = when_any(0x10),
        extra: Option<u32> = when_any(0x20),
    }
    /// Changes how a character's animation plays.
    (Opcode::ACTOR_ANIM_SETTINGS, _) => ActorAnimSettings {
        character: CharacterWord = character(), control: u32 = words(),
        first: Option<f32> = optional(), second: Option<f32> = optional(),
    }
    /// Controls a character's secondary animation.
    (Opcode::ACTOR_SUB_ANIM, _) => ActorSubAnim { character: CharacterWord = character() }
    /// Attaches a character to another, or to a named part.
    (Opcode::ACTOR_ATTACH, _) => ActorAttach {
        character: CharacterWord = character(), parent: Option<CharacterWord> = when(0x12, 0x02),
        name: Option<ObjectName> = when(0x0C, 0x04),
    }
    /// Detaches a character.
    (Opcode::ACTOR_DETACH, _) => ActorDetach { character: CharacterWord = character() }
    /// Gives a character a path, with three words for each point.
    (Opcode::ACTOR_PATH, _) => ActorPath {
        character: CharacterWord = character(), points: &'a [u32] = rest(),
    }
    /// Pauses a character's movement.
    (Opcode::ACTOR_PAUSE_MOVE, _) => ActorPauseMove { character: CharacterWord = character() }
    /// Makes an animation ready.
    (Opcode::ACTOR_PREPARE_ANIM, _) => ActorPrepareAnim {
        character: CharacterWord = character(), animation: u8 = next(0, 7),
    }
    /// Turns a character.
    (Opcode::ACTOR_TURN, _) => ActorTurn {
        character: CharacterWord = character(), control: u32 = words(), rest: &'a [u32] = rest(),
    }
    /// Changes a character's attributes.
    (Opcode::ACTOR_ATTRIBUTES, _) => ActorAttributes {
        character: CharacterWord = character(), parameters: [u32; 2] = words(),
    }
    /// Moves a character. `placement` says what form the position in `rest` has.
    (Opcode::ACTOR_PLACE, _) => ActorPlace {
        placement: u8 = arg(5, 7), character: CharacterWord = character(),
        duration: u16 = next(0, 15), options: u16 = bits(16, 31), rest: &'a [u32] = rest(),
    }
    /// Colours a character or a named part.
    (Opcode::ACTOR_TINT, _) => ActorTint {
        character: CharacterWord = character(), control: u32 = words(), duration: u32 = words(),
        name: Option<ObjectName> = when(0x06, 0x02), rest: &'a [u32] = rest(),
    }
    /// Moves a character's eyes.
    (Opcode::ACTOR_EYES, _) => ActorEyes {
        character: CharacterWord = character(), control: u32 = words(),
        movement: Option<f32> = optional(),
    }
    /// Sets a character's expression.
    (Opcode::ACTOR_FACE, _) => ActorFace {
        character: CharacterWord = character(), parameters: [u32; 2] = words(),
    }
    /// Changes a character's parts.
    (Opcode::ACTOR_PARTS, _) => ActorParts {
        character: CharacterWord = character(), mask: Option<u32> = optional(),
        rest: &'a [u32] = rest(),
    }
    /// Lists the characters of an event, a word each.
    (Opcode::EVENT_CAST, _) => EventCast { count: u8 = arg(0, 4), characters: &'a [u32] = rest() }
    /// Sets a character's blending.
    (Opcode::ACTOR_BLEND, _) => ActorBlend {
        character: CharacterWord = character(), amount: f32 = words(),
    }
    /// Loads a map into a background slot.
    (Opcode::MAP_LOAD, _) => MapLoad {
        slot: u8 = arg(0, 1), map: u16 = next(0, 15), map_is_value: bool = arg(7, 7),
    }
    /// Checks again who is on the map.
    (Opcode::MAP_RECHECK_PEOPLE, _) => MapRecheckPeople {}
    /// Asks for the map's script 0, which the host starts after the frame.
    (Opcode::MAP_SETUP, _) => MapSetup {}
    /// Unloads a map.
    (Opcode::MAP_UNLOAD, _) => MapUnload {}
    /// Stops an animation of the map.
    (Opcode::MAP_ANIM_STOP, _) => MapAnimStop { name: Option<ObjectName> = when(0x03, 0x01) }
    /// Shows or hides a part of the map.
    (Opcode::MAP_SHOW, _) => MapShow { name: Option<ObjectName> = when(0xC0, 0x40) }
    /// Shows or hides a group of terrain.
    (Opcode::TERRAIN_SHOW, _) => TerrainShow { group: u8 = next(0, 7) }
    /// Moves a group of terrain.
    (Opcode::TERRAIN_PLACE, _) => TerrainPlace {
        group: u32 = words(), position: [f32; 3] = words(),
    }
    /// Sets how the map shakes.
    (Opcode::SHAKE_SETTINGS, _) => ShakeSettings {
        enable: bool = words(), attributes: Option<u32> = optional(),
        floats: Option<[f32; 6]> = optional(),
    }
    /// Sets the speed of an animation of the map.
    (Opcode::MAP_ANIM_SPEED, _) => MapAnimSpeed {
        name: Option<ObjectName> = when(0x03, 0x01), speed: f32 = words(),
    }
    /// Changes settings of the map. Bits 1, 2 and 3 of `mask` have two, one and one words.
    (Opcode::MAP_SETTINGS, _) => MapSettings { mask: u32 = words(), rest: &'a [u32] = rest() }
    /// Colours the map or a named part.
    (Opcode::MAP_TINT, _) => MapTint {
        control: u32 = words(), duration: u32 = words(),
        name: Option<ObjectName> = when(0x06, 0x02), rest: &'a [u32] = rest(),
    }
    /// Picks a camera.
    (Opcode::CAMERA_PICK, _) => CameraPick { camera: u16 = next(0, 15), target: u16 = bits(16, 31) }
    /// Sets the camera's mode.
    (Opcode::CAMERA_MODE, _) => CameraMode {
        mode: u8 = arg(0, 3), parameter: Option<f32> = when(0x0F, 3),
    }
    /// Plays the camera's animation.
    (Opcode::CAMERA_ANIM, _) => CameraAnim {
        float_a: Option<f32> = when_any(0x01), float_b: Option<f32> = when_any(0x02),
        float_c: Option<f32> = when_any(0x04),
    }
    /// Moves the camera. `goal` says what form `rest` has.
    (Opcode::CAMERA_MOVE, _) => CameraMove {
        goal: u8 = arg(5, 7), duration: f32 = words(), vector: Option<[f32; 3]> = when_any(0x0C),
        rest: &'a [u32] = rest(),
    }
    /// Makes the camera follow something.
    (Opcode::CAMERA_TRACK, _) => CameraTrack { control: u32 = words(), rest: &'a [u32] = rest() }
    /// Gives the camera a path, with two words for each point.
    (Opcode::CAMERA_PATH, _) => CameraPath { points: &'a [u32] = rest() }
    /// Shakes the camera.
    (Opcode::SHAKE_START, _) => ShakeStart {
        control: u32 = words(), target: u32 = words(), floats: [f32; 6] = words(),
    }
    /// Changes a setting of the camera gradually.
    (Opcode::CAMERA_RAMP, _) => CameraRamp {
        start: Option<u32> = when_any(0x08), parameters: [u32; 2] = words(),
    }
    /// Sets the camera's options from the command's arg.
    (Opcode::CAMERA_OPTIONS, _) => CameraOptions {}
    /// Loads a texture.
    (Opcode::TEXTURE_LOAD, _) => TextureLoad {
        texture: u16 = next(0, 15), group: u8 = bits(16, 23),
    }
    /// Loads a screen overlay.
    (Opcode::OVERLAY_LOAD, _) => OverlayLoad { file: u16 = next(0, 15) }
    /// Changes a sprite. `mask` says what `rest` holds.
    (Opcode::SPRITE_SET, _) => SpriteSet {
        mask: u16 = next(0, 11), sprite: u8 = bits(24, 31), rest: &'a [u32] = rest(),
    }
    /// Assigns overlay slots.
    (Opcode::OVERLAY_SLOTS, _) => OverlaySlots {
        first_and_count: Option<(u16, u16)> = halves_when(0x80, 0),
    }
    /// Plays a sequence of an overlay. With bit 7 of arg, `offset` is not empty.
    (Opcode::OVERLAY_PLAY, _) => OverlayPlay {
        file: u16 = next(0, 15), sequence: u16 = bits(16, 31), offset: &'a [u32] = rest(),
    }
    /// Stops an overlay.
    (Opcode::OVERLAY_STOP, _) => OverlayStop { file: u16 = next(0, 15) }
    /// Sets the priority of overlays.
    (Opcode::OVERLAY_PRIORITY, _) => OverlayPriority { priority: u32 = words() }
    /// Fades the screen over `duration` frames.
    (Opcode::FADE, _) => Fade {
        duration: u16 = next(0, 15), control: u16 = bits(16, 31), extra: Option<u32> = optional(),
    }
    /// Sets an option of overlays from the command's arg.
    (Opcode::OVERLAY_OPTION, _) => OverlayOption {}
    /// Moves a sprite.
    (Opcode::SPRITE_MOVE, _) => SpriteMove { parameters: [u32; 4] = words() }
    /// Picks the music.
    (Opcode::MUSIC_PICK, _) => MusicPick { parameters: [u32; 2] = words() }
    /// Plays the music.
    (Opcode::MUSIC_PLAY, _) => MusicPlay {}
    /// Stops or pauses the music.
    (Opcode::MUSIC_STOP, _) => MusicStop { time: u16 = next(0, 15), pause: bool = arg(7, 7) }
    /// Changes the music's volume.
    (Opcode::MUSIC_VOLUME, _) => MusicVolume { volume: u16 = next(0, 15), time: u16 = bits(16, 31) }
    /// Loads a bank of sounds.
    (Opcode::SOUND_LOAD, _) => SoundLoad { file: u32 = words() }
    /// Plays a sound. `placement` says what form `rest` has.
    (Opcode::SOUND_PLAY, _) => SoundPlay {
        placement: u8 = arg(6, 7), control: u32 = words(), sound: u32 = words(),
        volume: u32 = words(), rest: &'a [u32] = rest(),
    }
    /// Stops a sound.
    (Opcode::SOUND_STOP, _) => SoundStop {
        sound: u16 = next(0, 15), bank: u8 = bits(16, 23), selector: u8 = bits(24, 31),
    }
    /// Sets an option of sound from the command's arg.
    (Opcode::SOUND_OPTION, _) => SoundOption {}
    /// Plays a movie.
    (Opcode::MOVIE_PLAY, _) => MoviePlay {
        movie: u16 = next(0, 15), first: u16 = next(0, 15), second: u16 = bits(16, 31),
        extra: u32 = words(),
    }
    /// Stops the movie.
    (Opcode::MOVIE_STOP, _) => MovieStop {}
    /// Loads rumble patterns.
    (Opcode::RUMBLE_LOAD, _) => RumbleLoad { file: u16 = next(0, 15) }
    /// Stops the pad's motors.
    (Opcode::RUMBLE_STOP, _) => RumbleStop {}
    /// Runs one of the pad's motors.
    (Opcode::RUMBLE, _) => Rumble {
        strength: u8 = next(0, 7), motor: u8 = bits(8, 8), duration: u16 = bits(16, 31),
    }
    /// Loads a file of messages.
    (Opcode::DIALOGUE_LOAD, _) => DialogueLoad { file: u16 = next(0, 15) }
    /// Has a character speak a message.
    (Opcode::DIALOGUE, _) => Dialogue {
        character: CharacterWord = character(), message: u16 = next(0, 15),
    }
    /// Controls a character's portrait.
    (Opcode::PORTRAIT, _) => Portrait {
        character: CharacterWord = character(), parameter: Option<f32> = when_any(0x04),
    }
    /// Sets where and how text is printed.
    (Opcode::TEXT_LAYOUT, _) => TextLayout {
        position: u32 = words(), colour: u32 = words(), extra: u32 = words(),
    }
    /// Prints the Shift-JIS text in these little-endian words, up to a zero byte.
    (Opcode::TEXT_PRINT, 0) => TextPrint { text: &'a [u32] = rest() }
    /// Prints the value with this id.
    (Opcode::TEXT_PRINT, 1) => TextPrintValue { value: u16 = next(0, 15), width: u8 = bits(16, 23) }
    /// Changes a character's schedule list.
    (Opcode::NPC_SCHEDULE, _) => NpcSchedule {
        character: CharacterWord = character(), list: u16 = next(0, 15), extra: u8 = bits(16, 23),
    }
    /// Moves a character to another map.
    (Opcode::NPC_CHANGE_MAP, _) => NpcChangeMap {
        character: CharacterWord = character(), map: Option<u16> = when_any(0x02),
        map_is_value: bool = arg(2, 2),
    }
    /// Sets what a character may do, from the command's arg.
    (Opcode::NPC_PERMISSIONS, _) => NpcPermissions { character: CharacterWord = character() }
    /// Changes a character's record.
    (Opcode::NPC_FIELDS, _) => NpcFields {
        character: CharacterWord = character(), parameters: Option<[u32; 2]> = optional(),
    }
    /// Sets the clock.
    (Opcode::CLOCK_SET, _) => ClockSet {
        minute: u8 = next(0, 7), hour: u8 = bits(8, 15), day: u16 = bits(16, 31),
    }
    /// Scales a character to a named part, or to another character.
    (Opcode::ACTOR_FIT_SCALE, _) => ActorFitScale {
        character: CharacterWord = character(), name: Option<ObjectName> = when(0x06, 0x02),
        other: Option<CharacterWord> = optional(),
    }
    /// Looks up a fighter, and writes the value with the id `result`.
    (Opcode::FIGHTER_LIST, _) => FighterList {
        character: CharacterWord = character(), selector: u16 = next(0, 15),
        result: u16 = bits(16, 31),
    }
    /// Copies a fighter, and writes value 17.
    (Opcode::FIGHTER_CLONE, _) => FighterClone { character: CharacterWord = character() }
    /// Works out a place at a distance, and writes it to the slot's vectors.
    (Opcode::FIGHTER_DISTANCE, _) => FighterDistance {
        character: CharacterWord = character(), other: Option<CharacterWord> = when_any(0x02),
        distance: f32 = words(),
    }
    /// Ties a character's life to a flag.
    (Opcode::SPAWN_BIND_FLAG, _) => SpawnBindFlag {
        character: CharacterWord = character(), flag: u16 = next(0, 15),
    }
    /// Reports how far a schedule step has come, in hundredths of a percent.
    (Opcode::MARKER, _) => Progress { hundredths: u32 = bits(8, 27) }
}
