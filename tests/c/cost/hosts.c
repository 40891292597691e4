/* Runs COUNT steps of a sample with a host that does next to nothing: `hosts GAME COUNT`.
 * hosts.rs does the same in Rust. */
#include "../ferry.h"
#include "evd.h"
#include "mm2.h"

static uint32_t calls, sum;

static void report(uint64_t hash) {
    printf("State hash: %016" PRIx64 " after %" PRIu32 " calls, sum %" PRIu32 "\n", hash, calls, sum);
}

static void on_text(void *user, mm2_machine *machine, mm2_style style, const char *text, size_t length) {
    (void)user, (void)machine, (void)style, (void)text;
    calls++, sum += length;
}

/* A step walks to a cell of the village, scans it and answers until the script is over. */
static void play_mm2(long steps) {
    static const uint8_t cells[][2] = {{8, 8}, {8, 9}, {7, 8}, {6, 8}, {9, 8}, {9, 9}, {7, 9}, {8, 7}};
    mm2_machine *machine;
    mm2_request request;
    uint64_t hash;
    OK(mm2_machine_new(&(mm2_host){.text = on_text}, &machine));
    OK(mm2_enter_map(machine, 0, 8, 8, 0, NULL, 0));
    for (long step = 0; step < steps; step++) {
        OK(mm2_step_to(machine, cells[step % 8][0], cells[step % 8][1]));
        OK(mm2_scan(machine, (mm2_facing)(step / 8 % 4), &request));
        while (request.kind != MM2_REQUEST_NONE) {
            mm2_answer answer = MM2_ANSWER_CONTINUE;
            if (request.kind == MM2_REQUEST_MEMBER) answer = MM2_ANSWER_CANCEL;
            if (request.kind == MM2_REQUEST_YES_NO) answer = MM2_ANSWER_NO;
            OK(mm2_resume(machine, answer, &request));
        }
    }
    OK(mm2_state_hash(machine, &hash));
    report(hash);
    OK(mm2_machine_free(machine));
}

static void on_command(void *user, evd_machine *machine, const evd_command *command) {
    (void)user, (void)machine;
    calls++, sum += command->kind == EVD_COMMAND_DIALOGUE ? command->as.dialogue.message : command->opcode;
}

/* A step sets the pad and runs a frame. The player walks between the pier and the shed, and talks. */
static void play_evd(long steps) {
    static const uint16_t buttons[] = {0x2000, 0, 0x0020, 0, 0x2000, 0, 0x0080, 0};
    evd_machine *machine;
    uint8_t slot;
    uint64_t hash;
    OK(evd_machine_new(&(evd_host){.command = on_command}, &machine));
    OK(evd_start(machine, "1_01", NULL, &slot));
    for (long step = 0; step < steps; step++) {
        OK(evd_set_pad(machine, buttons[step % 8], buttons[step % 8]));
        OK(evd_frame(machine));
    }
    OK(evd_state_hash(machine, &hash));
    report(hash);
    OK(evd_machine_free(machine));
}

/* A step is a slice. */
static void play_sky(long steps) {
    sky_machine *machine = ferry_begin();
    for (long step = 0; step < steps; step++) ferry_slice(machine, step);
    ferry_end(machine);
}

int main(int count, char **arguments) {
    CHECK(count == 3);
    const char *game = arguments[1];
    (!strcmp(game, "mm2") ? play_mm2 : !strcmp(game, "evd") ? play_evd : play_sky)(atol(arguments[2]));
    return 0;
}
