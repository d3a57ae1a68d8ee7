/* The jobs of ../loops.py as a C programmer would write them. Usage: loops JOB N */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODULUS = 1000000007 };

static int64_t n;
static int64_t *memo; /* 0 where nothing is known yet */

static void *zeroed(int64_t count, size_t size) {
    void *block = calloc((size_t)count, size);
    if (!block)
        abort();
    return block;
}

static int64_t *words(int64_t count) {
    return zeroed(count, sizeof(int64_t));
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t sum_and_free(int64_t *items, int64_t count) {
    int64_t sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += items[i];
    free(items);
    return sum;
}

static int64_t chain_length(int64_t k) {
    const bool is_kept = k <= n;
    if (is_kept && memo[k] != 0)
        return memo[k];
    const int64_t length = 1 + chain_length(k % 2 == 0 ? k / 2 : 3 * k + 1);
    if (is_kept)
        memo[k] = length;
    return length;
}

static int64_t collatz(void) {
    memo = words(n + 1);
    memo[1] = 1;
    int64_t longest = 0;
    for (int64_t k = 1; k <= n; k++)
        longest = larger(longest, chain_length(k));
    return longest;
}

static int64_t routes(int64_t i, int64_t j) {
    if (i == 0 || j == 0)
        return 1;
    const int64_t at = i * (n + 1) + j;
    if (memo[at] == 0) {
        int64_t sum = routes(i - 1, j) + routes(i, j - 1);
        if (i * j % 3 == 0)
            sum += routes(i - 1, j - 1);
        memo[at] = sum % MODULUS + 1;
    }
    return memo[at] - 1;
}

static int64_t grid(void) {
    memo = words((n + 1) * (n + 1));
    return routes(n, n);
}

static int64_t tail(void) {
    int64_t hash = 0;
    for (int64_t i = n; i != 0; i--)
        hash = (hash * 31 + i) % 1000003;
    return hash;
}

static int64_t sieve(void) {
    int64_t *factors = words(n + 1);
    for (int64_t p = 2; p <= n; p++) {
        if (factors[p] != 0)
            continue;
        for (int64_t k = p; k <= n; k += p)
            if (factors[k] == 0)
                factors[k] = p;
    }
    return sum_and_free(factors, n + 1);
}

static int64_t knapsack(void) {
    memo = words(n + 1);
    int64_t *counts = memo;
    counts[0] = 1;
    for (int64_t coin = 1, top = n; coin <= top; coin++)
        for (int64_t amount = top; amount >= coin; amount--)
            counts[amount] = (counts[amount] + counts[amount - coin]) % MODULUS;
    return counts[n];
}

static int64_t placements(int64_t row, int64_t columns, int64_t rising, int64_t falling) {
    if (row == n)
        return 1;
    int64_t count = 0;
    for (int64_t column = 0; column < n; column++) {
        const int64_t bit = (int64_t)1 << column;
        if (((columns | rising | falling) >> column & 1) == 0)
            count += placements(row + 1, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
    }
    return count;
}

static int64_t queens(void) {
    return placements(0, 0, 0, 0);
}

static int64_t digits(void) {
    int64_t count = 0;
    for (int64_t k = 1; k <= n; k++) {
        int64_t squares = 0;
        for (int64_t rest = k; rest > 0; rest /= 10)
            squares += (rest % 10) * (rest % 10);
        count += squares % 7 == 0;
    }
    return count;
}

static int64_t wide(void) {
    __extension__ typedef __int128 Wide;
    Wide sum = 0;
    for (int64_t d = 1; d <= n; d++)
        sum += (Wide)d * d * (1000000000000000 / d);
    return (int64_t)(sum % 1000000000);
}

static int64_t mex(void) {
    int64_t *values = words(n + 1);
    for (int64_t k = 1; k <= n; k++) {
        bool taken[1024] = {false};
        for (int64_t root = 1; root * root <= k; root++)
            taken[values[k - root * root]] = true;
        int64_t least = 0;
        while (taken[least])
            least++;
        values[k] = least;
    }
    return sum_and_free(values, n + 1);
}

static int64_t root_of(int64_t *up, int64_t v) {
    for (; up[v] != v; v = up[v])
        up[v] = up[up[v]];
    return v;
}

static int64_t components(void) {
    int64_t *up = words(n), parts = n, x = 1;
    for (int64_t v = 0; v < n; v++)
        up[v] = v;
    for (int64_t edge = 1; edge <= n; edge++) {
        x = x * 48271 % 2147483647;
        const int64_t a = root_of(up, x % n);
        x = x * 48271 % 2147483647;
        const int64_t b = root_of(up, x % n);
        if (a != b) {
            up[a] = b;
            parts--;
        }
    }
    free(up);
    return parts;
}

typedef struct {
    int64_t first, second;
} Pair;

static bool precedes(Pair a, Pair b) {
    return a.first != b.first ? a.first < b.first : a.second < b.second;
}

static void heap_push(Pair *heap, int64_t *size, Pair item) {
    int64_t at = (*size)++;
    for (; at > 0 && precedes(item, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

static Pair heap_pop(Pair *heap, int64_t *size) {
    const Pair least = heap[0], last = heap[--*size];
    int64_t at = 0;
    for (int64_t child = 1; child < *size; at = child, child = 2 * at + 1) {
        child += child + 1 < *size && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return least;
}

static int64_t dijkstra(void) {
    int64_t *distances = words(n), size = 0;
    Pair *heap = zeroed(4 * n + 1, sizeof(Pair));
    for (int64_t v = 1; v < n; v++)
        distances[v] = 1000000000000000000;
    heap_push(heap, &size, (Pair){0, 0});
    while (size > 0) {
        const Pair nearest = heap_pop(heap, &size);
        const int64_t u = nearest.second;
        if (nearest.first > distances[u])
            continue;
        for (int64_t j = 1; j <= 4; j++) {
            const int64_t v = (u * j + j * j) % n, far = nearest.first + 1 + (u * u + j * v) % 1000;
            if (far < distances[v]) {
                distances[v] = far;
                heap_push(heap, &size, (Pair){far, v});
            }
        }
    }
    free(heap);
    return sum_and_free(distances, n);
}

/* Open addressing, at most half full. A cell holds its key plus one, and its value. */
typedef struct {
    Pair *cells;
    int bits;
    int64_t count;
} Map;

static Map map_new(int bits) {
    return (Map){zeroed((int64_t)1 << bits, sizeof(Pair)), bits, 0};
}

static void map_add(Map *map, int64_t key, int64_t amount) {
    const uint64_t capacity = (uint64_t)1 << map->bits;
    uint64_t at = (uint64_t)key * 0x9e3779b97f4a7c15 >> (64 - map->bits);
    while (map->cells[at].first != 0 && map->cells[at].first != key + 1)
        at = (at + 1) & (capacity - 1);
    map->count += map->cells[at].first == 0;
    map->cells[at] = (Pair){key + 1, (map->cells[at].second + amount) % MODULUS};
    if (2 * (uint64_t)map->count <= capacity)
        return;
    Map grown = map_new(map->bits + 1);
    for (uint64_t i = 0; i < capacity; i++)
        if (map->cells[i].first != 0)
            map_add(&grown, map->cells[i].first - 1, map->cells[i].second);
    free(map->cells);
    *map = grown;
}

static int64_t states(void) {
    Map counts = map_new(4);
    map_add(&counts, 0, 1);
    for (int64_t place = 1; place <= n; place++) {
        Map next = map_new(counts.bits);
        for (int64_t i = 0; i < (int64_t)1 << counts.bits; i++) {
            const int64_t key = counts.cells[i].first - 1;
            for (int64_t d = 0; key >= 0 && d <= 9; d++)
                map_add(&next, (key / 97 + d) * 97 + (key % 97 * 10 + d) % 97,
                        counts.cells[i].second);
        }
        free(counts.cells);
        counts = next;
    }
    int64_t sum = 0;
    for (int64_t i = 0; i < (int64_t)1 << counts.bits; i++)
        if (counts.cells[i].first % 970 == 1)
            sum += counts.cells[i].second;
    free(counts.cells);
    return sum % MODULUS;
}

static int64_t table(void) {
    int64_t **rows = (int64_t **)zeroed(n + 1, sizeof(int64_t *));
    rows[0] = words(2);
    rows[0][0] = 1;
    for (int64_t i = 1; i <= n; i++) {
        rows[i] = words(i + 2);
        for (int64_t j = 1; j <= i; j++)
            rows[i][j] = (rows[i - 1][j - 1] + (i + j * j) * rows[i - 1][j]) % MODULUS;
    }
    const int64_t sum = sum_and_free(rows[n], n + 2);
    for (int64_t i = 0; i < n; i++)
        free(rows[i]);
    free((void *)rows);
    return sum % MODULUS;
}

static int64_t common_length(const int64_t *a, const int64_t *b, int64_t i, int64_t j) {
    if (i == 0 || j == 0)
        return 0;
    const int64_t at = i * (n + 1) + j;
    if (memo[at] == 0)
        memo[at] = 1 + (a[i] == b[j]
                            ? common_length(a, b, i - 1, j - 1) + 1
                            : larger(common_length(a, b, i - 1, j), common_length(a, b, i, j - 1)));
    return memo[at] - 1;
}

static int64_t subsequence(void) {
    int64_t *a = words(n + 1), *b = words(n + 1);
    for (int64_t i = 0; i <= n; i++) {
        a[i] = i * i % 1009 % 4;
        b[i] = i * i % 1013 % 4;
    }
    memo = words((n + 1) * (n + 1));
    const int64_t length = common_length(a, b, n, n);
    free(a);
    free(b);
    return length;
}

static int64_t gcd(int64_t a, int64_t b) {
    return b == 0 ? a : gcd(b, a % b);
}

static int64_t coprime(void) {
    int64_t count = 0;
    for (int64_t a = 1; a <= n; a++)
        for (int64_t b = 1; b <= a; b++)
            count += gcd(a * a + b, b * b + a) == 1;
    return count;
}

static int64_t division_steps(int64_t a, int64_t b) {
    return b == 0 ? 0 : 1 + division_steps(b, a % b);
}

static int64_t euclid(void) {
    int64_t sum = 0;
    for (int64_t a = 1; a <= n; a++)
        for (int64_t b = 1; b <= a; b++)
            sum += division_steps(a, b);
    return sum;
}

static int64_t repeat(int64_t (*step)(int64_t, int64_t), int64_t x) {
    for (int64_t i = 1; i <= n; i++)
        x = step(x, i);
    return x;
}

static int64_t square_and_add(int64_t x, int64_t i) {
    return (x * x + i) % 1000003;
}

static int64_t apply(void) {
    return repeat(square_and_add, 2);
}

static const struct {
    const char *name;
    int64_t (*run)(void);
} JOBS[] = {
    {"collatz", collatz},   {"grid", grid},
    {"tail", tail},         {"sieve", sieve},
    {"knapsack", knapsack}, {"queens", queens},
    {"digits", digits},     {"wide", wide},
    {"mex", mex},           {"components", components},
    {"dijkstra", dijkstra}, {"states", states},
    {"table", table},       {"subsequence", subsequence},
    {"coprime", coprime},   {"euclid", euclid},
    {"apply", apply},
};

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 3 && i < sizeof JOBS / sizeof *JOBS; i++) {
        if (strcmp(argv[1], JOBS[i].name) == 0) {
            n = strtoll(argv[2], NULL, 10);
            printf("%lld\n", (long long)JOBS[i].run());
            return 0;
        }
    }
    return 2;
}
