/* The rule for arithmetic sums, against the plain route. */
#include "unit/rules.h"

#define DEFINITIONS                                                                                \
    "D: own(n) = prod(@G for [p, e] in factor(n)); twice(x) = 2x; T(q) = q*(q + 1)/2; "            \
    "totient2(n) = n*prod(1 - 1/p for [p, e] in factor(n)); kink(7) = 0; kink(x) = x; "            \
    "steps(0) = 0; steps(q) = 1 + steps(q // 2)",                                                  \
        "G: 2e + 1 | p^e + 1 | (p^(e + 1) - 1)/(p - 1) | p^e*(p^e - 1) | 1/e | p*(p + 1)/2 | "     \
        "(if e == 1 then p else p xor e) | (if p == 2 then 5 else e) | 1/(e - 3) | kink(p) | "     \
        "(if p % 4 == 1 then e + 1 else 1 - e % 2) | p xor e | 1/(p - 11)",                        \
        "C: 3 | 1 | 0 | (-2) | (1/2) | (2^70)"

static void compare(const char *const *grammar, size_t rounds) {
    compare_when_forced((RuleTest){SHORTCUT_ARITHMETIC_SUM, grammar, rounds, IN_ALL, 0},
                        SHORTCUT_ARITHMETIC_SUM);
}

Test(arithmetic_rules, multiplicative_functions) {
    static const char *const grammar[] = {
        DEFINITIONS,
        "E: sum(@T for k in @R) | sum(@T for k in @R if @B) | count(@B for k in @R) | "
        "count(@F for k in @R if @B) | sum(@T + @X for k in @R)",
        "R: 1..300 | 1..@N | @N..500 | 0..50 | 401..1 by -1 | 1..400 by 2 | 3..400 by 3 | 2..300 "
        "by 5",
        "N: 97 | 1 | 2 | 121 | 360",
        "T: @F | @F | @F * @F | @T + @T | @C * @T | k * @F | (k - 3) * @F | twice(@F) | omega(k) | "
        "bigomega(k) | (if @B then @T else @T) | (x^2 - x where x = @F)",
        "F: phi(k) | mu(k) | sigma(k) | sigma(k, 2) | numdiv(k) | liouville(k) | radical(k) | "
        "own(k) | "
        "numdiv(k^2) | phi(6k) | own(k^2) | totient2(k) | 2^omega(k) | (-1)^(bigomega(k) + 1) | "
        "abs(mu(k)) | kronecker(-4, k) | kronecker(3, k) | (-1)^k | mu(4k) | gcd(k, 6)",
        "B: issquarefree(k) | isprime(k) | k % 2 == 0 | gcd(k, 6) == 1 | k > 10 | mu(k) == 1 | "
        "k % 4 == 1 | (@B and @B) | (@B or @B) | (not @B) | mu(k) | k != 12",
        /* These only look like such sums. */
        "X: phi(k + 1) | phi(k)/k | 0*(1/mu(k)) | phi(kink(k) + 0) | omega(k)^2 | 0*own(k) | "
        "phi(if k == 4 then 5 else k) | (1 where x = 1/(k - 40)) | 2^numdiv(k) | 1/(phi(k) - 4)",
        NULL,
    };
    compare(grammar, 150);
}

Test(arithmetic_rules, quotients_and_floors) {
    static const char *const grammar[] = {
        DEFINITIONS,
        "E: sum(@F * @Q for k in @R) | sum(@Q + @Q for k in @R) | sum(@L for k in @S) | "
        "sum(@L * @P for k in @S) | count(@Q > 3 for k in @R) | sum(@Q for k in @R if isprime(k))",
        "R: 1..1000 | 1..500 | 37..333 | 1..1200 | 0..100 | 999..1 by -2 | 1000..1100",
        "S: 1..300 | -200..150 | 500..1 by -7 | 2^70..2^70 + 200 | 1/2..90",
        "F: 1 | k | k^2 | phi(k) | mu(k) | own(k) | (k % 3) | k*sigma(k) | @C | (1/k)",
        "Q: (1000 // k) | (1000 % k) | (1000 // k)^2 | T(1000 // k) | 2^(1000 // k) | "
        "floor(1000/k) | "
        "steps(1000 // k) | (1/(1000 // k)) | (1000 // (3k)) | 0*(1/(1000 // k - 7)) | (-1000 // "
        "k) | "
        "(1000 mod k) | sum(j // k for j in 5..7) | (1000 // k)*(900 // k) | (1000 // k % 3)",
        "L: (@A // @V) | (@A % @V) | (@A // @V)^2 | floor(@A/@V) | ceil(@A/@V) | (@A % @V)^2 | "
        "(@A mod @V) | (k^2 // @V)",
        "A: (37k + 5) | k | (1000 - 611k) | (k/3 + 1/2) | (2^70*k - 1)",
        "V: 1009 | 12345 | (-1000) | (7/2) | (2^65 + 1) | 0",
        "P: k | (k^2 - 1) | @C | @L",
        NULL,
    };
    compare(grammar, 150);
}

Test(arithmetic_rules, sums_over_primes) {
    static const char *const grammar[] = {
        DEFINITIONS,
        "E: sum(@T for p in @R) | sum(@T for p in @R if @B) | count(@B for p in @R) | "
        "count(p for p in @R if @B)",
        "R: primes(3000) | primes(100, 2003) | primes(2) | primes(7, 1500)",
        "T: p | 1 | p^2 - 1 | @C * @T | @T + @T | (p - 1)/2 | phi(p) | kink(p) | (2000 // p) | "
        "kronecker(-3, p) | sigma(p^2) | 1/(p - 5) | (if @B then @T else @T) | omega(p) | (p // "
        "200)",
        "B: p % 4 == 1 | p % 12 == 11 | p % 3 == 0 | p > 50 | p != 2 | (@B and @B) | (@B or @B) | "
        "p % 10 in [1, 9] | isprime(p + 2) | p^2 % 7 == 2",
        NULL,
    };
    compare(grammar, 100);
}
