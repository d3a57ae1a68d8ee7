/* What an expression is in its index: the number of the turn in a sum, and the argument in a call. The
 * analysis sees through locals, `where` and the user's functions, and asks built-ins what they are.
 * Only the kind of a term is found, and not its coefficients: a rule gets those from its first values,
 * by the plain route, and so meets the errors that the plain route would. */
#ifndef COMBI_PLAN_FORM_H
#define COMBI_PLAN_FORM_H

#include "plan/plan.h"

enum { MOST_WAVES = 16, GREATEST_DEGREE = 2000 };

/* Stands for ratio^n times any polynomial of at most that degree. */
typedef struct {
    Value ratio; /* a rational other than 0 */
    size_t degree;
} Wave;

/* coefficient * f(n - lag), where f is the routine of the job. */
typedef struct {
    int64_t lag;       /* positive; may recur */
    Value coefficient; /* may be deferred */
} EarlierTerm;

typedef struct {
    int64_t slope, offset;
} IndexLine;

/* The sum of some waves and some earlier terms. Starts as {0}, which is zero. */
typedef struct {
    bool varies;
    bool is_line; /* it is then exactly `line` */
    IndexLine line;
    Value value; /* of one that does not vary, once it has been evaluated */
    size_t wave_count;
    Wave waves[MOST_WAVES];
    size_t term_count, term_capacity;
    EarlierTerm *terms;
} Form;

void form_clear(Form *form);
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define LOCAL_FORM(name) SCOPED(form_clear) Form name = {0}

/* Each of these fails with STATUS_UNABLE if the result is of no form, or too large a one. */
Status form_add_wave(Form *form, Value ratio, size_t degree);
/* *sum = *sum + or - part. The first part that is added to {0} keeps its line. */
Status form_add(Context *context, Form *sum, Operation operation, const Form *part);
/* The earlier terms are left out: see form_scale_terms. */
Status form_multiply(Context *context, const Form *left, const Form *right, Form *out);
Status form_power(Context *context, const Form *base, int64_t exponent, Form *out);
/* Adds the earlier terms of `from`, multiplied or divided by the number. */
Status form_scale_terms(Context *context, Form *out, const Form *from, Operation operation,
                        Value number);
/* False unless it is a polynomial in the index. */
bool form_degree(const Form *form, size_t *degree);

/* The form of a job, near one value of its index. */
typedef struct {
    Form form;
    /* It holds for the indices strictly between these, which are the nearest at which some condition
     * may change. They are INT64_MIN and INT64_MAX where there is none, and both the index itself if
     * it is such a one. They are set even if there is no form. */
    int64_t after, until;
    Value modulus; /* if the whole is of integers, and reduced by this; else VALUE_NONE */
} Reading;

/* For a JOB_SUM, at its first turn, or a JOB_CALL. STATUS_UNABLE if it has no form. */
Status read_job(const Job *job, Reading *out);
void reading_clear(Reading *reading);

#endif
