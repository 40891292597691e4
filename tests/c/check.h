/* What the test programs share. */
#ifndef CHECK_H
#define CHECK_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
/* The call works. Every game's `OK` is 0. */
#define OK(call) CHECK((call) == 0)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    exit(EXIT_FAILURE);
}

/* How `replay` folds its stand-in engine into a machine's hash. */
static inline uint64_t mix(uint64_t hash, uint64_t word) {
    __extension__ unsigned __int128 product = hash ^ word ^ 0x243f6a8885a308d3u;
    product *= 0x9e3779b97f4a7c15u;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline size_t read_file(const char *path, uint8_t *buffer, size_t capacity) {
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t size = fread(buffer, 1, capacity, file);
    CHECK(size < capacity && fclose(file) == 0);
    return size;
}

/* Calls `input` with each line of a movie that is an input or a change, and its first word. */
static inline void each_input(const char *movie, void (*input)(const char *word, const char *line)) {
    char line[200], word[20], padded[24];
    FILE *file = fopen(movie, "r");
    CHECK(file);
    while (fgets(line, sizeof line, file)) {
        if (sscanf(line, "%19s", word) != 1 || word[0] == '#') continue;
        snprintf(padded, sizeof padded, " %s ", word);
        if (!strstr(" evrecomp game gates name assert checkpoint ", padded)) input(word, line);
    }
    fclose(file);
}

#endif
