/* Runs slices of the Steel Sky sample. After each, the game moves to a new machine through a save state. */
#include "ferry.h"

int main(int count, char **arguments) {
    CHECK(count == 2);
    sky_machine *machine = ferry_begin();
    for (long slice = 0; slice < atol(arguments[1]); slice++) {
        uint8_t saved[8192];
        size_t size, threads;
        ferry_slice(machine, slice);
        OK(sky_save(machine, ferry_threads, COUNT(ferry_threads), saved, sizeof saved, &size));
        OK(sky_machine_free(machine));
        memset(ferry_threads, 0, sizeof ferry_threads);
        OK(sky_machine_new(&ferry_host, &machine));
        OK(sky_restore(machine, saved, size, ferry_threads, COUNT(ferry_threads), &threads));
        CHECK(threads == COUNT(ferry_threads));
    }
    ferry_end(machine);
    return 0;
}
