/* usage: grid_paths N. The self-avoiding paths between opposite corners of a grid of N by N vertices,
 * for N from 2 to 13, by the usual transfer method: a cell at a time, with a hash table of the edges that
 * cross the boundary, each 0 for none or else a bracket. The start's own path is a bracket of its own. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 Count;

enum { OPEN = 1, CLOSE = 2, START = 3, INDEX_BITS = 20 };

static struct {
    uint32_t keys[1 << INDEX_BITS];
    Count counts[1 << INDEX_BITS];
    uint32_t size;
} tables[2], *now = tables, *next = tables + 1;
static uint32_t places[1 << INDEX_BITS];

static void add(uint32_t key, Count count) {
    uint32_t place = key * 2654435761U >> (32 - INDEX_BITS);
    while (places[place] && next->keys[places[place] - 1] != key)
        place = (place + 1) % (1 << INDEX_BITS);
    if (!places[place]) {
        next->keys[next->size] = key;
        next->counts[next->size] = 0;
        places[place] = ++next->size;
    }
    next->counts[places[place] - 1] += count;
}

/* Gives another mark to the partner of the bracket at `at`. */
static uint32_t mark_partner(uint32_t key, int at, uint32_t mark) {
    const int step = (key >> 2 * at & 3) == OPEN ? 1 : -1;
    for (int depth = step; depth != 0;) {
        at += step;
        depth += ((key >> 2 * at & 3) == OPEN) - ((key >> 2 * at & 3) == CLOSE);
    }
    return (key & ~(3U << 2 * at)) | mark << 2 * at;
}

static void pass_cell(uint32_t key, Count count, int column, int can_go_down, int can_go_right) {
    const uint32_t left = key >> 2 * column & 3, up = key >> (2 * column + 2) & 3;
    const uint32_t others = ~(15U << 2 * column);
    if (!left && !up) {
        add(key, count);
        if (can_go_down && can_go_right)
            add(key | (uint32_t)(OPEN | CLOSE << 2) << 2 * column, count);
    } else if (!left || !up) {
        if (can_go_down)
            add((key & others) | (left | up) << 2 * column, count);
        if (can_go_right)
            add((key & others) | (left | up) << (2 * column + 2), count);
    } else if (left == CLOSE && up == OPEN) {
        add(key & others, count);
    } else if (left == START || (left == OPEN && up == OPEN)) {
        add(mark_partner(key, column + 1, left) & others, count);
    } else if (up == START || left == CLOSE) {
        add(mark_partner(key, column, up) & others, count);
    }
}

static void print(Count count) {
    if (count >= 10)
        print(count / 10);
    putchar('0' + (int)(count % 10));
}

int main(int count, char **arguments) {
    const int n = count == 2 ? (int)strtol(arguments[1], NULL, 10) : 0;
    if (n < 2 || n > 13)
        return 2;
    add(START, 1);
    for (int cell = 0; cell + 1 < n * n; cell++) {
        now = next;
        next = tables + (now == tables);
        next->size = 0;
        memset(places, 0, sizeof places);
        for (uint32_t i = 0; i < now->size; i++)
            pass_cell(now->keys[i] << (cell && cell % n == 0 ? 2 : 0), now->counts[i], cell % n,
                      cell / n + 1 < n, cell % n + 1 < n);
    }
    Count total = 0;
    for (uint32_t i = 0; i < next->size; i++)
        if (next->keys[i] == (uint32_t)START << 2 * n || next->keys[i] == (uint32_t)START
                                                                              << (2 * n - 2))
            total += next->counts[i];
    print(total);
    putchar('\n');
    return 0;
}
