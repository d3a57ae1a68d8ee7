#include "domain/refine.h"

#include "approx/significand.h"

#include <math.h>

/* The precision of an attempt is what the answer needs, plus what steps were seen to lose, plus one
 * of these. The exact value is tried after the cheap ones. */
static const double MARGINS[] = {56, 256, 2048, 16384, 131072};
enum { MARGIN_COUNT = sizeof MARGINS / sizeof *MARGINS, CHEAP_MARGINS = 3, MAX_ATTEMPTS = 16 };

/* Past the cheap margins there is little hope, so no attempt is started that would take longer. */
static const double PATIENCE_SECONDS = 10;
static const size_t DESCRIBED_DIGITS = 25;

Status question_undecided(Question *question, const Interval *enclosure) {
    interval_set_unknown(question->reached);
    interval_set_precision(question->reached, interval_precision(enclosure));
    interval_set(question->reached, enclosure);
    return STATUS_IMPRECISE;
}

static bool has_overflowed(const Interval *x) {
    return !interval_is_unknown(x) && interval_exponent_bits(x) >= MAX_SCALE_BITS;
}

static Status refuse(Context *context, const Question *question, double precision) {
    const Interval *reached = question->reached;
    if (has_overflowed(reached))
        return FAIL(context, STATUS_REFUSED,
                    "%s is out of reach: even its exponent has over a million digits",
                    question->subject);
    LOCAL_TEXT(reason);
    if (interval_is_unknown(reached)) {
        text_append(&reason, context->failure.message);
    } else {
        text_printf(&reason, "%s lies ", question->subject);
        interval_describe(&reason, reached, DESCRIBED_DIGITS);
    }
    context_describe(context, "cannot decide %s: with %.0f digits of precision, %s", question->aim,
                     precision * M_LN2 / M_LN10, text_string(&reason));
    if (question->hint && !interval_is_unknown(reached))
        context_hint(context, "%s", question->hint);
    return STATUS_REFUSED;
}

/* STATUS_IMPRECISE if there is no answer to be had this way. */
static Status try_exactly(Context *context, Question *question) {
    const Failure reason = context->failure;
    Status status = question->shortcut ? question->shortcut(context, question) : STATUS_UNABLE;
    if (status_gives_way(status) || status == STATUS_IRRATIONAL || status == STATUS_NOT_UNIT) {
        NOTE_METHOD(context, "the exact value, since intervals do not decide");
        Domain exact = domain_exact();
        status = question->attempt(context, question, &exact);
    }
    if (!status_gives_way(status) && status != STATUS_IRRATIONAL)
        return status;
    context->failure = reason;
    return STATUS_IMPRECISE;
}

/* Raises `lost` to what this attempt showed. */
static Status try_intervals(Context *context, Question *question, double precision, double *lost) {
    if (precision > 4096)
        TRY(context_afford(context, (Cost){.bits = question->bits,
                                           .bytes = 8 * precision,
                                           .seconds = 20 * multiplication_seconds(precision)}));
    NOTE_METHOD(context, "intervals of %.0f bits", precision);
    IntervalDomain domain = interval_domain(context, (mpfr_prec_t)precision);
    const Status status = question->attempt(context, question, &domain.domain);
    if (status == STATUS_IMPRECISE && !has_overflowed(question->reached))
        interval_domain_ask(&domain.domain, (double)interval_exponent_bits(question->reached));
    *lost = fmax(*lost, domain.shortfall);
    return status;
}

static Status raise_precision(Context *context, Question *question) {
    bool tried_exactly = false;
    double lost = 0, precision = 0, seconds = 0;
    for (size_t attempt = 0, level = 0; attempt < MAX_ATTEMPTS && level < MARGIN_COUNT; attempt++) {
        const double next = ceil(question->bits + lost + MARGINS[level]);
        if (!tried_exactly && lost + MARGINS[level] > MARGINS[CHEAP_MARGINS] / 2) {
            tried_exactly = true;
            const Status status = try_exactly(context, question);
            if (status != STATUS_IMPRECISE)
                return status;
        }
        if (level >= CHEAP_MARGINS && seconds * pow(next / precision, 2) > PATIENCE_SECONDS)
            break;
        const double start = attempt > 0 ? context_clock() : 0, lost_before = lost;
        const Status status = try_intervals(context, question, next, &lost);
        if (status != STATUS_IMPRECISE) {
            if (attempt == 0 || !status_gives_way(status))
                return status;
            if (interval_is_unknown(question->reached))
                return STATUS_REFUSED;
            break;
        }
        seconds = attempt > 0 ? context_clock() - start : 0;
        precision = next;
        level += lost - lost_before < MARGINS[level];
    }
    const Status status = tried_exactly ? STATUS_IMPRECISE : try_exactly(context, question);
    return status == STATUS_IMPRECISE ? refuse(context, question, precision) : status;
}

Status refine(Context *context, Question *question) {
    MPFR_SCOPE(context);
    LOCAL_INTERVAL(reached, 64);
    question->reached = reached;
    const Status status = raise_precision(context, question);
    question->reached = NULL;
    /* Nothing is left for the caller to try. */
    return status_gives_way(status) ? STATUS_REFUSED : status;
}
