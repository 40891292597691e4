/* Plays the EVD sample's movie with as much of the stand-in engine of docs/replay.md as it needs,
 * and prints the hash that `replay` does. After each input, the game moves to a new machine through
 * a save state. */
#include "check.h"
#include "evd.h"

enum { HERO = 1 };

static evd_machine *machine;

static struct engine {
    bool is_dialogue_open;
    int32_t items[64];      /* The hero's. */
    int32_t properties[16]; /* The hero's. */
    uint32_t position_word; /* The one stand position that is written. */
    int32_t position;
} engine;

static void expect_hero(uint32_t word) {
    evd_character who;
    bool is_known;
    OK(evd_resolve(machine, word, &who, &is_known));
    CHECK(is_known && (who.id == HERO || who.id == 0));
}

static void on_command(void *user, evd_machine *caller, const evd_command *command) {
    if (command->kind != EVD_COMMAND_INVENTORY) return;
    const evd_inventory_command *inventory = &command->as.inventory;
    expect_hero(inventory->character);
    CHECK(inventory->has_item_and_count && inventory->item_and_count[0] < COUNT(engine.items));
    int32_t *held = &((struct engine *)user)->items[inventory->item_and_count[0]];
    int32_t count = inventory->item_and_count[1], gives = inventory->action == EVD_INVENTORY_GIVE;
    int32_t result = gives ? count : *held >= count;
    if (result) *held += gives ? count : -count;
    OK(evd_set_value(caller, 17, result));
}

static int32_t on_number(void *user, evd_machine *caller, const evd_query *query) {
    (void)user, (void)caller;
    if (query->kind != EVD_QUERY_CARRIED) return 0;
    expect_hero(query->as.carried.character);
    return engine.items[query->as.carried.item];
}

static bool on_trigger(void *user, evd_machine *caller, const evd_trigger *trigger) {
    (void)user, (void)caller;
    return trigger->kind != EVD_TRIGGER_DIALOGUE || !engine.is_dialogue_open;
}

static int32_t *property(evd_domain domain, uint32_t word) {
    if (domain == EVD_DOMAIN_POSITION) return engine.position_word = word, &engine.position;
    CHECK(domain == EVD_DOMAIN_CHARACTER && word >> 24 < COUNT(engine.properties));
    expect_hero(word);
    return &engine.properties[word >> 24];
}

static int32_t on_read(void *user, evd_machine *caller, evd_domain domain, uint32_t word) {
    (void)user, (void)caller;
    return *property(domain, word);
}

static void on_write(void *user, evd_machine *caller, evd_domain domain, uint32_t word, int32_t number) {
    (void)user, (void)caller;
    *property(domain, word) = number;
}

static const evd_host host = {
    .user = &engine, .command = on_command, .number = on_number, .trigger = on_trigger, .read = on_read, .write = on_write,
};

static void pad(uint16_t buttons, unsigned frames) {
    for (evd_state state; frames > 0; frames--) {
        OK(evd_get_state(machine, &state));
        OK(evd_set_pad(machine, buttons, buttons & ~state.held));
        OK(evd_frame(machine));
        OK(evd_set_pad(machine, buttons, 0));
    }
}

static uint16_t button(const char *name) {
    if (!strcmp(name, "right")) return EVD_BUTTON_RIGHT;
    if (!strcmp(name, "left")) return EVD_BUTTON_LEFT;
    if (!strcmp(name, "talk")) return EVD_BUTTON_CIRCLE;
    CHECK(!strcmp(name, "cross"));
    return EVD_BUTTON_CROSS;
}

static void input(const char *word, const char *line) {
    static uint8_t saved[1 << 16];
    unsigned number = 1;
    char name[20];
    uint8_t slot;
    size_t size;
    if (sscanf(line, "seed %u", &number) == 1) {
        OK(evd_set_state(machine, &(evd_state){.random = number, .clock_running = true, .hero = HERO, .party = {HERO}}));
    } else if (sscanf(line, "start %19s", name) == 1) {
        OK(evd_start(machine, name, NULL, &slot));
    } else if (sscanf(line, "pad %19s x%u", name, &number) >= 1) {
        pad(button(name), number);
    } else if (sscanf(line, "set trigger[4] = %u", &number) == 1) {
        engine.is_dialogue_open = !number;
    } else {
        CHECK(!strcmp(word, "wait") && sscanf(line, "wait %u", &number) == 1);
        pad(0, number);
    }
    OK(evd_save(machine, saved, sizeof saved, &size));
    OK(evd_machine_free(machine));
    OK(evd_machine_new(&host, &machine));
    OK(evd_restore(machine, saved, size));
}

/* An entry of the stand-in engine's table. Those that are 0 are left out. */
static uint64_t with_entry(uint64_t hash, uint64_t tag, uint64_t first, uint64_t second, int32_t number) {
    return number ? mix(mix(hash, tag << 32 | (uint32_t)number), first << 32 | second) : hash;
}

int main(int count, char **arguments) {
    uint64_t hash;
    bool is_done;
    CHECK(count == 2);
    OK(evd_machine_new(&host, &machine));
    each_input(arguments[1], input);
    OK(evd_get_flag(machine, EVD_FLAGS_QUEST_DONE, &is_done));
    CHECK(is_done && !engine.is_dialogue_open);
    OK(evd_state_hash(machine, &hash));
    for (uint32_t index = 0; index < COUNT(engine.properties); index++) {
        hash = with_entry(hash, 0x400 | EVD_DOMAIN_CHARACTER, index << 24 | HERO, 0, engine.properties[index]);
    }
    hash = with_entry(hash, 0x400 | EVD_DOMAIN_POSITION, engine.position_word, 0, engine.position);
    for (size_t item = 0; item < COUNT(engine.items); item++) hash = with_entry(hash, 0x700, HERO, item, engine.items[item]);
    printf("State hash: %016" PRIx64 "\n", hash);
    return (int)evd_machine_free(machine);
}
