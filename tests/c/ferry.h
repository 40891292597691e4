/* An engine for the Steel Sky sample. cost/hosts.rs has the same one in Rust. */
#include "check.h"
#include "sky.h"

/* The calls so far, from which the answers are made. */
static uint32_t ferry_calls;

static uint32_t ferry_call(void *user, sky_machine *machine, uint32_t command, const uint32_t *arguments, size_t count) {
    (void)user, (void)machine, (void)command, (void)arguments, (void)count;
    ferry_calls++;
    return 0;
}

static void ferry_random(void *user, sky_machine *machine, uint32_t mask) {
    (void)user;
    OK(sky_set_cell(machine, SKY_BANK_VAR, SKY_VAR_RANDOM, ++ferry_calls & mask));
}

static bool ferry_chooser(void *user, sky_machine *machine) {
    (void)user;
    OK(sky_set_cell(machine, SKY_BANK_VAR, SKY_VAR_CHOSEN_LINE, 10 + ++ferry_calls % 3));
    return true;
}

static void ferry_send_sync(void *user, sky_machine *machine, sky_object_id id, uint32_t value) {
    (void)user, (void)id;
    OK(sky_set_cell(machine, SKY_BANK_FIELD, SKY_FIELD_SIGNAL, value));
}

/* Runs a slice from inside a call, as the game's engine does. */
static bool ferry_turn_to(void *user, sky_machine *machine, sky_direction_id direction) {
    sky_thread inner = {.script = SKY_SCRIPTS_HAGGLE};
    bool is_suspended;
    (void)user, (void)direction;
    OK(sky_run(machine, &inner, &is_suspended));
    return is_suspended;
}

static const sky_host ferry_host = {
    .call = ferry_call, .random = ferry_random, .chooser = ferry_chooser, .send_sync = ferry_send_sync, .turn_to = ferry_turn_to,
};

static sky_thread ferry_threads[] = {
    {.script = SKY_SCRIPTS_FERRYWOMAN}, {.script = SKY_SCRIPTS_HAGGLE}, {.script = SKY_SCRIPTS_BOARD}, {.script = SKY_SCRIPTS_CROSSING},
};

static sky_machine *ferry_begin(void) {
    sky_machine *machine;
    OK(sky_machine_new(&ferry_host, &machine));
    OK(sky_set_cell(machine, SKY_BANK_VAR, SKY_VARIABLES_COINS, 50));
    return machine;
}

static void ferry_slice(sky_machine *machine, long number) {
    bool is_suspended;
    OK(sky_run(machine, &ferry_threads[number % COUNT(ferry_threads)], &is_suspended));
}

static void ferry_end(sky_machine *machine) {
    uint64_t hash;
    OK(sky_state_hash(machine, &hash));
    printf("State hash: %016" PRIx64 " after %" PRIu32 " calls\n", hash, ferry_calls);
    OK(sky_machine_free(machine));
}
