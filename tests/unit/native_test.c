/* Machine code, with compilation forced, against the walkers. */
#include "native/native.h"

#include "base/module.h"
#include "eval/machine.h"
#include "unit/programs.h"
#include "unit/rules.h"

#include <sys/wait.h>
#include <unistd.h>

/* The edges of 32, 64 and 128 bits, and what is no word at all. */
#define EDGES                                                                                      \
    "V: @S | @S | @S | @S | @W | @W | @W | @O",                                                    \
        "S: 3 | 0 | 1 | 2 | 5 | 7 | 10 | 62 | 63 | 64 | (-1) | (-2) | (-9) | 600",                 \
        "W: (2^31 - 1) | 2^31 | (-2^31) | 2^32 | 3037000499 | 3037000500 | (-3037000500) | "       \
        "(2^61 - 1) | 2^61 | 2^62 | (-2^62) | (2^63 - 1) | (2^63 - 2) | (-2^63) | (1 - 2^63) | "   \
        "1000000006 | 1000000007",                                                                 \
        "O: 2^63 | (-2^63 - 1) | 2^64 | (2^127 - 1) | (-2^127) | 2^128 | (1/2) | true | false | "  \
        "hex(5) | [1] | 3^70000",                                                                  \
        "M: 1000000007 | 1000000007 | 720 | 2 | (2^32 + 15) | (2^61 - 1) | (2^63 - 25) | "         \
        "(2^64 - 59)"

#define ARITHMETIC                                                                                 \
    "X: @A | @A | (@X + @X) | (@X - @X) | (@X * @X) | (@X * @X) | (@X / @A) | (@X // @A) | "       \
    "(@X // 4) | (@X % @A) | (@X % 8) | (@X % 1000003) | (@X mod @A) | (@X)^2 | (@X)^3 | "         \
    "(@X)^(@A % 70) | (@X xor @X) | (@X & @X) | bitor(@X, @A) | (@X << @A % 66) | "                \
    "(@X >> @A % 66) | (if @B then @X else @X) | (t*t - t where t = @X) | min(@X, @X) | "          \
    "max(@X, @A, 0) | abs(@X) | gcd(@X, @A) | lcm(@A, @A) | isqrt(@A) | popcount(@A) | "           \
    "digitsum(@A) | sign(@X) | (@B) | g(@X) | g(@X) | h(@X, @A) | @Y",                             \
        "B: @A < @A | @X == @X | @X <= @X | @X > @X | @X != 0 | (@B and @B) | (@B or @B) | "       \
        "(not @B) | @A | issquare(@A) | @A in [1, 2, 5] | @A in {0, 3}",                           \
        "H: g(0) = 1; g(x) = x + 1; h(x, y) = if y % 3 == 0 then x else x + h(x, y % 3 - 1)"

static void require_compiler(void) {
    pid_t child;
    int socket;
    if (module_start("gccjit", "--version", &child, &socket))
        cr_skip_test("there is no libgccjit");
    close(socket);
    waitpid(child, NULL, 0);
}

typedef struct {
    Session *native, *plain;
} Rivals;

static Rivals rivals_new(void) {
    require_compiler();
    const Rivals rivals = {session_new(), session_new()};
    native_use(rivals.native->context, NATIVE_FORCED);
    rivals.native->context->threads = rivals.plain->context->threads = 1;
    return rivals;
}

static void rivals_free(const Rivals *rivals) {
    session_free(rivals->native);
    session_free(rivals->plain);
}

/* Gives whether there was a value. */
static bool compare(const Rivals *rivals, const char *definitions, const char *program) {
    Session *const sessions[] = {rivals->native, rivals->plain};
    Text reports[2] = {{0}, {0}};
    int status = STATUS_OK;
    for (size_t i = 0; i < 2; i++) {
        const Failure *failure = &sessions[i]->context->failure;
        status = run_program(sessions[i], program, &reports[i]);
        if (status != STATUS_OK)
            text_printf(&reports[i], "status %d at %u..%u: %s", status, failure->span.start,
                        failure->span.end, failure->message);
    }
    const bool is_same = strcmp(text_string(&reports[0]), text_string(&reports[1])) == 0;
    if (!is_same)
        cr_expect_fail("%s; %s\n  gave %.200s\n  and not %.200s", definitions, program,
                       text_string(&reports[0]), text_string(&reports[1]));
    text_free(&reports[0]);
    text_free(&reports[1]);
    return status == STATUS_OK;
}

static void start_program(const Rivals *rivals, const char *definitions) {
    session_forget(rivals->native, NULL);
    session_forget(rivals->plain, NULL);
    rivals->native->context->shortcuts_taken = 0;
    cr_assert(compare(rivals, "", definitions), "%s", definitions);
}

static void require_machine_code(const Rivals *rivals, const char *definitions) {
    cr_assert(rivals->native->context->shortcuts_taken & SHORTCUT_NATIVE, "nothing compiled: %s",
              definitions);
}

/* @F is the body of f(a, b, c), which is compiled once and then called with many edges. Within a loop
 * the whole of it is machine code; outside one, each of its own loops. */
