/* usage: octal DIGITS HEAP. The Grundy value of a heap in the game 0.DIGITS, by the plain quadratic
 * mex loop. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_HEAP = 1000000, MAX_VALUE = 1 << 16 };

static uint16_t values[MAX_HEAP + 1];
static uint32_t seen_at[MAX_VALUE];

int main(int count, char **arguments) {
    const unsigned long last = count == 3 ? strtoul(arguments[2], NULL, 10) : MAX_HEAP + 1;
    if (last > MAX_HEAP)
        return 2;
    const char *digits = arguments[1];
    for (uint32_t heap = 1; heap <= last; heap++) {
        for (uint32_t taken = 1; taken <= heap && digits[taken - 1]; taken++) {
            const int digit = digits[taken - 1] - '0';
            const uint32_t rest = heap - taken;
            if (digit & (rest == 0 ? 1 : 2))
                seen_at[values[rest]] = heap;
            if (!(digit & 4))
                continue;
            for (size_t left = 1; left <= rest / 2; left++)
                seen_at[values[left] ^ values[rest - left]] = heap;
        }
        uint16_t least = 0;
        while (seen_at[least] == heap)
            least++;
        values[heap] = least;
    }
    printf("%d\n", values[last]);
    return 0;
}
