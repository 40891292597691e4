/* Every kind of misuse gets its error and changes nothing; and mods work. */
#include "check.h"
#include "mm2.h"

#define FAILS(code, words, call) CHECK((call) == MM2_ERROR_##code && strstr(mm2_last_error(), words))

static mm2_machine *machine;
static mm2_request request;
static mm2_state state;
static uint8_t bytes[4096];
static size_t size;
static char shown[300];
static int travels;

static uint64_t hash(mm2_machine *of) {
    uint64_t hash;
    OK(mm2_state_hash(of, &hash));
    return hash;
}

static void never_in_a_callback(void) {
    mm2_machine *copy;
    FAILS(IN_CALLBACK, "mm2_scan", mm2_scan(machine, MM2_FACING_NORTH, &request));
    FAILS(IN_CALLBACK, "callback", mm2_resume(machine, MM2_ANSWER_YES, &request));
    FAILS(IN_CALLBACK, "callback", mm2_machine_free(machine));
    FAILS(IN_CALLBACK, "callback", mm2_machine_clone(machine, &copy));
    FAILS(IN_CALLBACK, "callback", mm2_set_host(machine, NULL));
    FAILS(IN_CALLBACK, "callback", mm2_save(machine, bytes, sizeof bytes, &size));
    FAILS(IN_CALLBACK, "callback", mm2_restore(machine, bytes, 1));
    FAILS(IN_CALLBACK, "callback", mm2_load_file(machine, bytes, 1, false));
}

static void on_text(void *user, mm2_machine *caller, mm2_style style, const char *text, size_t length) {
    (void)user, (void)style;
    never_in_a_callback();
    FAILS(IN_CALLBACK, "callback", mm2_get_state(caller, &state));
    CHECK(strlen(text) == length && length < sizeof shown);
    strcpy(shown, text);
}

static void on_travel(void *user, mm2_machine *caller, uint8_t from) {
    (void)user, (void)from;
    never_in_a_callback();
    OK(mm2_set_variable(caller, MM2_VARIABLE_LEVITATING, ++travels));
}

static void nulls_and_ranges(void) {
    const uint64_t before = hash(machine);
    uint8_t byte;
    uint32_t number;
    FAILS(BAD_POINTER, "`machine` is null", mm2_scan(NULL, MM2_FACING_NORTH, &request));
    FAILS(BAD_POINTER, "`machine` is null", mm2_machine_new(NULL, NULL));
    FAILS(BAD_POINTER, "`request` is null", mm2_start(machine, MM2_SCRIPTS_PEDLAR, NULL));
    FAILS(BAD_POINTER, "`line` is null", mm2_resume_line(machine, NULL, &request));
    FAILS(BAD_POINTER, "`state` is null", mm2_set_state(machine, NULL));
    FAILS(BAD_POINTER, "`bytes` is null", mm2_restore(machine, NULL, 9));
    FAILS(BAD_POINTER, "`buffer` is null", mm2_save(machine, NULL, 9, &size));
    FAILS(OUT_OF_RANGE, "`bytes`", mm2_restore(machine, bytes, SIZE_MAX));
    FAILS(OUT_OF_RANGE, "UTF-8", mm2_resume_line(machine, "\xff", &request));
    FAILS(OUT_OF_RANGE, "`facing` cannot be 4", mm2_scan(machine, 4, &request));
    FAILS(OUT_OF_RANGE, "`x` is 16", mm2_step_to(machine, 16, 0));
    FAILS(OUT_OF_RANGE, "`y` cannot be 256", mm2_step_to(machine, 0, 256));
    FAILS(OUT_OF_RANGE, "`map` is 60", mm2_enter_map(machine, 60, 0, 0, 0, NULL, 0));
    FAILS(OUT_OF_RANGE, "`count`", mm2_enter_map(machine, 0, 0, 0, 0, bytes, 255));
    FAILS(OUT_OF_RANGE, "`script", mm2_start(machine, 71 * 256, &request));
    FAILS(OUT_OF_RANGE, "no variable 24", mm2_get_variable(machine, 24, &byte));
    FAILS(OUT_OF_RANGE, "`member` is 0", mm2_get_field(machine, 0, MM2_FIELD_GOLD, &number));
    FAILS(OUT_OF_RANGE, "`member` is 9", mm2_set_bits(machine, 9, MM2_BIT_ASLEEP, true));
    FAILS(OUT_OF_RANGE, "no field", mm2_get_field(machine, 1, 4 * 256 + 127, &number));
    FAILS(OUT_OF_RANGE, "`bits", mm2_set_bits(machine, 1, 130 * 256 + 1, true));
    FAILS(OUT_OF_RANGE, "65536", mm2_set_field(machine, 1, MM2_FIELD_GEMS, 65536));
    FAILS(OUT_OF_RANGE, "`size` is 9", mm2_set_state(machine, &(mm2_state){.size = 9, .year = 1}));
    FAILS(REFUSED, "no script is waiting", mm2_resume(machine, MM2_ANSWER_YES, &request));
    OK(mm2_machine_free(NULL));
    CHECK(hash(machine) == before);
}

