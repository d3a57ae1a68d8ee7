/* Powers of surds that are too high to build. The sum of all the conjugates of a value is rational, and
 * is a multiple of the coefficient of 1, which can be found in any domain by repeated squaring. So the
 * value is that sum less the other conjugates, which are often tiny.
 *
 * A conjugate changes the sign of the roots of some primes, and is given by their product. */
#include "domain/surd.h"

#include "domain/rational.h"
#include "domain/reduce.h"
#include "domain/residue.h"
#include "primes/factor.h"

enum { MOST_PARTS = 64, MOST_PRIMES = 5 };

/* The value, as a tree of operations on small surds and on rationals that may wait. */
typedef struct FarPart {
    enum { FAR_LEAF, FAR_OPERATION, FAR_POWER } kind;
    Operation operation;
    const struct FarPart *left, *right;
    Value value; /* the leaf, or the exponent, which is an integer */
} FarPart;

typedef struct {
    Object object;
    FarPart parts[MOST_PARTS]; /* the first is the whole */
    size_t count;
    uint64_t primes[MOST_PRIMES];
    size_t prime_count;
} FarTree;

static void clear_tree(Object *self, Reaper *reaper) {
    for (size_t i = 0; i < ((FarTree *)self)->count; i++)
        value_reap(((FarTree *)self)->parts[i].value, reaper);
}

static Status note_primes(FarTree *tree, const Surd *surd) {
    for (size_t i = 0; i < surd->roots.count; i++) {
        WordFactors factors;
        word_factor(surd->roots.radicands[i], &factors);
        for (size_t j = 0, k; j < factors.count; j++) {
            for (k = 0; k < tree->prime_count && tree->primes[k] != factors.primes[j];)
                k++;
            if (k == MOST_PRIMES)
                return STATUS_UNABLE;
            tree->primes[k] = factors.primes[j];
            tree->prime_count += k == tree->prime_count;
        }
    }
    return surd->power == 0 ? STATUS_OK : STATUS_UNABLE;
}

static Status read_part(Context *context, FarTree *tree, Value value, const FarPart **out) {
    if (tree->count == MOST_PARTS)
        return STATUS_UNABLE;
    FarPart *part = &tree->parts[tree->count++];
    *out = part;
    value = deferred_shortcut(value_plain(value));
    const Deferred *waiting = value_deferred(value);
    if (value_is_rational(value) || (waiting && waiting->reason == STATUS_TOO_LARGE)) {
        part->value = value_retain(value);
        return STATUS_OK;
    }
    const Status status = surd_evaluate(context, value, SURDS_BRIEFLY, &part->value);
    if (status == STATUS_OK && value_is_rational(part->value))
        return STATUS_OK;
    if (status == STATUS_OK)
        return part->value.tag == VALUE_INEXACT
                   ? note_primes(tree, (const Surd *)part->value.object)
                   : STATUS_UNABLE;
    TRY(status >= STATUS_STOPPED ? status : STATUS_OK);
    if ((waiting = deferred_of_type(value, &deferred_operation_type))) {
        part->kind = FAR_OPERATION;
        part->operation = (Operation)waiting->detail;
        TRY(read_part(context, tree, waiting->operands[0], &part->left));
        return read_part(context, tree, waiting->operands[1], &part->right);
    }
    if (!(waiting = deferred_of_type(value, &deferred_power_type)))
        return STATUS_UNABLE;
    part->kind = FAR_POWER;
    TRY(read_part(context, tree, waiting->operands[0], &part->left));
    const Value exponent = value_plain(waiting->operands[1]);
    if (exponent.tag == VALUE_DEFERRED)
        TRY(deferred_build_within(context, exponent, MOMENT_SECONDS, &part->value));
    else
        part->value = value_retain(exponent);
    return value_is_integer(part->value) ? STATUS_OK : STATUS_UNABLE;
}