static void compare_calls(const char *const *grammar, uint64_t seed, size_t usual_rounds) {
    enum { CALLS = 150 };
    SCOPED(rivals_free) const Rivals rivals = rivals_new();
    size_t values = 0;
    const size_t rounds = test_rounds(usual_rounds);
    for (size_t round = 0; round < rounds; round++) {
        LOCAL_TEXT(definitions);
        random_program(&seed, grammar, 'H', &definitions);
        text_append(&definitions, "; f(0, 0, 0) = 0; f(a, b, c) = ");
        random_program(&seed, grammar, 'F', &definitions);
        start_program(&rivals, text_string(&definitions));
        Progress outer_loop = {0, 0};
        rivals.native->context->machine->progress = round % 3 > 0 ? &outer_loop : NULL;
        for (size_t call = 0; call < CALLS; call++) {
            LOCAL_TEXT(program);
            for (size_t i = 0; i < 3; i++) {
                text_append(&program, i == 0 ? "f(" : ", ");
                random_program(&seed, grammar, call < CALLS / 4 ? 'S' : 'V', &program);
            }
            text_append(&program, round % 2 ? ") mod " : ")");
            if (round % 2)
                random_program(&seed, grammar, 'M', &program);
            values += compare(&rivals, text_string(&definitions), text_string(&program));
        }
        rivals.native->context->machine->progress = NULL;
        require_machine_code(&rivals, text_string(&definitions));
    }
    cr_assert_gt(values, rounds * CALLS / 10);
}

Test(native, arithmetic) {
    static const char *const grammar[] = {
        "F: @X | @X + @X", "A: a | b | c | a | b | @S | @W", "Y: a", ARITHMETIC, EDGES, NULL};
    compare_calls(grammar, 1, 4);
}

Test(native, totals) {
    static const char *const grammar[] = {
        "F: @T(@I for k in @R) | @T(@I for k in @R if @C) | @T(@I for k in @R) % 1000003 | "
        "@T(@I*j for j in 1..3 for k in @R) | @T(@T(@I + j for j in 0..k % 3) for k in @R) | "
        "[@I for k in @R] | @T(@I*j for [k, j] in [[a, 2], [b, c]])",
        "T: sum | sum | sum | sum | prod | count | min | max | mex | any | all | first",
        "R: 1..5 | a..a + 9 | b..b - 9 by -2 | a..a + 3b by b | 0..c % 40 | digits(a % 2^63) | "
        "[a, b, c, a] | {a % 7, b % 7} | 1..sqrt(c % 100) | divisors(1 + a % 50) | primes(30)",
        "I: k | k*a | k*k | (k*a)*(k + b) | a*b | g(k)*b | (k == b) | k % 600 | (@X) | (@X)",
        "C: k % 2 == 0 | k != a | g(k) > b",
        "A: k | a | b | c | k | @S",
        "Y: k",
        ARITHMETIC,
        EDGES,
        NULL};
    compare_calls(grammar, 2, 4);
}

Test(native, blocks) {
    static const char *const grammar[] = {
        "F: do { s = a; L = [a, b, c, 1]; T = [L, filled(4, 0)]; M = {1: b}; S = {1}; n = 0; "
        "for k in 0..5 { @P; @P }; [s, L, T, M, S] }",
        "P: s = @X | s += @X | s *= @A | L[k % 4] = @X | L[k % 4] += @X | L[k - 3] *= @A | "
        "T[k % 2][3 - k % 4] -= @X | T[1][k % 4] = @A | M[k % 3] += @X | M[k] = @A | push(L, @X) | "
        "push(T[1], @A) | push(S, k) | T[0] = L | if k > b { @P } else { @P } | "
        "if k == c { break } | if k == b { continue } | if k == a { return s } | "
        "while n < 2k { n += 1; @P } | for x in L { s += x; @P } | [s, L[0]] = [L[1], s] | "
        "s += pop(L); push(L, k)",
        "A: k | a | b | s | s | @S | L[k % 4] | T[k % 2][1] | M[1]",
        "Y: L[b] | L[g(k) % 4] | len(L) | len(S) | get(M, k, 7) | M[k] | (k in S)",
        ARITHMETIC,
        EDGES,
        NULL};
    compare_calls(grammar, 3, 4);
}

Test(native, calls) {
    static const char *const grammar[] = {
        "H: g(0) = 1; g(x) = x + 1; twice(u, x) = do { for i in 1..2 { x = u(x) }; x }; loop(n, s, "
        "b) = if n == 0 then s else loop(n - 1, @Z, b); tree(n, b) = if n < 2 then b else (tree(n "
        "- 1, b) @Q tree(n - 2, b))@K; J(1) = 1; J(2n) = 2J(n) - 1; J(2n + 1) = 2J(n) + 1; even(n) "
        "= if n == 0 then true else odd(n - 1); odd(n) = if n == 0 then false else even(n - 1); "
        "circle(n, b) = if n == b then n else circle(min(n + 1, 4), b)",
        "F: @G + @G",
        "G: loop(floor(a) % 90, c, b) | tree(floor(a) % 8, b) | twice(x -> x*b + c, a) | twice(g, "
        "a) | J(a % 2^70) | even(floor(a) % 99) | circle(floor(a) % 9, floor(b) % 6) | "
        "tree(floor(loop(3, c, b)) % 7, a)",
        "Z: s + b | s*b + n | (s*b + n) % 1000003 | g(s) | s - b*n | (if n == 3 then [s][0] else s "
        "+ 1)",
        "Q: + | - | * | + 3 *",
        "K:  |  % 1000003 |  mod 1000 |  // 2",
        EDGES,
        NULL};
    compare_calls(grammar, 4, 4);
}

Test(native, random_blocks) {
    SCOPED(rivals_free) const Rivals rivals = rivals_new();
    uint64_t seed = 5;
    for (size_t round = test_rounds(2); round-- > 0;) {
        SCOPED(random_block_free) RandomBlock block = random_block(&seed, PROGRAM_ANYTHING, 40);
        LOCAL_TEXT(program);
        text_printf(&program, "(%s)%s", text_string(&block.expression),
                    round % 2 ? " mod 1e9+7" : "");
        start_program(&rivals, text_string(&block.definitions));
        compare(&rivals, text_string(&block.definitions), text_string(&program));
        require_machine_code(&rivals, text_string(&program));
    }
}
