/* `//`, `%` and `mod`. The right side is evaluated first, since it says how to evaluate the left. */
#include "eval/walk.h"

#include "domain/rational.h"
#include "domain/reduce.h"
#include "domain/residue.h"
#include "eval/thunk.h"
#include "symbolic/symbolic.h"

/* A plain rational or a polynomial, or deferred if it is real. */
static Value evaluate_divisor(const Ir *node, const Frame *frame) {
    Domain *exact = &frame->machine->exact;
    const Value divisor = evaluate(node, frame, exact);
    if (value_is_rational(divisor) || divisor.tag == VALUE_DEFERRED || failed(divisor) ||
        value_is_symbolic(divisor))
        return divisor;
    Value number;
    const Status status = number_in(frame->context, divisor, exact, &number);
    value_release(divisor);
    return outcome(node, frame, status, &number);
}

/* Takes over both. */
static APART Value divide_by_polynomial(const Ir *node, const Frame *frame, Domain *domain,
                                        Value dividend, Value divisor, bool wants_remainder) {
    const Value result =
        failed(dividend)
            ? dividend
            : deferred_at(deferred_polynomial_division(dividend, divisor, wants_remainder),
                          node->span);
    value_release(dividend);
    value_release(divisor);
    return resolve(node, frame, result, domain);
}

Value floor_divide(const Ir *node, const Frame *frame, Domain *domain, Value dividend,
                   Value divisor) {
    if (divisor.tag == VALUE_OBJECT && value_is_symbolic(divisor))
        return divide_by_polynomial(node, frame, domain, dividend, divisor, false);
    Context *context = frame->context;
    Value result = dividend;
    Status status = failed(dividend) ? (Status)dividend.word : STATUS_OK;
    if (status == STATUS_OK && value_is_rational(divisor) && value_sign(divisor) == 0) {
        status = division_by_zero(context);
    } else if (status == STATUS_OK && value_is_rational(dividend) && value_is_rational(divisor)) {
        status = rational_floor_divide(context, dividend, divisor, &result);
    } else if (status == STATUS_OK) {
        LOCAL_VALUE(quotient);
        quotient = deferred_at(deferred_floor_quotient(dividend, divisor), node->span);
        status = deferred_build_if_due(context, quotient, &result);
        if (status == STATUS_UNABLE)
            status = value_in_or_waiting(context, quotient, domain, &result);
    }
    value_release(dividend);
    value_release(divisor);
    return outcome(node, frame, status, &result);
}

Value walk_floor_divide(const Ir *node, const Frame *frame, Domain *domain) {
    const Value divisor = evaluate_divisor(node->children[1], frame);
    if (failed(divisor))
        return divisor;
    const bool builds = domain->key.kind == DOMAIN_EXACT && divisor.tag != VALUE_DEFERRED;
    const Value dividend =
        evaluate(node->children[0], frame, builds ? domain : &frame->machine->eager);
    if (dividend.tag == VALUE_WORD && divisor.tag == VALUE_WORD && divisor.word > 0)
        return value_word(word_floor_divide(dividend.word, divisor.word));
    return floor_divide(node, frame, domain, dividend, divisor);
}

/* Of a real number, or by one: x - d * floor(x / d). Takes over both. */
static Value real_remainder(const Ir *node, const Frame *frame, Domain *domain, Value dividend,
                            Value divisor) {
    /* First, since a domain that cannot hold the dividend must not pay for its floor. */
    const Value number = resolve(node, frame, value_retain(dividend), domain);
    if (failed(number)) {
        value_release(dividend);
        value_release(divisor);
        return number;
    }
    Value multiple =
        floor_divide(node, frame, &frame->machine->exact, dividend, value_retain(divisor));
    if (failed(multiple))
        multiple.word = finally((Status)multiple.word);
    else
        multiple = combine(node, frame, domain, MULTIPLY, multiple, value_retain(divisor));
    value_release(divisor);
    return combine(node, frame, domain, SUBTRACT, number, multiple);
}

/* For a dividend that is not made of integers alone, or a divisor that is no positive integer. As a
 * value, it can be asked for in several domains without any part of it being evaluated again. */
