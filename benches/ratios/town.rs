//! A busy town of 48 scripts, written in the idioms of the game's own.

/// The assembly of one script of a kind.
type Script = fn(usize) -> String;

/// Start names and assembly texts.
pub fn scripts() -> Vec<(String, String)> {
    let kinds: [(usize, Script); 7] = [
        (1, director),
        (12, on_flag),
        (8, on_button),
        (8, on_clock),
        (10, on_timer),
        (6, on_window),
        (3, on_approach),
    ];
    let bodies = kinds.into_iter().flat_map(|(count, script)| (0..count).map(script));
    bodies
        .enumerate()
        .map(|(number, body)| (format!("1_{number:02}"), format!("evasm 1 evd\n{body}")))
        .collect()
}

/// So many beats of movement and speech, each with its wait.
fn scene(actor: usize, beats: usize) -> String {
    let beat = |beat: usize| {
        format!(
            "camera_pick {beat}\nactor_turn(1) {actor}, 0, 90\nactor_animate(1) {actor}, 0, {beat}\n\
             actor_face(1) {actor}, 2, 0\nsound_play 0, {beat}, 80\nvalue(40) += 1\n\
             dialogue(1) {actor}, {beat}\nwait dialogue\nwait {} frames\n",
            20 + 7 * (beat % 5)
        )
    };
    (0..beats).map(beat).collect()
}

/// Every two minutes a cutscene, after which another of the townsfolk has a part to play.
fn director(_: usize) -> String {
    let cues: String = (0..12)
        .map(|part| format!("marker {part}\nset flag({})\ngoto again\n", 100 + 37 * part))
        .collect();
    format!(
        "again:\nwait 7200 frames\nfade 30\nwait fade\n{}value(41) += 1\nvalue(41) %= 12\n\
         seek exact value(41)\ngoto again\n{cues}",
        scene(1, 24)
    )
}

fn on_flag(index: usize) -> String {
    let flag = 100 + 37 * index;
    format!(
        "idle:\nyield\nif !flag({flag}) goto idle\n{}clear flag({flag})\ngoto idle\n",
        scene(10 + index, 6)
    )
}

/// Only the one whom the player faces answers. Which that is moves on with each talk.
fn on_button(index: usize) -> String {
    format!(
        "idle:\nyield\nif !pressed(talk) goto idle\nif value(42) != {index} goto idle\n{}\
         value(42) += 1\nvalue(42) %= 8\nvalue(43) += 1\ngoto idle\n",
        scene(30 + index, 2)
    )
}

fn on_clock(index: usize) -> String {
    format!(
        "again:\nlocal0 += {}\nidle:\nyield\nif time(total) < local0 goto idle\n{}goto again\n",
        3600 * (3 + index),
        scene(40 + index, 1)
    )
}

/// Someone who fidgets every few seconds.
fn on_timer(index: usize) -> String {
    format!(
        "again:\nactor_animate(1) {0}, 0, 1\nwait {1} frames\nactor_turn(1) {0}, 0, 180\n\
         actor_animate(1) {0}, 0, 2\nwait {2} frames\ngoto again\n",
        50 + index,
        120 + 31 * index,
        200 + 47 * index
    )
}

/// Asks a window for its state in every frame, until it has been used so many times.
fn on_window(index: usize) -> String {
    format!(
        "again:\nlocal0 += {}\npoll:\nyield\nwindow_send {index}:1\nif value(18) < 0 goto poll\n\
         if value(43) < local0 goto poll\n{}goto again\n",
        10 + 3 * index,
        scene(60 + index, 1)
    )
}

/// Waits for the player, who never comes.
fn on_approach(index: usize) -> String {
    format!(
        "idle:\nyield\nif !near(hero, {}, 100) goto idle\n{}goto idle\n",
        70 + index,
        scene(70 + index, 3)
    )
}