static Status read_tree(Context *context, Value value, Value *out) {
    static const ObjectType type = {.noun = "a number", .clear = clear_tree};
    FarTree *tree = object_new(&type, sizeof *tree);
    *out = value_object(VALUE_OBJECT, tree);
    TRY(read_part(context, tree, value, &(const FarPart *){NULL}));
    return tree->parts[0].kind == FAR_LEAF || tree->prime_count == 0 ? STATUS_UNABLE : STATUS_OK;
}

static Status evaluate_part(Context *context, Domain *domain, const FarPart *part, RootSum *out) {
    LOCAL_ROOT_SUM(a);
    LOCAL_ROOT_SUM(b);
    if (part->value.tag == VALUE_INEXACT)
        return root_sum_operate(context, domain, ADD, &((const Surd *)part->value.object)->roots,
                                &b, out);
    if (part->kind == FAR_LEAF) {
        LOCAL_VALUE(number);
        TRY(number_in(context, part->value, domain, &number));
        return root_sum_add(context, domain, out, ADD, number, 1);
    }
    TRY(evaluate_part(context, domain, part->left, &a));
    if (part->kind == FAR_POWER)
        return root_sum_power(context, domain, &a, AS_MPZ(part->value), out);
    TRY(evaluate_part(context, domain, part->right, &b));
    return root_sum_operate(context, domain, part->operation, &a, &b, out);
}

/* The coefficient of 1, times `detail`. */
static Status compute_rational_part(Context *context, Deferred *self, Domain *domain, Value *out) {
    LOCAL_ROOT_SUM(sum);
    TRY(evaluate_part(context, domain, ((const FarTree *)self->operands[0].object)->parts, &sum));
    return domain_operate(context, domain, MULTIPLY, root_sum_coefficient(&sum, 1),
                          value_word(self->detail), out);
}

static Value rational_part(Value tree, int64_t factor) {
    static const DeferredType type = {DEFERRED_OBJECT, compute_rational_part, false};
    return deferred_new(&type, NULL, factor, &tree, 1, STATUS_TOO_LARGE);
}

/* `flips` has a bit for each of the tree's primes. */
static int sign_of_root(const FarTree *tree, unsigned flips, uint64_t radicand) {
    int sign = 1;
    for (size_t i = 0; i < tree->prime_count; i++)
        sign = flips >> i & 1 && radicand % tree->primes[i] == 0 ? -sign : sign;
    return sign;
}

static int relate_leaves(const FarTree *tree, unsigned flips, Value left, Value right) {
    if (left.tag == VALUE_DEFERRED || right.tag == VALUE_DEFERRED)
        return left.tag == right.tag && left.object == right.object;
    Surd rooms[2];
    const RootSum *a = &surd_view(left, &rooms[0])->roots, *b = &surd_view(right, &rooms[1])->roots;
    int common = a->count == 0;
    for (size_t i = 0; i < a->count; i++) {
        const Value x = a->coefficients[i], y = root_sum_coefficient(b, a->radicands[i]);
        const int sign = value_sign(x) * value_sign(y) * sign_of_root(tree, flips, a->radicands[i]);
        if (mpz_cmpabs(mpq_numref(AS_MPQ(x)), mpq_numref(AS_MPQ(y))) != 0 ||
            mpz_cmp(mpq_denref(AS_MPQ(x)), mpq_denref(AS_MPQ(y))) != 0 || (i > 0 && sign != common))
            return 0;
        common = sign;
    }
    return a->count == b->count ? common : 0;
}

