/* Each function of integers against a definition that shares no code with it. */
#include "builtin/registry.h"
#include "unit/expressions.h"
#include "unit/paths.h"

typedef struct {
    const char *name, *definitions, *condition;
} Definition;

#define TRIANGLE " for n in 0..24 for k in -1..n + 1"
#define WORDS "tuples(1..k, n)"
#define ROTATIONS "turns(w) = [[w[(i + s) % len(w)] for i in 0..len(w) - 1] for s in 0..len(w) - 1]"
#define TOPS " for x in [-7, -1/3, 0, 5, 7/2, 300, 2^70] for k in [0, 1, 2, 6, 30, 250]"
#define RESIDUES " for m in 1..27 for a in -3..m"
#define NEAR_POWERS                                                                                \
    " for b in [2, 3, 10] for j in [0, 1, 2, 18, 19, 40, 63, 64] for n in b^j - 1..b^j + 1"
#define SIGNED_PAIRS " for a in [-2^70, -6, 0, 12, 3^50] for b in [-3^45, -1, 10, 2^64 - 1]"
#define PRIME "f(n) = n > 1 and all(n % d != 0 for d in 2..n - 1)"
#define DIGITS "f(n, b) = if n < b then [n] else concat(f(n // b, b), [n % b])"

static const Definition definitions[] = {
    {"multinomial", "",
     "multinomial(a, b, c) == (a + b + c)!/(a!*b!*c!) for a in [0, 1, 7, 5000] for b in [0, 3, "
     "6000] "
     "for c in [0, 40]"},
    {"multichoose", "",
     "multichoose(n, k) == count(m for m in multisets(1..n, k)) for n in 0..5 for k in 0..5"},
    {"pascal",
     "f(n, k) = if k < 0 or k > n then 0 else if n == 0 then 1 else f(n-1, k) + f(n-1, k-1)",
     "pascal(n) == [f(n, k) for k in 0..n] for n in 0..70"},
    {"catalan", "f(0) = 1; f(n) = sum(f(i)*f(n - 1 - i) for i in 0..n - 1)",
     "catalan(n) == f(n) for n in 0..60"},
    {"narayana", "peaks(w) = count(w[i] > w[i + 1] for i in 0..len(w) - 2)",
     "narayana(n, k) == count(peaks(w) == k for w in dyckwords(n)) for n in 0..6 for k in -1..7"},
    {"ballot", "f(a, b) = if b > a then 0 else if b == 0 then 1 else f(a - 1, b) + f(a, b - 1)",
     "ballot(a, b) == f(a, b) for a in 0..20 for b in 0..20"},
    {"motzkin",
     "f(n, h) = if h < 0 or h > n then 0 else if n == 0 then 1 else f(n-1, h-1) + f(n-1, h) + "
     "f(n-1, h+1)",
     "motzkin(n) == f(n, 0) for n in 0..60"},
    {"schroeder",
     "f(x, y) = if y > x then 0 else if y == 0 then 1 else f(x-1, y) + f(x, y-1) + f(x-1, y-1)",
     "schroeder(n) == f(n, n) for n in 0..40"},
    {"delannoy", "f(x, y) = if x*y == 0 then 1 else f(x-1, y) + f(x, y-1) + f(x-1, y-1)",
     "delannoy(m, n) == f(m, n) and delannoy(n) == f(n, n) for m in 0..30 for n in 0..30"},
    {"derangements", "",
     "derangements(n) == count(all(p[i] != i for i in 0..n - 1) for p in permutations(0..n - 1)) "
     "for n in 0..6"},
    {"involutions", "",
     "involutions(n) == count(all(p[p[i]] == i for i in 0..n - 1) for p in permutations(0..n - 1)) "
     "for n in 0..6"},
    {"surjections", "",
     "surjections(n, k) == count(len(unique(w)) == k for w in " WORDS
     ") for n in 0..5 for k in 0..4"},
    {"fib",
     "f(n) = if n < 0 then f(n + 2) - f(n + 1) else if n < 2 then n else f(n - 1) + f(n - 2)",
     "fib(n) == f(n) for n in -100..200"},
    {"lucas", "", "lucas(n) == fib(n - 1) + fib(n + 1) for n in -100..200"},
    {"stirling1", "",
     "sum(stirling1(n, k)*x^k for k in 0..n) == prod(x + i for i in 0..n - 1) for n in 0..30 for x "
     "in [1, 1e40]"},
    {"stirling1s", "",
     "sum(stirling1s(n, k)*x^k for k in 0..n) == prod(x - i for i in 0..n - 1) for n in 0..30 for "
     "x in [1, 1e40]"},
    {"stirling2", "",
     "stirling2(n, k) == count(len(p) == k for p in setpartitions(1..n)) for n in 0..6 for k in "
     "-1..7"},
    {"lah", "", "lah(n, k) == sum(stirling1(n, j)*stirling2(j, k) for j in 0..n)" TRIANGLE},
    {"eulerian", "ascents(p) = count(p[i] < p[i + 1] for i in 0..len(p) - 2)",
     "eulerian(n, k) == count(ascents(p) == k for p in permutations(1..n)) for n in 0..5 for k in "
     "-1..6"},
    {"bell", "f(0) = 1; f(n) = sum(binom(n - 1, k)*f(k) for k in 0..n - 1)",
     "bell(n) == f(n) for n in 0..60"},
    {"fubini", "f(0) = 1; f(n) = sum(binom(n, k)*f(k) for k in 0..n - 1)",
     "fubini(n) == f(n) for n in 0..60"},
    {"partitions",
     "f(n, k) = if k < 1 or k > n then n == 0 and k == 0 else f(n - 1, k - 1) + f(n - k, k)",
     "partitions(n, k) == f(n, k) and partitions(n) == sum(f(n, j) for j in 0..n)" TRIANGLE},
    {"distinctparts", "f(n, k) = if n <= 0 or k > n then n == 0 else f(n, k + 1) + f(n - k, k + 1)",
     "distinctparts(n) == f(n, 1) for n in -2..70"},
    {"bernoulli", "", "sum(binom(n + 1, k)*bernoulli(k) for k in 0..n) == (n == 0) for n in 0..70"},
    {"harmonic", "", "harmonic(n) == sum(1/k for k in 1..n) for n in 0..100"},
    {"powersum", "", "powersum(n, k) == sum(i^k for i in 1..n) for n in 0..30 for k in 0..12"},
    {"necklaces", ROTATIONS,
     "necklaces(n, k) == count(w == min(turns(w)) for w in " WORDS ") for n in 1..6 for k in 0..3"},
    {"bracelets", ROTATIONS,
     "bracelets(n, k) == count(w == min(turns(w)) and w <= min(turns(reverse(w))) for w in " WORDS
     ") for n in 1..6 for k in 0..3"},
    {"lyndon", ROTATIONS,
     "lyndon(n, k) == count(count(t <= w for t in turns(w)) == 1 for w in " WORDS
     ") for n in 1..6 for k in 0..3"},
    {"qbinom",
     "f(n, k, q) = if k < 0 or k > n then 0 else if n == 0 then 1 else f(n-1, k-1, q) + q^k*f(n-1, "
     "k, q)",
     "qbinom(n, k, q) == f(n, k, q) for q in [-2, -1, 0, 1, 3, -2/3] for n in 0..10 for k in -1..n "
     "+ 1"},
    {"tableaux",
     "f(a, b, c) = if a < b or b < c or c < 0 then 0 else if a == 0 then 1 else f(a-1, b, c) + "
     "f(a, b-1, c) + f(a, b, c-1)",
     "tableaux(a, b, c) == f(a, b, c) for a in [0, 1, 2, 5, 9, 1900] for b in 0..min(a, 4) for c "
     "in 0..b"},
    {"factorial", "f(0) = 1; f(n) = n*f(n - 1)", "n! == f(n) for n in 0..400"},
    {"doublefactorial", "", "n!! == prod(n..1 by -2) for n in -1..200"},
    {"falling", "", "falling(x, k) == prod(x - i for i in 0..k - 1)" TOPS},
    {"rising", "", "rising(x, k) == prod(x + i for i in 0..k - 1)" TOPS},
    {"binom", "", "binom(x, k) == prod((x - i)/(i + 1) for i in 0..k - 1)" TOPS},
    {"choose", "",
     "choose(n, k) == count(popcount(s) == k for s in 0..2^n - 1) for n in 0..7 for k in -1..8"},
    {"perm", "",
     "perm(n, k) == count(len(unique(w)) == k for w in tuples(1..n, k)) for n in 0..4 for k in "
     "0..5"},
    {"W", "",
     "W(n, k) == count(xor(p) != 0 for p in permutations(1..2^n - 1, k)) for n in 0..3 for k in "
     "0..7"},
    {"powmod", "", "powmod(a, k, m) == prod(a for i in 1..k) % m for k in 0..9" RESIDUES},
    {"invmod", "",
     "a == 0 or gcd(a, m) > 1 or invmod(a, m) == first(x for x in 0.. if (a*x - 1) % m == "
     "0)" RESIDUES},
    {"egcd", "",
     "[g, a*x + b*y] == [gcd(a, b), g] for a in -12..12 for b in -12..12 for [g, x, y] in [egcd(a, "
     "b)]"},
    {"crt", "",
     "crt([x % m, x % n], [m, n]) == x for m in 1..12 for n in 1..12 for x in 0..lcm(m, n) - 1"},
    {"tower", "f(a, h) = if h == 0 then 1 else a^f(a, h - 1)",
     "tower(a, h) == f(a, h) for a in 0..5 for h in 0..3"},
    {"valuation", "",
     "valuation(n, b) == first(k for k in 0.. if n % b^(k + 1) != 0) for n in 1..300 for b in "
     "2..12"},
    {"trailingzeros", "",
     "trailingzeros(n!) == first(k for k in 0.. if n! % 10^(k + 1) != 0) for n in 0..130"},
    {"isprime", PRIME, "isprime(n) == f(n) for n in -5..600"},
    {"nextprime", PRIME, "nextprime(n) == first(p for p in n + 1.. if f(p)) for n in -5..300"},
    {"prevprime", PRIME, "prevprime(n) == max(p for p in 2..n - 1 if f(p)) for n in 3..100"},
    {"primes", PRIME,
     "[p for p in primes(a, b)] == [p for p in a..b if f(p)] for a in -1..31 for b in 0..62"},
    {"primepi", PRIME, "primepi(n) == count(f(p) for p in 1..n) for n in -2..130"},
    {"prime", PRIME, "f(prime(n)) and count(f(p) for p in 1..prime(n)) == n for n in 1..40"},
    {"primorial", PRIME, "primorial(n) == prod(p for p in 1..n if f(p)) for n in -2..130"},
    {"factor", PRIME,
     "factor(n) == [[p, valuation(n, p)] for p in 2..n if n % p == 0 and f(p)] for n in 1..300"},
    {"divisors", "", "divisors(n) == [d for d in 1..n if n % d == 0] for n in 1..400"},
    {"numdiv", "", "numdiv(n) == count(n % d == 0 for d in 1..n) for n in 1..400"},
    {"sigma", "",
     "sigma(n, k) == sum(d^k for d in 1..n if n % d == 0) for n in 1..130 for k in [0, 1, 2, 30]"},
    {"phi", "", "phi(n) == count(gcd(a, n) == 1 for a in 1..n) for n in 1..300"},
    {"mu", "", "sum(mu(d) for d in 1..n if n % d == 0) == (n == 1) for n in 1..400"},
    {"issquarefree", "", "issquarefree(n) == all(n % d^2 != 0 for d in 2..20) for n in -50..400"},
    {"order", "",
     "gcd(a, m) > 1 or order(a, m) == first(k for k in 1.. if (a^k - 1) % m == 0)" RESIDUES},
    {"primroot", "",
     "primroot(m) == first(g for g in 0.. if gcd(g, m) == 1 and order(g, m) == phi(m)) for m in "
     "[1, 2, 4, 7, 9, 18, 41, 50, 191, 343]"},
    {"dlog", "",
     "dlog(a^k, a, m) == first(x for x in 0.. if (a^x - a^k) % m == 0) for k in 0..9" RESIDUES},
    {"sqrtmod", "", "sqrtmod(a^2, m) == first(x for x in 0.. if (x^2 - a^2) % m == 0)" RESIDUES},
    {"jacobi", "",
     "jacobi(a, n) == prod((count((x^2 - a) % p == 0 for x in 1..p) - 1)^k for [p, k] in "
     "factor(n)) for n in 1..45 by 2 for a in -9..30"},
    {"omega", PRIME, "omega(n) == count(f(p) for p in divisors(n)) for n in 1..200"},
    {"bigomega", PRIME,
     "bigomega(n) == sum(valuation(n, p) for p in divisors(n) if f(p)) for n in 1..200"},
    {"radical", "", "radical(n) == first(r for r in 1.. if r^8 % n == 0) for n in 1..200"},
    {"liouville", "", "sum(liouville(d) for d in divisors(n)) == issquare(n) for n in 1..400"},
    {"mertens", "", "sum(mertens(n // k) for k in 1..n) == 1 for n in 1..150"},
    {"carmichael", "",
     "carmichael(n) == max(order(a, n) for a in 1..n if gcd(a, n) == 1) for n in 1..100"},
    {"kronecker",
     "f(a, p) = if p == -1 then sign(2a + 1) else if p == 2 then [0, 1, 0, -1, 0, -1, 0, 1][a % 8] "
     "else jacobi(a, p)",
     "kronecker(a, n) == (if n == 0 then a^2 == 1 else prod(f(a, p)^k for [p, k] in factor(n))) "
     "for n in -12..24 for a in -9..20"},
    {"pisano", "",
     "pisano(m) == first(k for k in 1.. if fib(k) % m == 0 and fib(k + 1) % m == 1 % m) for m in "
     "1..130"},
    {"ispower", "",
     "ispower(n) == first([iroot(n, k), k] for k in 220..1 by -1 if iroot(n, k)^k == n) for n in "
     "concat(2..130, [257^6, 6^35, 2^64, 2^64 + 1, 12^10*3^5])"},
    {"rootsmod", "",
     "rootsmod(a, k, m) == [x for x in 0..m - 1 if (x^k - a) % m == 0] for k in [0, 1, 2, 3, 4, 6, "
     "9] "
     "for m in [1, 2, 4, 8, 13, 19, 27, 32, 37, 60, 64, 81] for a in -1..m"},
    {"twosquares", "",
     "twosquares(n) == [[a, isqrt(n - a^2)] for a in 0..isqrt(abs(n)//2) if n >= 0 and "
     "issquare(n - a^2)] for n in concat(-2..700, [5^4*13^2*18, 2^11*5*49])"},
    {"pell", "",
     "issquare(d) or pell(d) == first([isqrt(d*y^2 + 1), y] for y in 1.. if issquare(d*y^2 + 1)) "
     "for d in 1..52"},
    {"zigzag",
     "f(n) = if n < 2 then 1 else sum(binom(n - 1, k)*f(k)*f(n - 1 - k) for k in 0..n - 1)/2",
     "zigzag(n) == f(n) for n in 0..90"},
    {"contfrac", "f(x) = if den(x) == 1 then [x] else concat([floor(x)], f(1/frac(x)))",
     "contfrac(a/b) == f(a/b) and convergents(f(a/b))[-1] == a/b for a in -20..40 for b in 1..21"},
    {"bestapprox", "",
     "bestapprox(x, q) == argmin([(floor(x*b) + j)/b for b in 1..q for j in 0..1], y -> abs(x - "
     "y)) "
     "for x in [a/60 for a in -61..61] for q in [1, 2, 3, 7, 11, 59]"},
    {"isqrt", "", "isqrt(n)^2 <= n < (isqrt(n) + 1)^2" NEAR_POWERS},
    {"iroot", "", "iroot(n, k)^k <= n < (iroot(n, k) + 1)^k for k in [1, 3, 64]" NEAR_POWERS},
    {"ilog", "", "b^ilog(n + 1, b) <= n + 1 < b^(ilog(n + 1, b) + 1)" NEAR_POWERS},
    {"issquare", "", "issquare(n) == (isqrt(n)^2 == n)" NEAR_POWERS},
    {"digits", DIGITS, "digits(n, b) == f(n, b)" NEAR_POWERS},
    {"digitsum", DIGITS, "digitsum(n, b) == sum(f(n, b))" NEAR_POWERS},
    {"fromdigits", DIGITS, "fromdigits(f(n, b), b) == n" NEAR_POWERS},
    {"popcount", DIGITS, "popcount(n) == sum(f(n, 2))" NEAR_POWERS},
    {"bitand", "", "2*bitand(a, b) == a + b - (a xor b)" SIGNED_PAIRS},
    {"bitor", "", "2*bitor(a, b) == a + b + (a xor b)" SIGNED_PAIRS},
};

Test(definitions, each_function_meets_its_definition) {
    LOCAL_SESSION(session);
    LOCAL_TEXT(program);
    LOCAL_TEXT(printed);
    for (const Definition *item = definitions; item < definitions + COUNT(definitions); item++) {
        session_forget(session, NULL);
        text_truncate(&program, 0);
        text_printf(&program, "%s\ncheck %s", item->definitions, item->condition);
        cr_expect_eq(run_program(session, text_string(&program), &printed), 0, "%s: %s %s",
                     item->name, text_string(&printed), session->context->failure.message);
    }
}

Test(definitions, no_function_is_left_out) {
    for (size_t i = 0; i < registry_entry_count; i++) {
        /* hex, bin and base only change how a number prints. */
        bool is_covered = !strstr("counting primes digits modular", registry_entries[i].topic) ||
                          strstr("hex bin base", registry_entries[i].name);
        for (size_t j = 0; j < COUNT(definitions); j++)
            is_covered |= strcmp(definitions[j].name, registry_entries[i].name) == 0;
        cr_expect(is_covered, "%s has no second definition", registry_entries[i].name);
    }
}
