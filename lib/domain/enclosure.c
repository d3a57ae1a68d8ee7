#include "domain/enclosure.h"

#include <float.h>

enum { BITS_OF_CONVERTED_BALL = 64 };
static const double LEAST_MAGNITUDE = 0x1p-800, GREATEST_MAGNITUDE = 0x1p1000;

typedef struct {
    Object object;
    bool has_ball, has_interval;
    Ball ball;
    double excess; /* belongs to the centre of the ball: what sums in place have rounded away */
    Interval interval;
} Enclosure;

static void clear_enclosure(Object *self, Reaper *reaper) {
    (void)reaper;
    if (((Enclosure *)self)->has_interval)
        interval_clear(&((Enclosure *)self)->interval);
}

static const ObjectType enclosure_type = {.noun = "a real number", .clear = clear_enclosure};

Value value_of_precision(mpfr_prec_t precision) {
    Enclosure *self = object_new(&enclosure_type, sizeof *self);
    self->has_interval = true;
    interval_init(&self->interval, precision);
    return value_object(VALUE_INEXACT, self);
}

static Ball whole_ball(const Enclosure *self) {
    return self->excess == 0 ? self->ball
                             : ball_rounded(self->ball.centre + self->excess, self->ball.radius);
}

static void set_end(Scaled *end, double centre, double offset, mpfr_rnd_t rounding) {
    mpfr_set_d(end->mantissa, centre, rounding);
    mpfr_add_d(end->mantissa, end->mantissa, offset, rounding);
    scaled_adopt_mantissa(end, rounding);
}

Interval *value_interval(Value value) {
    Enclosure *self = (Enclosure *)value.object;
    if (!self->has_interval) {
        const Ball ball = whole_ball(self);
        self->has_interval = true;
        interval_init(&self->interval, BITS_OF_CONVERTED_BALL);
        set_end(&self->interval.low, ball.centre, -ball.radius, MPFR_RNDD);
        set_end(&self->interval.high, ball.centre, ball.radius, MPFR_RNDU);
    }
    return &self->interval;
}

static bool is_in_range(Ball ball) {
    const double magnitude = fabs(ball.centre) + ball.radius;
    return magnitude > LEAST_MAGNITUDE && magnitude < GREATEST_MAGNITUDE;
}

static Ball ball_of_interval(const Interval *x) {
    if (!scaled_is_plain(&x->low) || !scaled_is_plain(&x->high))
        return ball_unknown();
    const double low = mpfr_get_d(x->low.mantissa, MPFR_RNDD);
    const double high = mpfr_get_d(x->high.mantissa, MPFR_RNDU);
    const Ball ball = ball_rounded((low + high) / 2, (high - low) / 2);
    return is_in_range(ball) ? ball : ball_unknown();
}

/* GMP truncates, which is off by less than BALL_EPSILON. */
static Ball ball_of_integer(mpz_srcptr n) {
    if (mpz_fits_slong_p(n))
        return ball_of_word(mpz_get_si(n));
    return mpz_sizeinbase(n, 2) < 1000 ? ball_rounded(mpz_get_d(n), 0) : ball_unknown();
}

Ball number_ball(Value number) {
    if (number.tag == VALUE_WORD)
        return ball_of_word(number.word);
    if (value_is_integer(number))
        return ball_of_integer(AS_MPZ(number));
    if (value_is_rational(number))
        return ball_div(ball_of_integer(mpq_numref(AS_MPQ(number))),
                        ball_of_integer(mpq_denref(AS_MPQ(number))));
    Enclosure *self = number.tag == VALUE_INEXACT ? value_as(number, &enclosure_type) : NULL;
    if (!self)
        return ball_unknown();
    if (!self->has_ball)
        self->ball = ball_of_interval(&self->interval);
    self->has_ball = true;
    return whole_ball(self);
}

bool keep_ball(Ball ball, Value *out) {
    if (ball_is_exact(ball)) {
        *out = value_word((int64_t)ball.centre);
        return true;
    }
    if (!is_in_range(ball))
        return false;
    Enclosure *self = object_new(&enclosure_type, sizeof *self);
    self->has_ball = true;
    self->ball = ball;
    *out = value_object(VALUE_INEXACT, self);
    return true;
}

/* Knuth's two-sum finds exactly what the addition rounds away, so a long sum loses little more than
 * its terms have. The radius is raised by one rounding only, since BALL_SLACK would compound. */
bool add_ball_in_place(Value total, Ball term) {
    Enclosure *self = (Enclosure *)total.object;
    if (FLT_EVAL_METHOD != 0 || self->has_interval || !value_is_unshared(total))
        return false;
    const double before = self->ball.centre, sum = before + term.centre, added = sum - before;
    const double excess = self->excess + ((before - (sum - added)) + (term.centre - added));
    const double radius = self->ball.radius + (term.radius + fabs(excess) * BALL_EPSILON);
    const Ball ball = {sum, radius * (1 + 4 * BALL_EPSILON)};
    if (!is_in_range(ball))
        return false;
    self->ball = ball;
    self->excess = excess;
    return true;
}
