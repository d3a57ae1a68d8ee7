/* The arithmetic operators but those that round. Each does words itself, and leaves the rest to the
 * domain. */
#include "eval/walk.h"

#include "builtin/dispatch.h"
#include "domain/integers.h"
#include "domain/rational.h"
#include "domain/residue.h"
#include "eval/estimate.h"
#include "eval/planning.h"
#include "eval/thunk.h"

static bool is_residue_or_word(Value value) {
    return value.tag == VALUE_RESIDUE || (value.tag == VALUE_WORD && value.word > 0);
}

/* An operation on a huge or real number may never be asked for, so its error waits as it would have. */
static APART Value fail_or_wait(const Ir *node, const Frame *frame, const Domain *domain,
                                Value left, Status status) {
    const Value error = fail_at(node, frame, status);
    const Deferred *operand = value_deferred(left);
    if (status != STATUS_UNDEFINED || domain->key.kind != DOMAIN_EAGER || node->writes ||
        !operand || (operand->reason != STATUS_IRRATIONAL && operand->reason != STATUS_TOO_LARGE))
        return error;
    const Value waiting = deferred_failure(frame->context, status);
    value_deferred(waiting)->reason = operand->reason;
    return waiting;
}

Value combine(const Ir *node, const Frame *frame, Domain *domain, Operation operation, Value left,
              Value right) {
    if ((left.tag == VALUE_RESIDUE || right.tag == VALUE_RESIDUE) && operation != DIVIDE &&
        is_residue_or_word(left) && is_residue_or_word(right) && left.residue < domain->key.first &&
        right.residue < domain->key.first) {
        const WordModulus *mod = domain_word_modulus(domain);
        return residue_from_word(operation == ADD ? word_add(left.residue, right.residue, mod)
                                 : operation == SUBTRACT
                                     ? word_sub(left.residue, right.residue, mod)
                                     : word_mul(left.residue, right.residue, mod));
    }
    const Status status = failed(right) ? (Status)right.word
                                        : accumulate_or_wait(frame->context, domain, operation,
                                                             &left, right, node->span);
    value_release(right);
    if (status == STATUS_OK)
        return left;
    const Value result = fail_or_wait(node, frame, domain, left, status);
    value_release(left);
    return result;
}

/* Once one operand waits, the other is not built either. */
static APART Value finish_operation(const Ir *node, const Frame *frame, Domain *domain,
                                    Value left) {
    if (failed(left))
        return left;
    Domain *own = left.tag == VALUE_DEFERRED ? &frame->machine->eager : domain;
    return combine(node, frame, domain, ir_operation(node), left,
                   evaluate(node->children[1], frame, own));
}

__attribute__((always_inline)) static inline Value operate(const Ir *node, const Frame *frame,
                                                           Domain *domain, Operation operation) {
    const Value left = evaluate(node->children[0], frame, domain);
    if (left.tag != VALUE_WORD)
        return finish_operation(node, frame, domain, left);
    const Value right = evaluate(node->children[1], frame, domain);
    int64_t word;
    if (right.tag == VALUE_WORD && word_operate(operation, left.word, right.word, &word) &&
        domain_keeps_words(domain))
        return value_word(word);
    return combine(node, frame, domain, operation, left, right);
}

Value walk_add(const Ir *node, const Frame *frame, Domain *domain) {
    return operate(node, frame, domain, ADD);
}

Value walk_subtract(const Ir *node, const Frame *frame, Domain *domain) {
    return operate(node, frame, domain, SUBTRACT);
}

Value walk_multiply(const Ir *node, const Frame *frame, Domain *domain) {
    return operate(node, frame, domain, MULTIPLY);
}

/* The greatest divisor of a word that has only primes of m. */
static uint64_t shared_part(uint64_t divisor, uint64_t m) {
    uint64_t part = 1;
    for (uint64_t common; (common = word_gcd(m % divisor, divisor)) > 1; divisor /= common)
        part *= common;
    return part;
}

