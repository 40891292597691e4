/* Commands arrive typed, misuse gets its error, a panic stays inside, and games share a program. */
#include "check.h"
#include "evd.h"
#include "mm2.h"

#define FAILS(code, words, call) CHECK((call) == EVD_ERROR_##code && strstr(evd_last_error(), words))

static evd_machine *machine;
static uint8_t bytes[4096], slot;
static size_t size;
static int commands, triggers, stops;

static void on_command(void *user, evd_machine *caller, const evd_command *command) {
    const evd_command_fields *as = &command->as;
    char text[40];
    uint32_t words[3];
    evd_slot about;
    (void)user;
    FAILS(IN_CALLBACK, "callback", evd_frame(caller));
    FAILS(IN_CALLBACK, "callback", evd_start(caller, "1_01", NULL, &slot));
    FAILS(IN_CALLBACK, "callback", evd_machine_free(caller));
    FAILS(IN_CALLBACK, "callback", evd_get_slot(caller, 0, &about));
    commands++;
    switch (command->kind) {
    case EVD_COMMAND_DIALOGUE:
        CHECK(as->dialogue.character == EVD_CHARACTERS_KEEPER && as->dialogue.message == 12);
        FAILS(SHORT_BUFFER, "3 are needed", evd_command_words(caller, words, 2, &size));
        OK(evd_command_words(caller, words, 3, &size));
        CHECK((words[0] & 0xff) == command->opcode && words[1] == 265 && words[2] == 12);
        OK(evd_command_text(caller, text, sizeof text, &size));
        CHECK(!strcmp(text, "dialogue[0x1] 0x109 0xc") && size == strlen(text) + 1);
        OK(evd_script_name(caller, EVD_SLOT_RUNNING, text, sizeof text, &size));
        OK(evd_get_slot(caller, EVD_SLOT_RUNNING, &about));
        CHECK(!strcmp(text, "mod") && about.number == 7 && about.character.id == 3 && about.offset == command->offset);
        OK(evd_set_value(caller, 1002, -5));
        break;
    case EVD_COMMAND_TEXT_PRINT:
        CHECK(!strcmp(as->text_print.text, "Ahoy"));
        break;
    case EVD_COMMAND_EVENT_CAST:
        CHECK(as->event_cast.characters_count == 2 && as->event_cast.characters[1] == 8);
        break;
    case EVD_COMMAND_ACTOR_ANIMATE:
        CHECK(as->actor_animate.animation == 6 && !as->actor_animate.has_extra && !as->actor_animate.has_floats[0]);
        CHECK(as->actor_animate.has_floats[1] && as->actor_animate.floats[1] == 2.5f);
        break;
    case EVD_COMMAND_ACTOR_ATTACH:
        CHECK(as->actor_attach.has_name && !strcmp(as->actor_attach.name, "sixteen_letters_"));
        break;
    default:
        CHECK(command->kind == EVD_COMMAND_TERRAIN_PLACE && as->terrain_place.position[2] == 3.0f);
        OK(evd_interrupt(caller));
    }
}

static bool on_trigger(void *user, evd_machine *caller, const evd_trigger *trigger) {
    int32_t number;
    (void)user;
    OK(evd_get_value(caller, 1002, &number));
    CHECK(trigger->kind == EVD_TRIGGER_DIALOGUE && number == -5);
    FAILS(IN_CALLBACK, "callback", evd_set_flag(caller, 1, true));
    FAILS(NOT_IN_CALLBACK, "`command`", evd_command_words(caller, NULL, 0, &size));
    return ++triggers == 2;
}

static void on_event(void *user, evd_machine *caller, const evd_event *event) {
    (void)user, (void)caller;
    stops += event->kind == EVD_EVENT_STOP && event->mode == EVD_MODE_EVENT && event->number == 4;
}

static void nulls_and_ranges(void) {
    evd_registers registers;
    int32_t number;
    FAILS(BAD_POINTER, "`machine` is null", evd_frame(NULL));
    FAILS(BAD_POINTER, "`script` is null", evd_start(machine, NULL, NULL, &slot));
    FAILS(NOT_FOUND, "\"1_99\"", evd_start(machine, "1_99", NULL, &slot));
    FAILS(REFUSED, "did not start", evd_start_number(machine, EVD_MODE_MAP, 9, NULL, &slot));
    FAILS(OUT_OF_RANGE, "no slot 48", evd_start(machine, "1_01", &(evd_start_options){.has_slot = true, .slot = 48}, &slot));
    FAILS(OUT_OF_RANGE, "no slot 48", evd_stop(machine, EVD_SLOT_COUNT));
    FAILS(OUT_OF_RANGE, "no flag 8192", evd_set_flag(machine, 8192, true));
    FAILS(OUT_OF_RANGE, "65537", evd_set_flag(machine, 65537, true));
    FAILS(OUT_OF_RANGE, "no value 256", evd_get_value(machine, 256, &number));
    FAILS(NOT_FOUND, "no script", evd_get_registers(machine, 0, &registers));
    FAILS(NOT_IN_CALLBACK, "no script is running", evd_get_value(machine, 1000, &number));
    FAILS(NOT_IN_CALLBACK, "no script is running", evd_interrupt(machine));
}

static void a_mod(void) {
    const evd_start_options options = {.character = {.id = 3}, .has_slot = true, .slot = 7};
    evd_registers registers;
    evd_slot about;
    uint32_t done;
    size_t length = read_file("evd.mod", bytes, sizeof bytes);
    FAILS(BAD_MOD, "offset", evd_load_script(machine, "mod", bytes, 3, false));
    FAILS(BAD_MOD, "patches", evd_load_script(machine, EVD_SCRIPTS_BROKEN, bytes, length, false));
    OK(evd_load_script(machine, "mod", bytes, length, false));
    OK(evd_start(machine, "mod", &options, &slot));
    OK(evd_run(machine, 100, &done));
    OK(evd_get_registers(machine, slot, &registers));
    CHECK(slot == 7 && done == 1 && commands == 6 && registers.locals[2] == -5);
    OK(evd_run(machine, 100, &done));
    OK(evd_get_slot(machine, slot, &about));
    CHECK(done == 100 && triggers == 2 && stops == 1 && !about.is_live);
}

static void another_game(void) {
    mm2_machine *other;
    OK(mm2_machine_new(NULL, &other));
    OK(mm2_save(other, bytes, sizeof bytes, &size));
    FAILS(BAD_SAVE, "another game", evd_restore(machine, bytes, size));
    OK(mm2_machine_free(other));
}

static void a_panic(void) {
    evd_machine *copy;
    uint64_t hash;
    OK(evd_machine_clone(machine, &copy));
    OK(evd_start(machine, EVD_SCRIPTS_BROKEN, NULL, &slot));
    FAILS(PANIC, "evd_frame: panicked: on purpose", evd_frame(machine));
    FAILS(PANIC, "an earlier call", evd_state_hash(machine, &hash));
    OK(evd_frame(copy));
    OK(evd_machine_free(copy));
}

int main(void) {
    OK(evd_machine_new(&(evd_host){.command = on_command, .trigger = on_trigger, .event = on_event}, &machine));
    nulls_and_ranges();
    a_mod();
    another_game();
    a_panic();
    return (int)evd_machine_free(machine);
}
