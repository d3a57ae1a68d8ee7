/* usage: winning N. W(N) mod 1e9+7 by the plain loop, with the modulus known to the compiler. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static const uint64_t P = 1000000007;

int main(int count, char **arguments) {
    if (count != 2)
        return 2;
    const uint64_t n = strtoull(arguments[1], NULL, 10);
    uint64_t size = 1;
    for (uint64_t rest = n, square = 2; rest > 0; rest /= 2, square = square * square % P)
        size = rest % 2 ? size * square % P : size;
    /* With i piles: the last pile of a lost position is the nim-sum of the others, unless that is 0
     * or repeats one of them. */
    uint64_t all = (size + P - 1) % P, lost = 0, lost_before = 1;
    for (uint64_t i = 2; i <= n; i++) {
        const uint64_t repeats = (i - 1) * (size + P - i + 1) % P * lost_before % P;
        lost_before = lost;
        lost = (all + 2 * P - lost - repeats) % P;
        all = all * (size + P - i) % P;
    }
    printf("%lu\n", (all + P - lost) % P);
    return 0;
}