/* Where the divisor has a part s that is no unit, a dividend that is a multiple of s modulo m s has its
 * quotient modulo m. That spares the p-adic route. VALUE_NONE if the dividend is no number. */
static APART Value divide_in_wider_modulus(const Ir *node, const Frame *frame, Domain *domain,
                                           uint64_t divisor) {
    const uint64_t part = shared_part(divisor, domain->key.first);
    uint64_t wider;
    if (part == 1 || __builtin_mul_overflow(part, domain->key.first, &wider) ||
        reads_inexact(node, frame))
        return no_value();
    SCOPED(residue_domain_clear)
    ResidueDomain residues = residue_domain_of_word(frame->context, wider, 0);
    Value left = evaluate(node->children[0], frame, &residues.domain);
    if (left.tag == VALUE_RESIDUE && left.residue % part == 0)
        return combine(node, frame, domain, DIVIDE, residue_from_word(left.residue / part),
                       value_word((int64_t)(divisor / part)));
    if (left.tag == VALUE_RESIDUE) {
        left.residue %= domain->key.first;
    } else if (failed(left) && left.word == STATUS_NOT_UNIT) {
        const Value shared = residues.shared_factor;
        residue_not_unit(frame->context, domain, shared.tag ? AS_MPZ(shared) : NULL);
    } else if (!failed(left) && !value_is_rational(left)) {
        value_release(left);
        return no_value();
    }
    return failed(left) ? left
                        : combine(node, frame, domain, DIVIDE, left, value_word((int64_t)divisor));
}

Value walk_divide(const Ir *node, const Frame *frame, Domain *domain) {
    const Ir *dividend = node->children[0];
    int64_t divisor;
    if (domain->key.kind == DOMAIN_RESIDUE && domain->key.second == 0 && dividend->count > 0 &&
        dividend->is_plain && !dividend->writes && holds_word(node->children[1], frame, &divisor) &&
        divisor > 1) {
        const Value quotient = divide_in_wider_modulus(node, frame, domain, (uint64_t)divisor);
        if (quotient.tag != VALUE_NONE)
            return quotient;
    }
    return operate(node, frame, domain, DIVIDE);
}

/* The planner sees a huge quotient before any part of it is built. */
Value walk_quotient(const Ir *node, const Frame *frame, Domain *domain) {
    if (domain->key.kind == DOMAIN_INTERVAL)
        return walk_estimated(node, frame, domain);
    if (domain->key.kind != DOMAIN_EXACT)
        return walkers[node->kind](node, frame, domain);
    const Value value = walkers[node->kind](node, frame, &frame->machine->eager);
    return value.tag == VALUE_DEFERRED ? build_by_plan(node, frame, value) : value;
}

/* Takes over both operands, of which the exponent may be a failure. */
static APART Value raise_in_domain(const Ir *node, const Frame *frame, Domain *domain, Value base,
                                   Value exponent) {
    Context *context = frame->context;
    Value result;
    SPOTLIGHT(context, node->span);
    Status status = failed(exponent) ? (Status)exponent.word
                                     : domain_power(context, domain, base, exponent, &result);
    /* A root has no residue, unless it is rational. */
    if (status == STATUS_UNABLE && node->kind == IR_POWER && !reads_inexact(node, frame))
        status = domain_power(context, &frame->machine->exact, PENDING(node->children[0], frame),
                              exponent, &result);
    if (domain_defers(domain, status)) {
        result = deferred_at(deferred_power(base, exponent), node->span);
        value_deferred(result)->reason = status;
        status = STATUS_OK;
    }
    if (status != STATUS_OK)
        result = fail_or_wait(node, frame, domain, base, status);
    value_release(base);
    value_release(exponent);
    return result;
}

Value walk_power(const Ir *node, const Frame *frame, Domain *domain) {
    const Value base = evaluate(node->children[0], frame, domain);
    if (failed(base))
        return base;
    const Value exponent = evaluate_lazily(node->children[1], frame);
    int64_t word;
    if (base.tag == VALUE_WORD && exponent.tag == VALUE_WORD &&
        word_power(base.word, exponent.word, &word) && domain_keeps_words(domain))
        return value_word(word);
    return raise_in_domain(node, frame, domain, base, exponent);
}

