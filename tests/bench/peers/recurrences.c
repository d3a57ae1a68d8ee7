/* The plain loops for three holonomic sequences modulo 2^61 - 1. Divisions are saved up for the end. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide;
static const uint64_t P = (UINT64_C(1) << 61) - 1;

static uint64_t add(uint64_t a, uint64_t b) {
    return a + b >= P ? a + b - P : a + b;
}

static uint64_t mul(uint64_t a, uint64_t b) {
    const wide product = (wide)a * b;
    return add((uint64_t)product & P, (uint64_t)(product >> 61));
}

static uint64_t divide(uint64_t a, uint64_t b) {
    for (uint64_t exponent = P - 2; exponent > 0; exponent /= 2, b = mul(b, b))
        a = exponent % 2 ? mul(a, b) : a;
    return a;
}

static uint64_t involutions(uint64_t n) {
    uint64_t older = 1, old = 1;
    for (uint64_t i = 2; i <= n; i++) {
        const uint64_t next = add(old, mul(i - 1, older));
        older = old;
        old = next;
    }
    return old;
}

static uint64_t apery(uint64_t n) {
    uint64_t term = 1, sum = 1, below = 1;
    for (uint64_t k = 0; k < n; k++) {
        const uint64_t up = mul(n - k, n + k + 1), square = mul(k + 1, k + 1);
        const uint64_t down = mul(square, square);
        term = mul(term, mul(up, up));
        sum = add(mul(sum, down), term);
        below = mul(below, down);
    }
    return divide(sum, below);
}

/* Of i! T(i). */
static uint64_t trinomial(uint64_t n) {
    uint64_t older = 1, old = 1, below = 1;
    for (uint64_t i = 2; i <= n; i++) {
        const uint64_t next = add(mul(2 * i - 1, old), mul(mul(3 * i - 3, i - 1), older));
        older = old;
        old = next;
        below = mul(below, i);
    }
    return divide(old, below);
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    const uint64_t n = strtoull(argv[2], NULL, 10);
    printf("%" PRIu64 "\n", strcmp(argv[1], "involutions") == 0 ? involutions(n)
                            : strcmp(argv[1], "apery") == 0     ? apery(n)
                                                                : trinomial(n));
    return 0;
}