static APART Value remainder_of_value(const Ir *node, const Frame *frame, Domain *domain,
                                      Value divisor) {
    const Value dividend = evaluate_lazily(node->children[0], frame);
    Value result;
    SPOTLIGHT(frame->context, node->span);
    const Status status =
        failed(dividend) ? (Status)dividend.word
        : divisor.tag == VALUE_DEFERRED
            ? STATUS_IRRATIONAL
            : finally(remainder_value(frame->context, dividend, divisor, &result));
    if (status == STATUS_IRRATIONAL && !failed(dividend))
        return real_remainder(node, frame, domain, dividend, divisor);
    value_release(dividend);
    value_release(divisor);
    return outcome(node, frame, status, &result);
}

APART Value finish_remainder(const Ir *node, const Frame *frame, Domain *domain,
                             ResidueDomain *residues, Value dividend, Value divisor) {
    Context *context = frame->context;
    LOCAL_VALUE(number);
    Value result;
    Status status = failed(dividend) ? (Status)dividend.word
                                     : number_in(context, dividend, &residues->domain, &number);
    value_release(dividend);
    if (status == STATUS_OK && value_is_inexact(number)) {
        LOCAL_MPZ(residue);
        SPOTLIGHT(context, node->span);
        NOTE_METHOD(context, "residues modulo %s", BRIEF(divisor));
        status = residue_to_mpz(context, &residues->domain, number, residue);
        result = value_take_mpz(residue);
    } else if (status == STATUS_OK) {
        status = rational_remainder(context, number, divisor, &result);
    }
    residue_domain_clear(residues);
    if (status == STATUS_NOT_UNIT || status == STATUS_IRRATIONAL || status_gives_way(status))
        return remainder_of_value(node, frame, domain, divisor);
    value_release(divisor);
    return outcome(node, frame, status, &result);
}

static APART Value remainder_by_any(const Ir *node, const Frame *frame, Domain *domain) {
    const Value divisor = evaluate_divisor(node->children[1], frame);
    if (failed(divisor))
        return divisor;
    if (divisor.tag == VALUE_OBJECT)
        return divide_by_polynomial(node, frame, domain, evaluate_lazily(node->children[0], frame),
                                    divisor, true);
    if (!value_is_integer(divisor) || value_compare_rationals(divisor, value_word(1)) <= 0)
        return remainder_of_value(node, frame, domain, divisor);
    ResidueDomain residues = residue_domain(frame->context, AS_MPZ(divisor), RESIDUES_OF_INTEGERS);
    const Value dividend = evaluate(node->children[0], frame, &residues.domain);
    if (divisor.tag == VALUE_WORD && dividend.tag == VALUE_WORD && !residues.modulus)
        return value_word(word_remainder(dividend.word, divisor.word));
    return finish_remainder(node, frame, domain, &residues, dividend, divisor);
}

Value walk_remainder(const Ir *node, const Frame *frame, Domain *domain) {
    int64_t modulus, word;
    if (!holds_word(node->children[1], frame, &modulus) || modulus <= 1)
        return remainder_by_any(node, frame, domain);
    if (holds_word(node->children[0], frame, &word))
        return value_word(word_remainder(word, modulus));
    ResidueDomain residues =
        residue_domain_of_word(frame->context, (uint64_t)modulus, RESIDUES_OF_INTEGERS);
    const Ir *left = node->children[0];
    const Value dividend = walkers[left->walker](left, frame, &residues.domain);
    if (dividend.tag == VALUE_WORD && !residues.modulus)
        return value_word(word_remainder(dividend.word, modulus));
    if (dividend.tag == VALUE_RESIDUE && !residues.modulus && !frame->context->host.method)
        return value_word(dividend.word);
    return finish_remainder(node, frame, domain, &residues, dividend, value_word(modulus));
}

Value walk_mod(const Ir *node, const Frame *frame, Domain *domain) {
    (void)domain;
    Context *context = frame->context;
    LOCAL_VALUE(modulus);
    if (failed(modulus = evaluate_rational(node->children[1], frame, "the modulus")))
        return modulus;
    const Status status = require_modulus(context, modulus);
    if (status != STATUS_OK)
        return fail_at(node->children[1], frame, status);
    const Ir *left = node->children[0];
    const Value held = left->kind == IR_LOCAL ? frame->slots[left->slot] : no_value();
    Value result;
    SPOTLIGHT(context, node->span);
    return outcome(
        node, frame,
        finally(reduce_value(context, held.tag ? held : PENDING(left, frame), modulus, &result)),
        &result);
}
