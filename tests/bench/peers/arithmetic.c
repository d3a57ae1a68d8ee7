/* The usual ways to sum phi, mu and the primes: arithmetic phi|mu|primes N. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 Wide;

static void *zeros(int64_t count, size_t size) {
    void *block = calloc((size_t)count, size);
    if (!block)
        abort();
    return block;
}

/* A linear sieve to n^(2/3), and the hyperbola recursion on the values n/i. */
static Wide sum_by_recursion(int64_t n, int is_phi) {
    const int64_t limit = (int64_t)pow((double)n, 2.0 / 3) + 2, count = n / limit;
    int64_t *small = zeros(limit + 1, sizeof *small), found = 0;
    int32_t *primes = zeros(limit / 2 + 2, sizeof *primes);
    char *is_composite = zeros(limit + 1, 1);
    small[1] = 1;
    for (int64_t i = 2; i <= limit; i++) {
        if (!is_composite[i]) {
            primes[found++] = (int32_t)i;
            small[i] = is_phi * i - 1;
        }
        for (int64_t j = 0; j < found && i * primes[j] <= limit; j++) {
            const int64_t p = primes[j];
            is_composite[i * p] = 1;
            small[i * p] = small[i] * (is_phi * p - (i % p != 0));
            if (i % p == 0)
                break;
        }
    }
    for (int64_t i = 2; i <= limit; i++)
        small[i] += small[i - 1];
    Wide *large = zeros(count + 2, sizeof *large);
    for (int64_t d = count; d >= 1; d--) {
        const int64_t x = n / d, root = (int64_t)sqrt((double)x);
        Wide sum = (is_phi ? (Wide)x * (x + 1) / 2 : 1) + (Wide)small[root] * root - x;
        for (int64_t k = 2; k <= root; k++) {
            const int64_t v = x / k;
            sum -= (v <= limit ? small[v] : large[d * k]) + (Wide)(small[k] - small[k - 1]) * v;
        }
        large[d] = sum;
    }
    const Wide sum = count ? large[1] : small[n];
    free(large);
    free(is_composite);
    free(primes);
    free(small);
    return sum;
}

/* Legendre's sieve on the values n/i. */
static Wide sum_of_primes(int64_t n) {
    const int64_t root = (int64_t)sqrt((double)n);
    int64_t *small = zeros(root + 1, sizeof *small);
    Wide *large = zeros(root + 1, sizeof *large);
    for (int64_t i = 1; i <= root; i++) {
        small[i] = i * (i + 1) / 2 - 1;
        large[i] = (Wide)(n / i) * (n / i + 1) / 2 - 1;
    }
    for (int64_t p = 2; p <= root; p++) {
        const int64_t below = small[p - 1], last = n / (p * p) < root ? n / (p * p) : root;
        if (small[p] == below)
            continue;
        for (int64_t d = 1; d <= last; d++)
            large[d] -= p * ((d * p <= root ? large[d * p] : small[n / (d * p)]) - below);
        for (int64_t v = root; v >= p * p; v--)
            small[v] -= p * (small[v / p] - below);
    }
    const Wide sum = large[1];
    free(large);
    free(small);
    return sum;
}

static void print_digits(Wide x) {
    if (x >= 10)
        print_digits(x / 10);
    putchar('0' + (int)(x % 10));
}

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    const int64_t n = strtoll(arguments[2], NULL, 10);
    const Wide sum = strcmp(arguments[1], "primes") == 0
                         ? sum_of_primes(n)
                         : sum_by_recursion(n, strcmp(arguments[1], "phi") == 0);
    if (sum < 0)
        putchar('-');
    print_digits(sum < 0 ? -sum : sum);
    putchar('\n');
    return 0;
}
