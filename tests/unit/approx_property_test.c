/* Whatever intervals decide about a random expression must agree with its exact value. */
#include "unit/expressions.h"

/* To the nearest multiple of a positive unit, with ties away from zero. Says whether it was a tie. */
static bool round_by_hand(mpq_ptr out, mpq_srcptr x, mpq_srcptr unit) {
    LOCAL_MPQ(half);
    mpq_set_ui(half, 1, 2);
    mpq_div(out, x, unit);
    mpq_abs(out, out);
    mpq_add(out, out, half);
    const bool is_tie = mpz_cmp_ui(mpq_denref(out), 1) == 0;
    mpz_fdiv_q(mpq_numref(out), mpq_numref(out), mpq_denref(out));
    mpz_set_ui(mpq_denref(out), 1);
    mpz_mul_si(mpq_numref(out), mpq_numref(out), mpq_sgn(x));
    mpq_mul(out, out, unit);
    return is_tie;
}

/* The greatest power of ten that is not above |x|; 1 for 0. */
static void leading_unit(mpq_ptr unit, mpq_srcptr x) {
    LOCAL_MPQ(ten);
    LOCAL_MPQ(magnitude);
    mpq_set_ui(ten, 10, 1);
    mpq_set_ui(unit, 1, 1);
    mpq_abs(magnitude, x);
    while (mpq_cmp(unit, magnitude) <= 0)
        mpq_mul(unit, unit, ten);
    while (mpq_sgn(x) != 0 && mpq_cmp(unit, magnitude) > 0)
        mpq_div(unit, unit, ten);
}

typedef enum { ASK_APPROX, ASK_FIXED, ASK_FLOOR, ASK_SIGN, QUESTION_COUNT } Asked;

static void write_question(Text *program, Asked asked, const char *expression, unsigned digits) {
    text_truncate(program, 0);
    if (asked == ASK_APPROX)
        text_printf(program, "approx(%s, %u)", expression, digits);
    else if (asked == ASK_FIXED)
        text_printf(program, "fixed(%s, %u)", expression, digits);
    else if (asked == ASK_FLOOR)
        text_printf(program, "floor(%s)", expression);
    else
        text_printf(program, "%s > 0", expression);
}

/* Says whether x lies on a boundary, where intervals alone cannot answer. */
static bool answer_by_hand(mpq_ptr out, Asked asked, mpq_srcptr x, unsigned digits) {
    mpq_set_ui(out, mpq_sgn(x) > 0, 1);
    if (asked == ASK_SIGN)
        return mpq_sgn(x) == 0;
    if (asked == ASK_FLOOR) {
        mpz_fdiv_q(mpq_numref(out), mpq_numref(x), mpq_denref(x));
        return mpq_equal(out, x);
    }
    LOCAL_MPQ(unit);
    mpq_set_ui(unit, 1, 1);
    if (asked == ASK_APPROX)
        leading_unit(unit, x);
    mpz_ui_pow_ui(mpq_numref(out), 10, asked == ASK_APPROX ? digits - 1 : digits);
    mpq_div(unit, unit, out);
    return round_by_hand(out, x, unit) || mpq_sgn(x) == 0;
}

static bool read_exactly(Session *session, const char *expression, mpq_ptr out) {
    LOCAL_TEXT(program);
    LOCAL_TEXT(printed);
    text_printf(&program, "num(%s)/den(%s)", expression, expression); /* no irrational passes */
    return run_program(session, text_string(&program), &printed) == STATUS_OK &&
           mpq_set_str(out, text_string(&printed), 10) == 0;
}

/* A disguised value has an irrational factor equal to 1, so that no exact fallback can cover for the
 * intervals. */
static void compare_with_exact(uint64_t seed, Thresholds thresholds, bool disguises,
                               size_t rounds) {
    LOCAL_SESSION(reference);
    LOCAL_SESSION(forced);
    LOCAL_TEXT(expression);
    LOCAL_TEXT(program);
    LOCAL_TEXT(answer);
    LOCAL_MPQ(exact);
    LOCAL_MPQ(wanted);
    LOCAL_MPQ(found);
    reference->context->limits.digits = 1000;
    forced->context->thresholds = thresholds;
    define_random_functions(reference);
    define_random_functions(forced);
    size_t compared = 0, refused = 0;
    for (size_t round = 0; round < rounds; round++) {
        text_truncate(&expression, 0);
        random_expression(&seed, 1 + (unsigned)random_below(&seed, 3), &expression);
        if (!read_exactly(reference, text_string(&expression), exact))
            continue;
        const Asked asked = (Asked)random_below(&seed, QUESTION_COUNT);
        const unsigned digits = 1 + (unsigned)random_below(&seed, round % 2 ? 4 : 50);
        const bool is_on_boundary = answer_by_hand(wanted, asked, exact, digits);
        if (disguises && is_on_boundary)
            continue;
        text_append(&expression, disguises ? " * (sqrt(2)^2/2)" : "");
        write_question(&program, asked, text_string(&expression), digits);
        const int status = run_program(forced, text_string(&program), &answer);
        /* A route that is forced may come to need a number that the reference never built. */
        if (status == STATUS_REFUSED && ++refused <= rounds / 10000)
            continue;
        if (status != STATUS_OK)
            cr_assert_fail("%s: %s", text_string(&program), forced->context->failure.message);
        reference->context->limits.digits = 2000;
        if (!read_exactly(reference, text_string(&answer), found) || !mpq_equal(found, wanted))
            cr_assert_fail("%s gave %s", text_string(&program), text_string(&answer));
        reference->context->limits.digits = 1000;
        compared++;
    }
    cr_assert_geq(5 * compared, rounds - 1);
}

Test(approx_property, with_every_value_forced_down_the_interval_route) {
    compare_with_exact(1, (Thresholds){0, 0}, false, test_rounds(300));
    compare_with_exact(5, (Thresholds){4, 0}, false, test_rounds(5000));
}

Test(approx_property, with_exact_arguments_and_interval_arithmetic) {
    compare_with_exact(2, (Thresholds){1 << 16, 0}, false, test_rounds(3000));
}

Test(approx_property, with_thresholds_near_a_word) {
    compare_with_exact(3, (Thresholds){64, 63}, false, test_rounds(3000));
}

Test(approx_property, with_no_exact_value_to_fall_back_on) {
    compare_with_exact(4, (Thresholds){1 << 16, 0}, true, test_rounds(5000));
}
