#include "unit/intervals.h"

typedef void (*Operator)(Interval *, const Interval *, const Interval *);
static const Operator OPERATORS[] = {interval_add, interval_sub, interval_mul, interval_div};
static void (*const EXACT[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {mpq_add, mpq_sub, mpq_mul,
                                                                 mpq_div};

static void random_interval(Interval *out, mpq_ptr one_end, mpq_ptr other_end, uint64_t *seed) {
    LOCAL_INTERVAL(other, interval_precision(out));
    random_fraction(one_end, seed, 40, 40);
    random_fraction(other_end, seed, 40, 40);
    interval_set_q(out, one_end);
    interval_set_q(other, other_end);
    interval_hull(out, out, other);
}

static bool are_equal(const Interval *x, const Interval *y) {
    return interval_is_unknown(x)
               ? interval_is_unknown(y)
               : scaled_compare(&x->low, &y->low) == 0 && scaled_compare(&x->high, &y->high) == 0;
}

Test(interval, operations_enclose_every_corner_in_place_too) {
    uint64_t seed = 1;
    LOCAL_MPQ(a);
    LOCAL_MPQ(b);
    LOCAL_MPQ(c);
    LOCAL_MPQ(d);
    LOCAL_MPQ(truth);
    for (size_t round = 0; round < test_rounds(20000); round++) {
        const mpfr_prec_t precision = 2 + (mpfr_prec_t)random_below(&seed, 130);
        LOCAL_INTERVAL(x, precision);
        LOCAL_INTERVAL(y, precision);
        LOCAL_INTERVAL(result, precision);
        random_interval(x, a, b, &seed);
        random_interval(y, c, d, &seed);
        const size_t operation = round % 4;
        OPERATORS[operation](result, x, y);
        const bool is_undefined = operation == 3 && mpq_sgn(c) * mpq_sgn(d) <= 0;
        cr_assert_eq(interval_is_unknown(result), is_undefined);
        for (unsigned corner = 0; corner < 4 && !is_undefined; corner++) {
            EXACT[operation](truth, corner & 1 ? a : b, corner & 2 ? c : d);
            cr_assert(interval_contains_q(result, truth));
        }
        Interval *target = random_below(&seed, 2) ? x : y;
        OPERATORS[operation](target, x, y);
        cr_assert(are_equal(target, result));
    }
}

Test(interval, a_scale_changes_nothing_else) {
    uint64_t seed = 2;
    LOCAL_MPQ(a);
    LOCAL_MPQ(b);
    for (size_t round = 0; round < test_rounds(20000); round++) {
        LOCAL_INTERVAL(x, 2 + (mpfr_prec_t)random_below(&seed, 70));
        LOCAL_INTERVAL(y, 2 + (mpfr_prec_t)random_below(&seed, 70));
        LOCAL_INTERVAL(plain, 2 + (mpfr_prec_t)random_below(&seed, 70));
        LOCAL_INTERVAL(scaled, interval_precision(plain));
        random_interval(x, a, b, &seed);
        random_interval(y, a, b, &seed);
        interval_shift(y, y, (long)random_below(&seed, 400) - 200);
        const size_t operation = round % 4;
        OPERATORS[operation](plain, x, y);

        const long distance = random_below(&seed, 2) ? 1L << 60 : PLAIN_EXPONENT;
        const long shift =
            (random_below(&seed, 2) ? distance : -distance) + (long)random_below(&seed, 40) - 20;
        interval_shift(x, x, shift);
        interval_shift(y, y, shift);
        OPERATORS[operation](scaled, x, y);
        interval_shift(scaled, scaled, operation < 2 ? -shift : operation == 2 ? -2 * shift : 0);
        cr_assert(are_equal(scaled, plain), "round %zu", round);
    }
}

Test(interval, elementary_functions_agree_with_mpfr) {
    static const struct {
        const char *name;
        void (*enclose)(Interval *, const Interval *);
        int (*reference)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    } functions[] = {{"sqrt", interval_sqrt, mpfr_sqrt},    {"exp", interval_exp, mpfr_exp},
                     {"exp2", interval_exp2, mpfr_exp2},    {"log", interval_log, mpfr_log},
                     {"log2", interval_log2, mpfr_log2},    {"log10", interval_log10, mpfr_log10},
                     {"log1p", interval_log1p, mpfr_log1p}, {"sin", interval_sin, mpfr_sin},
                     {"cos", interval_cos, mpfr_cos},       {"tan", interval_tan, mpfr_tan},
                     {"atan", interval_atan, mpfr_atan},    {"abs", interval_abs, mpfr_abs}};
    MPFR_SCOPE(NULL);
    uint64_t seed = 3;
    LOCAL_MPQ(q);
    LOCAL_MPFR(truth, 600);
    for (size_t round = 0; round < test_rounds(12000); round++) {
        const size_t i = round % (sizeof functions / sizeof *functions);
        const mpfr_prec_t precision = 20 + (mpfr_prec_t)random_below(&seed, 200);
        LOCAL_INTERVAL(x, precision + 100);
        LOCAL_INTERVAL(result, precision);
        random_fraction(q, &seed, 50, 60);
        interval_set_q(x, q);
        mpfr_set_q(truth, q, MPFR_RNDN);
        functions[i].enclose(result, x);
        functions[i].reference(truth, truth, MPFR_RNDN);
        cr_assert_eq(interval_is_unknown(result), !mpfr_number_p(truth), "%s", functions[i].name);
        if (!mpfr_number_p(truth))
            continue;
        expect_encloses(result, truth, functions[i].name);
        expect_narrow(result, precision - 10, functions[i].name);
        interval_set_precision(x, precision);
        functions[i].enclose(x, x);
        if (!interval_is_unknown(x))
            expect_encloses(x, truth, functions[i].name);
    }
}

Test(interval, powers_and_roots_agree_with_mpfr) {
    MPFR_SCOPE(NULL);
    uint64_t seed = 4;
    LOCAL_MPQ(q);
    LOCAL_MPZ(k);
    LOCAL_MPFR(truth, 600);
    LOCAL_INTERVAL(x, 200);
    LOCAL_INTERVAL(result, 100);
    for (size_t round = 0; round < test_rounds(3000); round++) {
        random_fraction(q, &seed, 50, 0);
        mpz_set(k, mpq_numref(q));
        random_fraction(q, &seed, 30, 30);
        if (mpq_sgn(q) == 0)
            continue;
        interval_set_q(x, q);
        mpfr_set_q(truth, q, MPFR_RNDN);
        interval_pow_z(result, x, k);
        mpfr_pow_z(truth, truth, k, MPFR_RNDN);
        expect_encloses(result, truth, "power");
        expect_narrow(result, 90, "power");

        mpz_set_ui(k, 1 + random_below(&seed, 70));
        interval_abs(result, result);
        interval_root(result, result, k);
        mpfr_abs(truth, truth, MPFR_RNDN);
        mpfr_rootn_ui(truth, truth, mpz_get_ui(k), MPFR_RNDN);
        expect_encloses(result, truth, "root");
        expect_narrow(result, 85, "root");
    }
}

Test(interval, an_overflow_still_bounds_the_value) {
    MPFR_SCOPE(NULL);
    LOCAL_INTERVAL(x, 64);
    LOCAL_INTERVAL(one, 64);
    interval_set_si(one, 1);
    interval_shift(x, one, 1L << 40);
    interval_exp(x, x);
    cr_assert(interval_is_positive(x) && !interval_is_finite(x) && interval_is_below(one, x));
    interval_div(x, one, x);
    interval_add(x, x, one);
    expect_digits(x, 5, "1.0000");
}

Test(interval, rounding_to_digits_agrees_with_the_exact_one) {
    MPFR_SCOPE(NULL);
    uint64_t seed = 5;
    size_t decided = 0;
    const size_t rounds = test_rounds(20000);
    LOCAL_MPQ(q);
    for (size_t round = 0; round < rounds; round++) {
        random_fraction(q, &seed, round % 2 ? 12 : 60, round % 3 ? 5 : 60);
        const Format format = {1 + random_below(&seed, 6), round % 5 == 0};
        LOCAL_INTERVAL(x, 4 + (mpfr_prec_t)random_below(&seed, 120));
        LOCAL_SIGNIFICAND(enclosed);
        LOCAL_SIGNIFICAND(exact);
        interval_set_q(x, q);
        if (mpq_sgn(q) == 0 || !significand_of_interval(&enclosed, x, format))
            continue;
        decided++;
        significand_of_q(&exact, q, format);
        cr_assert(mpz_cmp(enclosed.digits, exact.digits) == 0 &&
                  mpz_cmp(enclosed.exponent, exact.exponent) == 0);
    }
    cr_assert_geq(2 * decided + 1, rounds);
}

Test(interval, a_description_rounds_outward) {
    MPFR_SCOPE(NULL);
    LOCAL_INTERVAL(x, 64);
    LOCAL_TEXT(text);
    interval_pi(x);
    interval_neg(x, x);
    interval_describe(&text, x, 4);
    cr_assert_str_eq(text_string(&text), "between -3.142 and -3.141");
}

Test(interval, a_scope_leaves_mpfr_as_it_was) {
    mpfr_set_emin(-100);
    mpfr_set_emax(100);
    mpfr_flags_clear(MPFR_FLAGS_ALL);
    mpfr_set_erangeflag();
    {
        LOCAL_CONTEXT(context);
        MPFR_SCOPE(context);
        LOCAL_INTERVAL(x, 64);
        interval_set_si(x, 1000);
        interval_exp(x, x);
        expect_digits(x, 6, "1.97007e434");
    }
    cr_assert(mpfr_get_emin() == -100 && mpfr_get_emax() == 100);
    cr_assert_eq(mpfr_flags_save(), MPFR_FLAGS_ERANGE);
}