static APART Value combine_bits(const Ir *node, const Frame *frame, Value left, Value right) {
    const Entry *entry = registry_entry_of(node->kind == IR_XOR      ? &builtin_xor
                                           : node->kind == IR_BIT_OR ? &builtin_bitor
                                                                     : &builtin_bitand);
    Invocation invocation =
        invocation_of(frame->context, &frame->machine->exact, entry, entry->name,
                      signature_read(entry->builtin->signature), 2);
    Value operands[] = {left, right};
    const Value result = failed(right) ? right : invoke_builtin(node, frame, &invocation, operands);
    slots_close(operands, 2);
    return result;
}

static bool is_small(Value value) {
    return value.tag == VALUE_WORD || value.tag == VALUE_TRUTH;
}

Value walk_bits(const Ir *node, const Frame *frame, Domain *domain) {
    (void)domain;
    const Value left = evaluate_lazily(node->children[0], frame);
    if (failed(left))
        return left;
    const Value right = evaluate_lazily(node->children[1], frame);
    if (!is_small(left) || !is_small(right))
        return combine_bits(node, frame, left, right);
    return (Value){.tag = left.tag == right.tag ? left.tag : VALUE_WORD,
                   .word = node->kind == IR_XOR      ? left.word ^ right.word
                           : node->kind == IR_BIT_OR ? left.word | right.word
                                                     : left.word & right.word};
}

static Status check_shift(Context *context, Value number, Value count) {
    Bounds bounds;
    bool is_natural;
    TRY(require_integer(context, number, "what is shifted", NULL));
    TRY(require_integer(context, count, "the count of a shift", &bounds));
    TRY(integer_at_least(context, count, &bounds, 0, &is_natural));
    return is_natural
               ? STATUS_OK
               : FAIL(context, STATUS_UNDEFINED, "the count of a shift must not be negative");
}

/* As a product or a floor of a quotient, so that it waits and reduces as they do. */
static APART Value shift_long(const Ir *node, const Frame *frame, Domain *domain, Value number,
                              Value count) {
    const Status status =
        failed(count) ? (Status)count.word : check_shift(frame->context, number, count);
    const Value plain = value_plain(number), bits = value_plain(count);
    Value result = no_value();
    if (status != STATUS_OK) {
        result = fail_at(node, frame, status);
    } else if (node->kind == IR_SHIFT_RIGHT && value_is_integer(plain) && value_is_integer(bits)) {
        LOCAL_MPZ(shifted);
        mpz_fdiv_q_2exp(shifted, AS_MPZ(plain), bits.tag == VALUE_WORD ? bits.residue : INT64_MAX);
        result = value_take_mpz(shifted);
    }
    if (result.tag != VALUE_NONE) {
        value_release(number);
        value_release(count);
        return result;
    }
    Domain *own = node->kind == IR_SHIFT_LEFT ? domain : &frame->machine->exact;
    const Value power = raise_in_domain(node, frame, own, value_word(2), count);
    if (node->kind == IR_SHIFT_LEFT || failed(power))
        return combine(node, frame, domain, MULTIPLY, number, power);
    return floor_divide(node, frame, domain, number, power);
}

Value walk_shift(const Ir *node, const Frame *frame, Domain *domain) {
    const Value number = evaluate_lazily(node->children[0], frame);
    if (failed(number))
        return number;
    const Value count = evaluate_lazily(node->children[1], frame);
    if (number.tag == VALUE_WORD && count.tag == VALUE_WORD && count.residue < 64) {
        const int64_t shifted = (int64_t)(number.residue << count.word);
        if (node->kind == IR_SHIFT_RIGHT)
            return value_word(number.word >> count.word);
        if (shifted >> count.word == number.word)
            return value_word(shifted);
    }
    return shift_long(node, frame, domain, number, count);
}
