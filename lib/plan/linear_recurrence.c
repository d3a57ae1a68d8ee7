/* A far term of a function that is a linear recurrence with constant coefficients, forced by waves.
 * The first terms past the base cases come from the function itself. The plain recursion would pass
 * through just those, so whatever they fail with is what it would have failed with. */
#include "plan/rule.h"

#include "domain/residue.h"
#include "series/linear_recurrence.h"
#include "series/terms.h"
#include "value/bundle.h"

#include <math.h>

enum { MOST_ORDER = 1 << 22 };

/* The recursion visits first + stride * i, for i up to some number of steps. */
typedef struct {
    int64_t first, stride;
    size_t order; /* of the recurrence with no forcing that the sequence obeys */
} Ladder;

static bool find_ladder(const Job *job, const Reading *reading, Ladder *ladder, mpz_ptr steps) {
    const Form *form = &reading->form;
    uint64_t stride = 0, shortest = UINT64_MAX, longest = 0;
    for (size_t i = 0; i < form->term_count; i++) {
        const uint64_t lag = (uint64_t)form->terms[i].lag;
        stride = word_gcd(stride, lag);
        shortest = word_min(lag, shortest);
        longest = lag > longest ? lag : longest;
    }
    if (stride == 0 || word_magnitude(reading->after) > UINT64_C(1) << 62)
        return false;
    mpz_sub(steps, AS_MPZ(job->subject), AS_MPZ(value_word(reading->after + 1)));
    const int64_t first = reading->after + 1 + (int64_t)mpz_fdiv_q_ui(steps, steps, stride);
    *ladder = (Ladder){first, (int64_t)stride, longest / stride};
    for (size_t i = 0; i < form->wave_count; i++)
        ladder->order += form->waves[i].degree + 1;
    /* Every distance from shortest * longest on is a sum of lags (Schur), so no rung is skipped. */
    return ladder->order <= MOST_ORDER &&
           mpz_cmp_ui(steps, ladder->order + shortest / stride * (longest / stride)) > 0;
}

/* A product of polynomials for each bit of the index. */
static double cost(const Job *job, const Reading *reading) {
    Ladder ladder;
    LOCAL_MPZ(steps);
    if (!find_ladder(job, reading, &ladder, steps))
        return INFINITY;
    const double order = (double)ladder.order;
    return SECONDS_PER_OPERATION *
           (order * (double)reading->form.term_count +
            (double)mpz_sizeinbase(steps, 2) * order * fmin(order, log2(order) + 4));
}

static Status first_terms(const Job *job, const Ladder *ladder, Domain *domain, bool are_integers,
                          Value *terms) {
    LOCAL_ARRAY(Value, arguments, job->routine->parameter_count);
    memcpy(arguments, job->slots, job->routine->parameter_count * sizeof *arguments);
    for (size_t i = 0; i < ladder->order; i++) {
        arguments[job->position] = value_word(ladder->first + ladder->stride * (int64_t)i);
        TRY(job->evaluator->call(job, arguments, domain, &terms[i]));
        if (are_integers ? !value_is_integer(terms[i])
                         : !value_is_rational(terms[i]) && !value_is_inexact(terms[i]))
            return STATUS_UNABLE;
    }
    return STATUS_OK;
}

/* Gives c[0] + c[1] x + ..., where c[0] = -1 and term n is the sum of c[i] times term n - i. Each
 * factor 1 - ratio x lowers the degree of one wave, until none is left. */
static Status characteristic(Coefficients *ring, const Form *form, const Ladder *ladder,
                             Poly *out) {
    Context *context = ring->ring.context;
    TRY(terms_add_number(ring, out, 0, SUBTRACT, value_word(1)));
    for (size_t i = 0; i < form->term_count; i++) {
        LOCAL_VALUE(coefficient);
        TRY(number_in(context, form->terms[i].coefficient, ring->domain, &coefficient));
        TRY(terms_add_number(ring, out, (size_t)(form->terms[i].lag / ladder->stride), ADD,
                             coefficient));
    }
    for (size_t i = 0; i < form->wave_count; i++) {
        LOCAL_VALUE(ratio);
        LOCAL_TERMS(factor);
        TRY(domain_power(context, ring->domain, form->waves[i].ratio, value_word(ladder->stride),
                         &ratio));
        TRY(terms_add_number(ring, &factor, 0, ADD, value_word(1)));
        TRY(terms_add_number(ring, &factor, 1, SUBTRACT, ratio));
        for (size_t j = 0; j <= form->waves[i].degree; j++) {
            LOCAL_TERMS(product);
            TRY(terms_mul(ring, *out, factor, ladder->order + 1, &product));
            poly_replace(out, &product);
        }
    }
    return terms_extend(ring, out, ladder->order + 1);
}

/* The function is called in one domain, and the recurrence solved in the other. */
static Status far_term(const Job *job, const Reading *reading, Domain *calls, Domain *domain,
                       Value *out) {
    Context *context = job->context;
    Ladder ladder = {0};
    LOCAL_MPZ(steps);
    find_ladder(job, reading, &ladder, steps);
    TRY(list_afford(context, 2 * (double)ladder.order));
    LOCAL_VALUE(given);
    given = bundle_new(ladder.order);
    TRY(first_terms(job, &ladder, calls, calls != domain, value_bundle(given)->items));
    Coefficients ring = coefficients_plain(context, domain);
    LOCAL_TERMS(rule);
    TRY(characteristic(&ring, &reading->form, &ladder, &rule));
    NOTE_METHOD(context, "%.60s is a linear recurrence of order %zu", job->routine->symbol->name,
                ladder.order);
    const LinearRecurrence recurrence = {(const Value *)rule.terms + 1, ladder.order,
                                         value_bundle(given)->items, ladder.order};
    return linear_recurrence_term(context, domain, &recurrence, steps, out);
}

static Status run(const Job *job, const Reading *reading, Value *out) {
    Context *context = job->context;
    Domain exact = domain_exact();
    if (reading->modulus.tag == VALUE_NONE) { /* factored numbers cannot be added */
        Domain *domain = job->domain->key.kind == DOMAIN_FACTORED ? &exact : job->domain;
        return far_term(job, reading, domain, domain, out);
    }
    SCOPED(residue_domain_clear)
    ResidueDomain residues =
        residue_domain(context, AS_MPZ(reading->modulus), RESIDUES_OF_INTEGERS);
    LOCAL_VALUE(term);
    LOCAL_MPZ(residue);
    const Status status = far_term(job, reading, &exact, &residues.domain, &term);
    TRY(status == STATUS_NOT_UNIT ? STATUS_UNABLE : status);
    TRY(residue_to_mpz(context, &residues.domain, term, residue));
    *out = value_take_mpz(residue);
    return STATUS_OK;
}

const PlanRule linear_recurrence_rule = {SHORTCUT_LINEAR_RECURRENCE, JOB_CALL, cost, run};
