//! What a port links to run the recompiled scripts of Beneath a Steel Sky.
//!
//! The port implements [`Host`], keeps a [`Thread`] for each level of each object, and calls
//! [`Game::run`](evrecomp_runtime::kit::Game::run) for a slice. `docs/sky.md` has an example.
#![no_std]

extern crate alloc;

mod interpreter;
mod new_game;
mod position;

pub use new_game::new_game;
pub use position::{thread_at, word_position};

/// This crate's files, which `evrecomp build` copies beside the code that it generates.
#[doc(hidden)]
pub const SOURCE: &[(&str, &str)] = &[
    ("interpreter.rs", include_str!("interpreter.rs")),
    ("lib.rs", include_str!("lib.rs")),
    ("new_game.rs", include_str!("new_game.rs")),
    ("position.rs", include_str!("position.rs")),
];

evrecomp_runtime::machine! {
    /// The script machine of Beneath a Steel Sky.
    Sky "sky";
    cells {
        /// A global variable.
        Var "variable" [u32; 838] {
            RESULT = 0, ROOM = 1, RUN_LIST = 2 => Object, MOUSE_LIST = 6 => Object,
            DRAW_LIST = 8 => Object, ME = 12 => Object, MOUSE_ENABLE = 13, MOUSE_LOCK = 14,
            BUTTON = 15, POINTED_AT = 17 => Object, POINTER_LEAVE_SCRIPT = 18 => ScriptId,
            POINTER_LABEL = 22 => Object, POINTER_X = 25, POINTER_Y = 26, FETCHED_X = 27,
            FETCHED_Y = 28, FETCHED_STILL = 29, FETCHED_ROOM = 30, COLLIDED = 37 => Object,
            LAYER_0 = 41, LAYER_1 = 42, LAYER_2 = 43, LAYER_3 = 44, LAYER_4 = 45, LAYER_5 = 46,
            LAYER_6 = 47,
            CHOSEN_LINE = 51, LINE_0 = 53, LINE_0_ANIMATION = 54, LINE_1 = 55,
            LINE_1_ANIMATION = 56, LINE_2 = 57, LINE_2_ANIMATION = 58, LINE_3 = 59,
            LINE_3_ANIMATION = 60, LINE_4 = 61, LINE_4_ANIMATION = 62, LINE_5 = 63,
            LINE_5_ANIMATION = 64, LINE_6 = 65, LINE_6_ANIMATION = 66, LINE_7 = 67,
            LINE_7_ANIMATION = 68,
            INVENTORY_0 = 69, INVENTORY_1 = 70, INVENTORY_2 = 71, INVENTORY_3 = 72,
            INVENTORY_4 = 73, INVENTORY_5 = 74, INVENTORY_6 = 75, INVENTORY_7 = 76,
            INVENTORY_8 = 77, INVENTORY_9 = 78, INVENTORY_10 = 79, INVENTORY_11 = 80,
            INVENTORY_12 = 81, INVENTORY_13 = 82, INVENTORY_14 = 83, INVENTORY_15 = 84,
            INVENTORY_16 = 85, INVENTORY_17 = 86, INVENTORY_18 = 87, INVENTORY_19 = 88,
            INVENTORY_20 = 89, INVENTORY_21 = 90, INVENTORY_22 = 91, INVENTORY_23 = 92,
            INVENTORY_24 = 93, INVENTORY_25 = 94, INVENTORY_26 = 95, INVENTORY_27 = 96,
            INVENTORY_28 = 97, INVENTORY_29 = 98,
            BAR_LENGTH = 100, BAR_SCROLL = 101, BAR_STATE = 102, ITEM_HELD = 103, RANDOM = 115,
            SECTION = 143,
        }
        /// A field of the object that is being run, by its byte offset.
        Field "field" [u16; 57] step 2 {
            MODE = 0, STATUS = 2, SIGNAL = 4, ROOM = 6, PLACE = 8 => Object, ROUTE_TABLE = 10,
            X = 14, Y = 16, FRAME = 18, NAME = 20 => Text, ENTER_SCRIPT = 22 => ScriptId,
            LEAVE_SCRIPT = 24 => ScriptId, CLICK_SCRIPT = 26 => ScriptId, HIT_X = 28, HIT_Y = 30,
            HIT_WIDTH = 32, HIT_HEIGHT = 34, ACTION_SCRIPT = 36 => ScriptId, VERB = 38,
            STATUS_BACK = 40, SCRATCH = 42, FLAG = 44, STILL = 46, LEVEL = 54,
            SCRIPT_0 = 56 => ScriptId, POSITION_0 = 58, SCRIPT_1 = 60 => ScriptId, POSITION_1 = 62,
            SCRIPT_2 = 64 => ScriptId, POSITION_2 = 66, SCRIPT_3 = 68 => ScriptId, POSITION_3 = 70,
            DIRECTION = 72 => Direction, BLOCKED_SCRIPT = 74 => ScriptId,
            BUMP_SCRIPT = 76 => ScriptId, OCCUPIED = 78, WATCHED = 80, WATCHED_WAS = 82,
            NEXT_SCRIPT = 84 => ScriptId, REQUEST = 86 => ScriptId, SPRITE_SET = 112,
        }
    }
    ids {
        /// The id of a character, door, animation, palette or list: `list * 4096 + index`.
        Object "object" { NONE = 0 }
        /// The number of a line or name. The words are in the original program.
        Text "line" {}
        /// The way that an object faces.
        Direction "direction" { UP = 0, DOWN = 1, LEFT = 2, RIGHT = 3 }
    }
    locals {
        /// What four commands get for a second argument if the script gives none.
        spare,
    }
    commands {
        /// Loads the files that `list` names, and those already wanted.
        0 go cache_chip(list: Object);
        /// Begins a new set of wanted files with those that `list` names.
        1 go cache_fast(list: Object);
        /// Puts the room on screen: by a slide if `scroll` is 123 or 321, otherwise by a fade.
        2 go draw_screen(palette: Object, scroll: u32);
        /// Looks for a route to the point. `STATUS_BACK` is then 1 if none was found.
        3 wait ar(x: u32, y: u32) writes [Field 40];
        /// Follows the route, and clears `STATUS_BACK` at its end.
        4 wait ar_animate() writes [Field 40];
        /// Puts the object to rest after this frame.
        5 go idle() writes [Field 0];
        /// Runs the `ACTION_SCRIPT` of `id`, one level up.
        6 wait interact(id: Object) writes [Field 54];
        /// Runs `script` one level up.
        7 wait start_sub(script: ScriptId) writes [Field 54];
        /// Makes `id` run `script` one level up.
        8 go they_start_sub(id: Object, script: ScriptId);
        /// Makes `script` the only one of `id`, and lets it run.
        9 go assign_base(id: Object, script: ScriptId);
        /// Shows the busy pointer.
        10 go disk_mouse();
        /// Shows the arrow pointer.
        11 go normal_mouse();
        /// Hides the pointer.
        12 go blank_mouse();
        /// Shows the cross pointer, or the item in hand.
        13 go cross_mouse();
        /// Shows the pointer for an exit to the right.
        14 go cursor_right();
        /// Shows the pointer for an exit to the left.
        15 go cursor_left();
        /// Shows the pointer for an exit downwards.
        16 go cursor_down();
        /// Shows the item in an open hand.
        17 go open_hand();
        /// Shows the item in a closed hand.
        18 go close_hand();
        /// Runs the script that leads to `place`, one level up, with `how` in `VERB`.
        19 wait get_to(place: Object, how: u32) reads [Field 8] writes [Field 38, Field 54];
        /// Makes the object stand still. May run other slices.
        20 wait set_to_stand() writes [Field 46];
        /// Turns the object, which waits if the turn is animated. May run other slices.
        21 maybe turn_to(direction: Direction) writes [Field 72];
        /// Counts the object in at the variable `address / 4`, and notes that in `OCCUPIED`.
        22 go arrived(address: u32) writes [Field 78];
        /// Counts the object out of the variable that it occupies, and stops watching.
        23 go leaving() reads [Field 78] writes [Field 78..=80];
        /// Puts `script` in place of this one, from the next frame.
        24 wait set_alternate(script: ScriptId);
        /// Puts `script` in place of the one that `id` runs.
        25 wait alt_set_alternate(id: Object, script: ScriptId);
        /// Switches `id` off, unless it is 0.
        26 go kill_id(id: Object);
        /// Disables the mouse, if it is not locked. May run other slices.
        27 go no_human() reads [Var 14];
        /// Enables the mouse, if it is not locked. May run other slices.
        28 go add_human() reads [Var 14];
        /// Enables the mouse buttons.
        29 go add_buttons() writes [Var 13];
        /// Disables the mouse buttons.
        30 go no_buttons() writes [Var 13];
        /// Locks the mouse as it is.
        31 go set_stop() writes [Var 14];
        /// Unlocks the mouse.
        32 go clear_stop() writes [Var 14];
        /// Shows the name of `id` at the pointer.
        33 go pointer_text(id: Object) writes [Var 22];
        /// Waits for the next frame.
        34 wait quit();
        /// Makes `id` say a line.
        35 wait speak_me(id: Object, text: Text, animation: u32);
        /// Makes `id` say a line, animated for the way that this object faces.
        36 wait speak_me_dir(id: Object, text: Text, animation: u32) reads [Field 72];
        /// Makes `id` say a line, and waits for its end.
        37 wait speak_wait(id: Object, text: Text, animation: u32);
        /// Makes `id` say a line, animated for the way that it faces, and waits for its end.
        38 wait speak_wait_dir(id: Object, text: Text, animation: u32);
        /// Offers the queued lines, if any, and waits for the choice. May run other slices.
        39 maybe chooser() reads [Var 53..=68] writes [Var 51];
        /// Draws the text object `id` in another colour.
        40 go highlight(id: Object, pen: u32);
        /// Removes the lines that can be clicked.
        41 go text_kill();
        /// Waits for a blocking object to move on.
        42 wait stop_mode();
        /// Runs `BLOCKED_SCRIPT` at once, one level up, because `id` is in the way.
        43 go we_wait(id: Object) reads [Field 74] writes [Field 54];
        /// Signals `value` to `id`, and waits a frame.
        44 wait send_sync(id: Object, value: u32) writes [Field 4];
        /// Signals `value` to `id`.
        45 go send_fast_sync(id: Object, value: u32) writes [Field 4];
        /// Asks `id` to run `script`.
        46 wait send_request(id: Object, script: ScriptId) writes [Field 86];
        /// Withdraws what `id` was asked to run.
        47 go clear_request(id: Object) writes [Field 86];
        /// Waits and switches to the requested script, if there is one.
        48 maybe check_request() reads [Field 86] writes [Field 54, Field 86];
        /// Fills the inventory bar from 30 variables, the first being `address / 4`.
        49 go start_menu(address: u32) writes [Var 100..=101];
        /// Deselects the inventory item `id`.
        50 go unhighlight(id: Object);
        /// Finds the direction in which `id` lies.
        51 go face_id(id: Object) writes [Field 42];
        /// Moves `id` to the front layer.
        52 go foreground(id: Object);
        /// Moves this object to the back layer.
        53 go background();
        /// Moves `id` to the back layer.
        54 go new_background(id: Object);
        /// Moves `id` to the layer that is sorted by depth.
        55 go sort(id: Object);
        /// Hides this object.
        56 go no_sprite_engine();
        /// Hides `id`.
        57 go no_sprites_a6(id: Object);
        /// Sets the fields of `id` that `table` lists.
        58 go reset_id(id: Object, table: Object);
        /// Makes this object block routes, or cease to.
        59 go toggle_grid();
        /// Waits for some frames.
        60 wait pause(frames: u32) writes [Field 44];
        /// Plays an animation that moves the object. May run other slices.
        61 wait run_anim_mod(animation: Object);
        /// Plays an animation on the spot. May run other slices.
        62 wait simple_mod(animation: Object);
        /// Plays an animation on the spot, until its end or a signal. May run other slices.
        63 wait run_frames(animation: Object) reads [Field 4];
        /// Waits for a signal, unless one has come.
        64 maybe await_sync() reads [Field 4];
        /// Switches to the next set of walking sprites.
        65 go inc_mega_set() writes [Field 112];
        /// Switches to the previous set of walking sprites.
        66 go dec_mega_set() writes [Field 112];
        /// Gives `id` this set of walking sprites.
        67 go set_mega_set(id: Object, set: u32);
        /// Sends the objects of one of the engine's lists to `room`.
        68 go move_items(list: u32, room: u32);
        /// Empties the queue of lines.
        69 go new_list() writes [Var 53..=68];
        /// Adds a line to the queue.
        70 go ask_this(text: Text, animation: u32) writes [Var 53..=68];
        /// Draws 16 random bits, and keeps those of `mask`.
        71 go random(mask: u32) writes [Var 115];
        /// Asks whether `id` is in `room`.
        72 go person_here(id: Object, room: u32) writes [Var 0];
        /// Makes `id` clickable, or no longer so.
        73 go toggle_mouse(id: Object);
        /// Makes `id` clickable.
        74 go mouse_on(id: Object);
        /// Makes `id` no longer clickable.
        75 go mouse_off(id: Object);
        /// Asks for the `X` of `id`.
        76 go fetch_x(id: Object) writes [Var 0];
        /// Asks for the `Y` of `id`.
        77 go fetch_y(id: Object) writes [Var 0];
        /// Asks for the value of the last rectangle of `table` around the point; 0 without one.
        78 go test_list(table: Object, x: u32, y: u32) writes [Var 0];
        /// Asks for the `PLACE` of `id`.
        79 go fetch_place(id: Object) writes [Var 0];
        /// Asks for the `X`, `Y`, `STILL` and `ROOM` of `id`.
        80 go custom_joey(id: Object) writes [Var 27..=30];
        /// Changes the colours.
        81 go set_palette(palette: Object);
        /// Puts a text on screen, and gives the id of its object.
        82 go text_module(layout: Object, text: Text) writes [Var 0];
        /// Renames `id`.
        83 go change_name(id: Object, text: Text);
        /// Loads a graphics file.
        84 go mini_load(file: u32);
        /// Drops the graphics files.
        85 go flush_buffers();
        /// Has no effect.
        86 go flush_chip();
        /// Asks where the pointer is.
        87 go save_coods() writes [Var 25..=26];
        /// Closes a row of cells to walkers.
        88 go plot_grid(x: u32, y: u32, width: u32);
        /// Opens a row of cells to walkers.
        89 go remove_grid(x: u32, y: u32, width: u32);
        /// Asks which frame of an eye looks at the player.
        90 go eyeball(table: Object) writes [Var 0];
        /// Shows the pointer for an exit upwards.
        91 go cursor_up();
        /// Ends a section of the game.
        92 go leave_section(section: u32);
        /// Begins a section of the game, with its sounds and grids.
        93 go enter_section(section: u32) writes [Var 143];
        /// Shows the panel for restoring a game.
        94 wait restore_game();
        /// Begins the game anew.
        95 wait restart_game();
        /// Begins a full-screen sequence.
        96 go new_swing_seq(file: u32);
        /// Returns when that sequence is over.
        97 go wait_swing_end();
        /// Notes that the opening scene has been played.
        98 go skip_intro_code();
        /// Blanks the screen.
        99 go blank_screen();
        /// Puts a credit on screen, and gives the id of its object.
        100 go print_credit(text: Text, unused: u32, y: u32) writes [Var 0];
        /// Shows a description for a moment. May run other slices.
        101 go look_at(text: Text, unused: u32, y: u32);
        /// Puts a line on the terminal.
        102 go linc_text_module(position: u32, text: Text, button: u32) writes [Var 646..=655];
        /// Removes every text.
        103 go text_kill2();
        /// Changes the font.
        104 go set_font(font: u32);
        /// Plays a sound.
        105 go start_fx(sound: u32, channel: u32);
        /// Silences the sounds.
        106 go stop_fx();
        /// Plays a tune.
        107 go start_music(tune: u32);
        /// Silences the music.
        108 go stop_music();
        /// Fades to black, or gets ready for a slide.
        109 go fade_down(scroll: u32);
        /// Fades or slides the picture in.
        110 go fade_up(palette: Object, scroll: u32);
        /// Ends the program.
        111 wait quit_to_dos();
        /// Holds the sounds.
        112 go pause_fx();
        /// Lets the sounds go on.
        113 go un_pause_fx();
        /// Prints three numbers, for debugging.
        114 go printf(a: u32, b: u32, c: u32);
    }
}