/* 1 or -1 if the conjugate of a is plainly b or -b, and else 0. */
static int relate(const FarTree *tree, unsigned flips, const FarPart *a, const FarPart *b) {
    if (a->kind != b->kind || a->operation != b->operation)
        return 0;
    if (a->kind == FAR_LEAF)
        return relate_leaves(tree, flips, a->value, b->value);
    const int first = relate(tree, flips, a->left, b->left);
    if (a->kind == FAR_POWER)
        return value_compare_rationals(a->value, b->value) != 0 ? 0
               : mpz_odd_p(AS_MPZ(a->value))                    ? first
                                                                : first * first;
    const int second = first == 0 ? 0 : relate(tree, flips, a->right, b->right);
    if (second != 0 && (a->operation >= MULTIPLY || first == second))
        return a->operation >= MULTIPLY ? first * second : first;
    const int across = a->operation == DIVIDE ? 0 : relate(tree, flips, a->left, b->right);
    const int back = across == 0 ? 0 : relate(tree, flips, a->right, b->left);
    return a->operation == MULTIPLY ? across * back
           : across != back         ? 0
           : a->operation == ADD    ? across
                                    : -across;
}

Status surd_far_rational(Context *context, Value value, Value *out) {
    LOCAL_VALUE(held);
    TRY(read_tree(context, value, &held));
    const FarTree *tree = (const FarTree *)held.object;
    for (size_t i = 0; i < tree->prime_count; i++)
        if (relate(tree, 1U << i, tree->parts, tree->parts) != 1)
            return STATUS_UNABLE;
    *out = rational_part(held, 1);
    return STATUS_OK;
}

static void join(Value *total, Operation operation, Value operand) {
    value_replace(total, deferred_operation(operation, *total, operand));
    value_release(operand);
}

static Value conjugate(const FarTree *tree, unsigned flips, const FarPart *part) {
    if (part->kind == FAR_LEAF && part->value.tag != VALUE_INEXACT)
        return value_retain(part->value);
    Value total = part->kind == FAR_LEAF ? value_word(0) : conjugate(tree, flips, part->left);
    if (part->kind == FAR_POWER)
        value_replace(&total, deferred_power(total, part->value));
    if (part->kind == FAR_OPERATION)
        join(&total, part->operation, conjugate(tree, flips, part->right));
    const RootSum *roots =
        part->kind == FAR_LEAF ? &((const Surd *)part->value.object)->roots : NULL;
    for (size_t i = 0; roots && i < roots->count; i++) {
        Value term = value_word(1);
        join(&term, DIVIDE, value_word(2));
        value_replace(&term, deferred_power(value_word((int64_t)roots->radicands[i]), term));
        join(&term, MULTIPLY, value_retain(roots->coefficients[i]));
        join(&total, sign_of_root(tree, flips, roots->radicands[i]) > 0 ? ADD : SUBTRACT, term);
    }
    return total;
}

/* A d for which d times the sum is an algebraic integer. a + b sqrt(r) is one if its trace and its norm
 * are integers, as they are for (1 + sqrt(5))/2. */
static void clear_denominators(const RootSum *a, mpz_ptr d) {
    mpz_set_ui(d, 1);
    uint64_t radicand = 1;
    for (size_t i = 0; i < a->count; i++) {
        mpz_lcm(d, d, mpq_denref(AS_MPQ(a->coefficients[i])));
        radicand *= a->radicands[i];
    }
    if (a->count == 2 && root_sum_coefficient(a, 1).tag == VALUE_FRACTION && radicand % 4 == 1 &&
        mpz_cmp_ui(d, 2) == 0 && root_sum_coefficient(a, radicand).tag == VALUE_FRACTION)
        mpz_set_ui(d, 1);
}

