#include "domain/rounding.h"

#include "domain/reduce.h"
#include "domain/refine.h"
#include "domain/round_decimal.h"
#include "domain/surd.h"

/* Primes that are small enough for any factorial to be reduced at once. */
static const int64_t WITNESSES[] = {65521, 2147483647};

typedef struct {
    Question question;
    Value left, right;
    bool equality_only;
    int order;
} Comparison;

static bool is_same_object(Value left, Value right) {
    return value_is_on_heap(left) && value_is_on_heap(right) && left.object == right.object;
}

static Status attempt(Context *context, Question *question, Domain *domain) {
    Comparison *self = (Comparison *)question;
    LOCAL_VALUE(left);
    LOCAL_VALUE(right);
    self->order = 0;
    TRY(number_in(context, self->left, domain, &left));
    if (is_same_object(self->left, self->right))
        return STATUS_OK;
    TRY(number_in(context, self->right, domain, &right));
    if (value_is_rational(left) && value_is_rational(right)) {
        self->order = value_compare_rationals(left, right);
        return STATUS_OK;
    }
    LOCAL_INTERVAL(x, interval_domain_precision(domain));
    LOCAL_INTERVAL(y, interval_domain_precision(domain));
    interval_set_value(x, left);
    interval_set_value(y, right);
    self->order = interval_is_below(y, x) - interval_is_below(x, y);
    if (self->order != 0 || (interval_is_point(x) && interval_is_point(y)))
        return STATUS_OK;
    interval_sub(x, x, y);
    interval_domain_ask_units(domain, left);
    return question_undecided(question, x);
}

static Status differ_by_residue(Context *context, Comparison *self) {
    for (size_t i = 0; i < sizeof WITNESSES / sizeof *WITNESSES; i++) {
        LOCAL_VALUE(left);
        LOCAL_VALUE(right);
        TRY(try_reduce_value(context, self->left, value_word(WITNESSES[i]), &left));
        TRY(try_reduce_value(context, self->right, value_word(WITNESSES[i]), &right));
        self->order = value_compare_rationals(left, right);
        if (self->order != 0) {
            NOTE_METHOD(context, "a differing residue");
            return STATUS_OK;
        }
    }
    return STATUS_UNABLE;
}

static Status side_as_decimal(Context *context, Value side, mpfr_prec_t precision,
                              Significand *out) {
    LOCAL_INTERVAL(enclosure, precision);
    TRY(enclose_value(context, side, enclosure));
    return as_round_decimal(context, side, enclosure, out);
}

static Status shortcut(Context *context, Question *question) {
    Comparison *self = (Comparison *)question;
    if (interval_is_unknown(question->reached))
        return STATUS_UNABLE;
    if (self->equality_only) {
        const Status status = differ_by_residue(context, self);
        if (!status_gives_way(status) && status != STATUS_NOT_UNIT)
            return status;
    }
    if (interval_log2_estimate(question->reached) < context->thresholds.eager_bits)
        return STATUS_UNABLE;
    LOCAL_SIGNIFICAND(left);
    LOCAL_SIGNIFICAND(right);
    TRY(side_as_decimal(context, self->left, interval_precision(question->reached), &left));
    TRY(side_as_decimal(context, self->right, interval_precision(question->reached), &right));
    self->order = 0;
    return mpz_cmp(left.digits, right.digits) == 0 && mpz_cmp(left.exponent, right.exponent) == 0
               ? STATUS_OK
               : STATUS_UNABLE;
}

static Status real_shortcut(Context *context, Question *question) {
    Comparison *self = (Comparison *)question;
    return surds_compare(context, self->left, self->right, &self->order);
}

static Status compare(Context *context, Value left, Value right, bool equality_only, int *order) {
    Comparison self = {{.attempt = attempt,
                        .shortcut = shortcut,
                        .real_shortcut = real_shortcut,
                        .aim = "the comparison",
                        .subject = "the difference",
                        .hint = "the sides may be equal, which no precision proves: compare them "
                                "within a tolerance, or under mod if they are rational"},
                       value_plain(left),
                       value_plain(right),
                       equality_only,
                       0};
    TRY(refine(context, &self.question));
    *order = self.order;
    return STATUS_OK;
}

Status compare_reals(Context *context, Value left, Value right, int *order) {
    return compare(context, left, right, false, order);
}

Status equate_reals(Context *context, Value left, Value right, bool *equal) {
    int order;
    TRY(compare(context, left, right, true, &order));
    *equal = order == 0;
    return STATUS_OK;
}
