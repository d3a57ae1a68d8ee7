/* `E mod m` against the exact value of E, reduced here with GMP. */
#include "unit/expressions.h"

#include <stdio.h>

static void random_modulus(uint64_t *seed, mpz_ptr modulus) {
    static const char *const special[] = {"1",
                                          "2",
                                          "8",
                                          "9",
                                          "720720",
                                          "1000000",
                                          "1000000007",
                                          "998244353",
                                          "4294967296",
                                          "9223372036854775807",
                                          "18446744073709551615",
                                          "18446744073709551616",
                                          "1000000000000000000",
                                          "170141183460469231731687303715884105727",
                                          "1000000000000000000000000000000000000000"};
    if (random_below(seed, 3) == 0)
        mpz_set_str(modulus, special[random_below(seed, sizeof special / sizeof *special)], 10);
    else
        mpz_set_ui(modulus, 1 + random_below(seed, random_below(seed, 2) ? 40 : 100000));
}

/* False if the denominator has no inverse. */
static bool reduce_by_hand(const char *exact, mpz_srcptr modulus, mpz_ptr residue) {
    LOCAL_MPQ(value);
    cr_assert_eq(mpq_set_str(value, exact, 10), 0, "%s", exact);
    if (!mpz_invert(residue, mpq_denref(value), modulus))
        return false;
    mpz_mul(residue, residue, mpq_numref(value));
    mpz_mod(residue, residue, modulus);
    return true;
}

/* Two forms may drop a value, and an error in one that waits is then not met. It must not be met on the
 * way to the exact value either, which this gives. */
static bool error_is_never_met(Session *session, const char *program, Text *exact) {
    return (strstr(program, "horner(") || strstr(program, "][")) &&
           run_program(session, program, exact) == STATUS_OK;
}

static void compare_with_exact(uint64_t seed, Thresholds thresholds, size_t rounds) {
    LOCAL_SESSION(reference);
    LOCAL_SESSION(forced);
    LOCAL_TEXT(program);
    LOCAL_TEXT(exact);
    LOCAL_TEXT(answer);
    LOCAL_MPZ(modulus);
    LOCAL_MPZ(residue);
    LOCAL_MPZ(found);
    reference->context->limits.digits = 3000;
    forced->context->thresholds = thresholds;
    forced->context->limits.digits = 1e5;
    reference->skips_answer = forced->skips_answer = true;
    size_t defined = 0, refused = 0;
    for (size_t round = 0; round < rounds; round++) {
        if (round % 100 == 0) {
            session_forget(forced, NULL);
            define_random_functions(forced);
        }
        if (round == 0)
            define_random_functions(reference);
        text_truncate(&program, 0);
        random_expression(&seed, 1 + (unsigned)random_below(&seed, 3), &program);
        random_modulus(&seed, modulus);
        /* `num` makes an error of a real number, as `mod` does. */
        LOCAL_TEXT(rational);
        text_printf(&rational, "num(value)/den(value) where value = %s", text_string(&program));
        int wanted = run_program(reference, text_string(&rational), &exact);
        if (wanted == STATUS_REFUSED)
            continue;
        cr_assert(wanted == STATUS_OK || wanted == STATUS_UNDEFINED, "%s: %s",
                  text_string(&program), reference->context->failure.message);
        if (wanted == STATUS_OK && !reduce_by_hand(text_string(&exact), modulus, residue))
            wanted = STATUS_UNDEFINED;
        char digits[64];
        text_printf(&program, " mod %s", mpz_get_str(digits, 10, modulus));
        const int status = run_program(forced, text_string(&program), &answer);
        if (wanted == STATUS_UNDEFINED && status == STATUS_OK && exact.length == 0 &&
            error_is_never_met(forced, text_string(&rational), &exact))
            wanted = reduce_by_hand(text_string(&exact), modulus, residue) ? STATUS_OK : wanted;
        /* A route that is forced may come to need a number that the reference never built. */
        if (status == STATUS_REFUSED && ++refused <= 1 + rounds / 1000)
            continue;
        if (status != wanted)
            cr_assert_fail("%s: status %d, not %d: %s", text_string(&program), status, wanted,
                           forced->context->failure.message);
        if (status == STATUS_OK &&
            (mpz_set_str(found, text_string(&answer), 10) != 0 || mpz_cmp(found, residue) != 0))
            cr_assert_fail("%s gave %s; the exact value is %s", text_string(&program),
                           text_string(&answer), text_string(&exact));
        defined += status == STATUS_OK;
    }
    cr_assert_geq(3 * defined, rounds - 1);
}

Test(mod_property, with_every_value_forced_down_the_modular_route) {
    compare_with_exact(1, (Thresholds){0, 0}, test_rounds(10000));
}

Test(mod_property, with_exact_arguments_and_modular_arithmetic) {
    compare_with_exact(2, (Thresholds){1 << 16, 0}, test_rounds(5000));
}

Test(mod_property, with_thresholds_near_a_word) {
    compare_with_exact(3, (Thresholds){64, 63}, test_rounds(5000));
}
