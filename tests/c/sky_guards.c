/* A game of the kit: threads and cells are checked, and a callback can run scripts but no more. */
#include "check.h"
#include "sky.h"

#define FAILS(code, words, call) CHECK((call) == SKY_ERROR_##code && strstr(sky_last_error(), words))

static uint8_t bytes[8192];
static size_t size;
static uint32_t last_command, last_argument;

static uint32_t on_call(void *user, sky_machine *machine, uint32_t command, const uint32_t *arguments, size_t count) {
    uint32_t script;
    (void)user;
    FAILS(IN_CALLBACK, "callback", sky_machine_free(machine));
    FAILS(IN_CALLBACK, "callback", sky_set_host(machine, NULL));
    FAILS(IN_CALLBACK, "callback", sky_save(machine, NULL, 0, bytes, sizeof bytes, &size));
    FAILS(IN_CALLBACK, "callback", sky_load_source(machine, 0, NULL, 0, false));
    OK(sky_running_script(machine, &script));
    CHECK(script == SKY_SCRIPTS_CROSSING && count == 1);
    last_command = command, last_argument = arguments[0];
    return 0;
}

int main(void) {
    sky_machine *machine;
    sky_thread thread = {.script = SKY_SCRIPTS_CROSSING}, other;
    uint32_t value, fields[58] = {[7] = 9};
    bool waits;
    OK(sky_machine_new(&(sky_host){.call = on_call}, &machine));
    OK(sky_get_cell(machine, SKY_BANK_VAR, SKY_VAR_RUN_LIST, &value));
    CHECK(value == 141);

    FAILS(OUT_OF_RANGE, "no bank 2", sky_get_cell(machine, 2, 0, &value));
    FAILS(OUT_OF_RANGE, "no cell 838", sky_get_cell(machine, SKY_BANK_VAR, 838, &value));
    FAILS(OUT_OF_RANGE, "no cell 15", sky_set_cell(machine, SKY_BANK_FIELD, 15, 0));
    FAILS(OUT_OF_RANGE, "65536", sky_set_cell(machine, SKY_BANK_FIELD, SKY_FIELD_X, 65536));
    FAILS(OUT_OF_RANGE, "only 57", sky_set_bank(machine, SKY_BANK_FIELD, fields, 58));
    FAILS(SHORT_BUFFER, "838", sky_get_bank(machine, SKY_BANK_VAR, fields, 58, &size));
    FAILS(NOT_IN_CALLBACK, "no script is running", sky_running_script(machine, &value));
    OK(sky_set_bank(machine, SKY_BANK_FIELD, fields, 57));
    OK(sky_get_cell(machine, SKY_BANK_FIELD, SKY_FIELD_X, &value));
    CHECK(value == 9);

    FAILS(BAD_POINTER, "`thread` is null", sky_run(machine, NULL, &waits));
    FAILS(NOT_FOUND, "no script 99", sky_run(machine, &(sky_thread){.script = 99}, &waits));
    OK(sky_run(machine, &thread, &waits));
    CHECK(waits && last_command == SKY_COMMAND_RUN_FRAMES && last_argument == SKY_OBJECTS_ROWING);
    OK(sky_thread_at(machine, thread.script, thread.offset, &other));
    CHECK(!memcmp(&other, &thread, sizeof thread));
    other.offset += 2;
    FAILS(OUT_OF_RANGE, "never waits", sky_run(machine, &other, &waits));
    other.step = 1;
    FAILS(OUT_OF_RANGE, "never waits", sky_run(machine, &other, &waits));
    other.code = 0;
    FAILS(OUT_OF_RANGE, "thread_at", sky_run(machine, &other, &waits));

    size_t count;
    OK(sky_save(machine, &thread, 1, bytes, sizeof bytes, &size));
    FAILS(SHORT_BUFFER, "1 are needed", sky_restore(machine, bytes, size, NULL, 0, &count));
    FAILS(BAD_SAVE, "damaged", sky_restore(machine, bytes, size - 1, &other, 1, &count));

    /* A mod: the same scripts, with a word after the last. */
    size = read_file(SKY_MODULE, bytes, sizeof bytes);
    bytes[size] = bytes[size + 1] = 0;
    OK(sky_load_source(machine, 0, bytes, size + 2, false));
    FAILS(REFUSED, "other bytecode", sky_run(machine, &thread, &waits));
    other = (sky_thread){.script = SKY_SCRIPTS_CROSSING};
    OK(sky_run(machine, &other, &waits));
    CHECK(waits && other.offset == thread.offset && other.code != thread.code);
    return (int)sky_machine_free(machine);
}
