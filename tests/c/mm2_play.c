/* Plays an MM2 movie with the stand-in engine of docs/replay.md, and prints the hash that `replay`
 * does. After each input, the game moves to a new machine through a save state. */
#include "check.h"
#include "mm2.h"

static mm2_machine *machine;
static mm2_facing facing;

static mm2_state state(void) {
    mm2_state state;
    OK(mm2_get_state(machine, &state));
    return state;
}

/* Stores the state, with what follows from the party's coming to its cell from the map `from`. */
static void arrive(mm2_state now, uint8_t from) {
    mm2_map map;
    if (now.screen != from) OK(mm2_enter_map(machine, now.screen, now.x, now.y, now.era, NULL, 0));
    OK(mm2_get_map(machine, &map));
    now.here = map.cells[now.y * 16 + now.x];
    now.gate = now.era;
    now.won = 0;
    OK(mm2_set_state(machine, &now));
}

static void travel(void *user, mm2_machine *caller, uint8_t from) {
    CHECK(user == &machine && caller == machine);
    arrive(state(), from);
}

static const mm2_host host = {.user = &machine, .travel = travel};

static void begin(uint32_t seed) {
    mm2_state now = state();
    now.random = seed, now.size = 6, now.x = now.y = 8, now.era = 9, now.year = 900;
    for (size_t era = 0; era < COUNT(now.days); era++) now.days[era] = 1;
    for (uint8_t number = 1; number <= 8; number++) {
        OK(mm2_set_member(machine, number, &(mm2_member){.roster = number - 1}));
        OK(mm2_set_field(machine, number, MM2_FIELD_CLASS, number - 1));
        OK(mm2_set_field(machine, number, MM2_FIELD_HIT_POINTS, 50));
        OK(mm2_set_field(machine, number, MM2_FIELD_GOLD, 100));
        OK(mm2_set_field(machine, number, MM2_FIELD_GEMS, 10));
    }
    arrive(now, UINT8_MAX);
}

static mm2_state without_loot(void) {
    mm2_state now = state();
    now.loot_gold = now.loot_gems = 0;
    memset(now.loot_items, 0, sizeof now.loot_items);
    return now;
}

/* Moves to the nearest other cell without an event; among equals, the lowest. */
static void flee(mm2_state *now) {
    mm2_map map;
    int best = 0, nearest = 99;
    OK(mm2_get_map(machine, &map));
    for (int cell = 0; cell < 256; cell++) {
        int distance = abs(cell % 16 - now->x) + abs(cell / 16 - now->y);
        if (map.cells[cell] < 0x80 && distance > 0 && distance < nearest) best = cell, nearest = distance;
    }
    now->x = best % 16, now->y = best / 16, now->moved = 1, now->here = map.cells[best];
}

/* The engine's main loop, until the player is needed. */
static void settle(mm2_request request) {
    for (bool wanted = true; wanted;) {
        switch (request.kind) {
        case MM2_REQUEST_YES_NO:
        case MM2_REQUEST_MEMBER:
        case MM2_REQUEST_LINE:
        case MM2_REQUEST_COMBAT:
            return;
        case MM2_REQUEST_NONE:
            OK(mm2_take_scan(machine, &wanted));
            if (wanted) OK(mm2_scan(machine, facing, &request));
            break;
        default:
            OK(mm2_resume(machine, MM2_ANSWER_CONTINUE, &request));
        }
    }
    mm2_state now = state();
    now.rescan = 0, facing = MM2_FACING_NORTH;
    OK(mm2_set_state(machine, &now));
}

static void save_and_restore(void) {
    uint8_t saved[4096];
    size_t size;
    OK(mm2_save(machine, saved, sizeof saved, &size));
    OK(mm2_machine_free(machine));
    OK(mm2_machine_new(&host, &machine));
    OK(mm2_restore(machine, saved, size));
}

static void input(const char *word, const char *line) {
    mm2_request request = {.kind = MM2_REQUEST_NONE};
    mm2_state now = without_loot();
    unsigned a, b;
    char text[11];
    if (sscanf(line, "seed %u", &a) == 1) {
        begin(a);
    } else if (sscanf(line, "go %u,%u %c", &a, &b, text) == 3) {
        facing = (mm2_facing)strcspn("nesw", (char[]){text[0], 0});
        now.x = a, now.y = b, now.moved = 0, now.rescan = 1;
        arrive(now, now.screen);
    } else if (sscanf(line, "member %u", &a) == 1) {
        OK(mm2_resume_member(machine, a, &request));
    } else if (sscanf(line, "say \"%10[^\"]", text) == 1) {
        OK(mm2_resume_line(machine, text, &request));
    } else if (!strcmp(word, "yes") || !strcmp(word, "no")) {
        OK(mm2_resume(machine, word[0] == 'y' ? MM2_ANSWER_YES : MM2_ANSWER_NO, &request));
    } else {
        CHECK(!strcmp(word, "win") || !strcmp(word, "flee"));
        if (word[0] == 'w') now.won = 1;
        else flee(&now);
        OK(mm2_set_state(machine, &now));
        OK(mm2_resume(machine, MM2_ANSWER_CONTINUE, &request));
    }
    settle(request);
    save_and_restore();
}

int main(int count, char **arguments) {
    uint64_t hash;
    uint8_t is_done;
    CHECK(count == 2);
    OK(mm2_machine_new(&host, &machine));
    each_input(arguments[1], input);
    OK(mm2_get_variable(machine, MM2_VARIABLES_QUEST_DONE, &is_done));
    CHECK(is_done);
    OK(mm2_state_hash(machine, &hash));
    printf("State hash: %016" PRIx64 "\n", mix(hash, facing << 1));
    return (int)mm2_machine_free(machine);
}