/* The same for a part, or for its inverse. */
static Status denominator_of(Context *context, const FarPart *part, bool inverts, mpz_ptr d) {
    LOCAL_MPZ(other);
    if (part->kind == FAR_POWER) {
        TRY(denominator_of(context, part->left, inverts != (value_sign(part->value) < 0), d));
        return mpz_cmp_ui(d, 1) == 0 ? STATUS_OK : STATUS_UNABLE;
    }
    if (part->kind == FAR_OPERATION) {
        if (inverts && part->operation <= SUBTRACT)
            return STATUS_UNABLE;
        TRY(denominator_of(context, part->left, inverts, d));
        TRY(denominator_of(context, part->right, inverts != (part->operation == DIVIDE), other));
        mpz_mul(d, d, other);
        return STATUS_OK;
    }
    if (part->value.tag == VALUE_DEFERRED) {
        Bounds bounds;
        TRY(bounds_of(context, part->value, &bounds));
        mpz_set_ui(d, bounds.denominator);
        return inverts || bounds.denominator == 0 ? STATUS_UNABLE : STATUS_OK;
    }
    Surd room;
    Domain exact = domain_exact();
    LOCAL_ROOT_SUM(power);
    TRY(root_sum_power(context, &exact, &surd_view(part->value, &room)->roots,
                       AS_MPZ(value_word(inverts ? -1 : 1)), &power));
    clear_denominators(&power, d);
    return STATUS_OK;
}

/* The sum of the conjugates but the value itself, counting those once that its roots cannot tell apart.
 * Which roots it has shows modulo any prime, where a coefficient is dropped only if it is exactly 0. */
static Status other_conjugates(Context *context, const FarTree *tree, Value *sum, int64_t *count) {
    SCOPED(residue_domain_clear)
    ResidueDomain residues = residue_domain_of_word(context, (UINT64_C(1) << 61) - 1, 0);
    LOCAL_ROOT_SUM(roots);
    const Status status = evaluate_part(context, &residues.domain, tree->parts, &roots);
    TRY(status == STATUS_NOT_UNIT || status == STATUS_IRRATIONAL ? STATUS_UNABLE : status);
    uint64_t seen[1 << MOST_PRIMES] = {0};
    *count = 1;
    for (unsigned flips = 1; flips < 1U << tree->prime_count; flips++) {
        uint64_t signs = 0;
        for (size_t i = 0; i < roots.count; i++)
            signs |= (uint64_t)(sign_of_root(tree, flips, roots.radicands[i]) < 0) << i;
        bool is_new = true;
        for (int64_t i = 0; i < *count; i++)
            is_new &= seen[i] != signs;
        if (is_new) {
            seen[(*count)++] = signs;
            join(sum, ADD, conjugate(tree, flips, tree->parts));
        }
    }
    return STATUS_OK;
}

/* With U the integer d times the trace, and r its residue modulo d, the value is (U - r)/d, which is an
 * integer, plus r/d less the other conjugates. */
Status surd_far_round(Context *context, Value value, Rounding rounding, Value *out) {
    LOCAL_VALUE(held);
    LOCAL_VALUE(others);
    LOCAL_MPZ(denominator);
    TRY(read_tree(context, value, &held));
    const FarTree *tree = (const FarTree *)held.object;
    TRY(denominator_of(context, tree->parts, false, denominator));
    if (mpz_sizeinbase(denominator, 2) > 48)
        return STATUS_UNABLE;
    const Value d = value_word(mpz_get_si(denominator));
    int64_t count = 1;
    others = value_word(0);
    TRY(other_conjugates(context, tree, &others, &count));
    if (count == 1) /* it is rational, and may be a tie */
        return STATUS_UNABLE;
    LOCAL_VALUE(whole);
    LOCAL_VALUE(rest);
    Value rounded;
    whole = rational_part(held, count * d.word);
    TRY(reduce_value(context, whole, d, &rest));
    join(&whole, SUBTRACT, value_retain(rest));
    join(&whole, DIVIDE, d);
    join(&rest, DIVIDE, d);
    join(&rest, SUBTRACT, value_retain(others));
    Domain eager = domain_eager(context);
    const Status status = round_in(context, rest, rounding, &eager, &rounded);
    TRY(status_gives_way(status) ? STATUS_UNABLE : status);
    NOTE_METHOD(context, "the sum of the conjugates, by repeated squaring");
    join(&whole, ADD, rounded);
    *out = value_take(&whole);
    return STATUS_OK;
}