static void members(void) {
    mm2_member member;
    bool on;
    OK(mm2_set_field(machine, 8, MM2_FIELD_GOLD, 0xfedcba98));
    OK(mm2_set_bits(machine, 8, MM2_BIT_ASLEEP | MM2_BIT_CURSED, true));
    OK(mm2_set_bits(machine, 8, MM2_BIT_CURSED, false));
    OK(mm2_get_bits(machine, 8, MM2_BIT_ASLEEP, &on));
    OK(mm2_get_member(machine, 8, &member));
    CHECK(on && member.record[38] == 0x10 && !memcmp(&member.record[102], "\xfe\xdc\xba\x98", 4));
}

static void waits_and_saves(void) {
    OK(mm2_start(machine, MM2_SCRIPTS_PEDLAR, &request));
    CHECK(request.kind == MM2_REQUEST_YES_NO && shown[0]);
    const uint64_t waiting = hash(machine);
    FAILS(REFUSED, "fitting answer", mm2_resume_line(machine, "YES", &request));
    FAILS(REFUSED, "fitting answer", mm2_scan(machine, MM2_FACING_NORTH, &request));

    size_t needed = 0;
    FAILS(SHORT_BUFFER, "needed", mm2_save(machine, NULL, 0, &needed));
    uint8_t *saved = malloc(needed);
    FAILS(SHORT_BUFFER, "needed", mm2_save(machine, saved + 1, needed - 1, &size));
    OK(mm2_save(machine, saved, needed, &size));
    CHECK(size == needed);
    for (size_t at = 0; at < needed; at++) {
        FAILS(BAD_SAVE, "save state", mm2_restore(machine, saved, at));
        saved[at] ^= 0x10;
        FAILS(BAD_SAVE, "save state", mm2_restore(machine, saved, needed));
        saved[at] ^= 0x10;
    }
    free(saved);
    size = read_file("mm2.mod", bytes, sizeof bytes);
    FAILS(BAD_MOD, "map_00, in which a script waits", mm2_load_file(machine, bytes, size, false));
    CHECK(hash(machine) == waiting);
    OK(mm2_resume(machine, MM2_ANSWER_NO, &request));
    while (request.kind != MM2_REQUEST_NONE) OK(mm2_resume(machine, MM2_ANSWER_CONTINUE, &request));
}

static void mods(void) {
    mm2_machine *plain;
    uint8_t byte;
    OK(mm2_machine_clone(machine, &plain));
    CHECK(hash(plain) == hash(machine));
    size = read_file("mm2.mod", bytes, sizeof bytes);
    FAILS(BAD_MOD, "offset", mm2_load_file(machine, bytes, 10, false));
    OK(mm2_load_file(machine, bytes, size, false));
    OK(mm2_enter_map(machine, 0, 1, 2, 0, NULL, 0));
    OK(mm2_scan(machine, MM2_FACING_WEST, &request));
    OK(mm2_get_variable(machine, MM2_VARIABLE_LEVITATING, &byte));
    CHECK(!strcmp(shown, "A mod.") && travels == 1 && byte == 1);

    OK(mm2_load_record(machine, 0, NULL, 0, false));
    FAILS(SCRIPT_FAULT, "past the end", mm2_scan(machine, MM2_FACING_WEST, &request));
    OK(mm2_set_host(plain, NULL));
    OK(mm2_start(plain, MM2_SCRIPTS_PEDLAR, &request));
    CHECK(request.kind == MM2_REQUEST_YES_NO);
    OK(mm2_machine_free(plain));
}

int main(void) {
    CHECK(!strcmp(mm2_last_error(), ""));
    OK(mm2_machine_new(&(mm2_host){.text = on_text, .travel = on_travel}, &machine));
    nulls_and_ranges();
    members();
    waits_and_saves();
    mods();
    return (int)mm2_machine_free(machine);
}
