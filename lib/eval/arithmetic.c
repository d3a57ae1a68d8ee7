/* The walkers of the arithmetic operators. Each does words itself, and leaves the rest to the domain. */
#include "eval/walk.h"

#include "domain/deferred.h"
#include "domain/rational.h"
#include "domain/reduce.h"
#include "domain/residue.h"
#include "domain/rounding.h"
#include "eval/cancel.h"
#include "eval/resolve.h"
#include "eval/thunk.h"

/* Keeps a slower path out of a fast one, which then has fewer registers to save. */
#define APART __attribute__((noinline))

/* Takes over both operands, of which the right may be a failure. */
static APART Value combine(const Node *node, const Frame *frame, Domain *domain,
                           Operation operation, Value left, Value right) {
    if (left.tag == VALUE_RESIDUE && right.tag == VALUE_RESIDUE && operation == ADD)
        return residue_from_word(
            word_add(left.residue, right.residue, &(WordModulus){.m = domain->key.first}));
    const Status status = failed(right)
                              ? (Status)right.word
                              : domain_accumulate(frame->context, domain, operation, &left, right);
    value_release(right);
    if (status != STATUS_OK)
        value_release(left);
    return outcome(node, frame, status, &left);
}

/* Joins the children from `first` up to `end` to `total`. */
static inline Value fold(const Node *node, const Frame *frame, Domain *domain, Value total,
                         uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end && !failed(total); i++) {
        const Node *child = node->children[i];
        const Operation operation = operation_of(child->join);
        const Value operand = evaluate(child, frame, domain);
        int64_t word;
        if (total.tag == VALUE_WORD && operand.tag == VALUE_WORD &&
            word_operate(operation, total.word, operand.word, &word) && domain_keeps_words(domain))
            total.word = word;
        else
            total = combine(node, frame, domain, operation, total, operand);
    }
    return total;
}

static APART Value fold_first(const Node *node, const Frame *frame, Domain *domain,
                              uint32_t count) {
    return fold(node, frame, domain, evaluate(node->children[0], frame, domain), 1, count);
}

/* The likes of n - 1 need no stack frame. */
static inline Value fold_children(const Node *node, const Frame *frame, Domain *domain,
                                  uint32_t count) {
    int64_t left, right, word;
    if (count == 2 && holds_word(node->children[0], frame, &left) &&
        holds_word(node->children[1], frame, &right) &&
        word_operate(operation_of(node->children[1]->join), left, right, &word) &&
        domain_keeps_words(domain))
        return value_word(word);
    return fold_first(node, frame, domain, count);
}

Value walk_sum(const Node *node, const Frame *frame, Domain *domain) {
    return fold_children(node, frame, domain, node->count);
}

Value walk_negate(const Node *node, const Frame *frame, Domain *domain) {
    const Value operand = evaluate(node->children[0], frame, domain);
    if (operand.tag == VALUE_WORD && operand.word != INT64_MIN)
        return value_word(-operand.word);
    return combine(node, frame, domain, SUBTRACT, value_word(0), operand);
}

/* The first `count` children of a product, as a deferred value on the stack. */
typedef struct {
    Object object;
    const Node *node;
    const Frame *frame;
    uint32_t count;
} Dividend;

static Value product_up_to(const Node *node, const Frame *frame, Domain *domain, uint32_t rounding,
                           uint32_t count);

static Status evaluate_dividend(Context *context, Object *self, Domain *domain, Value *out);

typedef struct {
    Dividend *dividend;
    Domain *domain;
    Value *out;
} Descent;

static Status descend(void *state) {
    const Descent *descent = state;
    return evaluate_dividend(NULL, &descent->dividend->object, descent->domain, descent->out);
}

static Status evaluate_dividend(Context *context, Object *self, Domain *domain, Value *out) {
    (void)context;
    Dividend *dividend = (Dividend *)self;
    const Frame *frame = dividend->frame;
    /* A long chain of `%` is flat in the tree, but nests here. */
    if (stack_is_low(&frame->machine->stack))
        return stack_extend(frame->context, &frame->machine->stack, descend,
                            &(Descent){dividend, domain, out});
    return deliver(product_up_to(dividend->node, frame, domain,
                                 last_rounding(dividend->node, dividend->count), dividend->count),
                   out);
}

static const ObjectType dividend_type = {.noun = "a number", .evaluate = evaluate_dividend};

static Status floor_of_quotient(Context *context, Value dividend, Value divisor, Value *out) {
    LOCAL_VALUE(quotient);
    quotient = deferred_operation(DIVIDE, dividend, divisor);
    return finally(floor_value(context, quotient, out));
}

static Status tight_remainder(Context *context, Domain *domain, Value dividend, Value divisor,
                              Value *out) {
    const Status status = value_is_rational(divisor)
                              ? remainder_value(context, dividend, divisor, out)
                              : STATUS_IRRATIONAL;
    if (status != STATUS_IRRATIONAL)
        return finally(status);
    LOCAL_VALUE(number);
    LOCAL_VALUE(multiple);
    /* First, since a domain that cannot hold the dividend must not pay for its floor. */
    TRY(number_in(context, dividend, domain, &number));
    TRY(floor_of_quotient(context, dividend, divisor, &multiple));
    TRY(domain_accumulate(context, domain, MULTIPLY, &multiple, divisor));
    return domain_operate(context, domain, SUBTRACT, number, multiple, out);
}

/* (x - x % d) / d. The remainder evaluates x once more, in another domain, so a recursion through
 * `//` would branch at each level. Past the first two levels it builds x instead. */
static Status floor_divide_unbuilt(const Frame *frame, Domain *domain, Value dividend,
                                   Value divisor, Value *out) {
    Context *context = frame->context;
    LOCAL_VALUE(remainder);
    LOCAL_VALUE(multiple);
    frame->machine->floor_divisions++;
    Status status = remainder_value(context, dividend, divisor, &remainder);
    if (status == STATUS_OK)
        status = domain_operate(context, domain, SUBTRACT, dividend, remainder, &multiple);
    frame->machine->floor_divisions--;
    return status == STATUS_OK ? domain_operate(context, domain, DIVIDE, multiple, divisor, out)
                               : status;
}

static Status floor_divide(const Frame *frame, Domain *domain, Value dividend, Value divisor,
                           Value *out) {
    Context *context = frame->context;
    Machine *machine = frame->machine;
    const bool builds = domain->key.kind == DOMAIN_EXACT ||
                        (!domain_is_exact(domain) && machine->floor_divisions >= 2);
    LOCAL_VALUE(built);
    Status status =
        value_is_rational(divisor)
            ? number_in(context, dividend, builds ? &machine->exact : &machine->eager, &built)
            : STATUS_IRRATIONAL;
    if (status == STATUS_OK)
        return rational_floor_divide(context, built, divisor, out);
    if (status == STATUS_TOO_LARGE && !builds && !domain_is_exact(domain))
        status = floor_divide_unbuilt(frame, domain, dividend, divisor, out);
    return status == STATUS_IRRATIONAL ? floor_of_quotient(context, dividend, divisor, out)
                                       : status;
}

static APART Value round_quotient(const Node *node, const Frame *frame, Domain *domain,
                                  uint32_t index, Value dividend, Value right) {
    const Node *child = node->children[index];
    Dividend waiting = {OBJECT_ON_STACK(&dividend_type), node, frame, index};
    LOCAL_VALUE(divisor);
    Value result;
    Status status = failed(right)
                        ? (Status)right.word
                        : number_in(frame->context, right, &frame->machine->exact, &divisor);
    value_release(right);
    if (status == STATUS_IRRATIONAL)
        divisor = thunk_new(child, frame, status);
    else if (status != STATUS_OK)
        return fail_at(child, frame, status);
    if (dividend.tag == VALUE_NONE)
        dividend = value_object(VALUE_DEFERRED, &waiting);
    SPOTLIGHT(node, frame);
    status = child->join == JOIN_REMAINDER
                 ? tight_remainder(frame->context, domain, dividend, divisor, &result)
                 : floor_divide(frame, domain, dividend, divisor, &result);
    return outcome(node, frame, status, &result);
}

static APART Value finish_attempt(const Frame *frame, ResidueDomain *residues, Value value) {
    Value result = {.tag = VALUE_NONE};
    if (value.tag == VALUE_WORD)
        result = value_word(word_remainder(value.word, (int64_t)residues->domain.key.first));
    else if (value.tag == VALUE_RESIDUE && !frame->context->host.method)
        result = value_word((int64_t)value.residue);
    else if (value.tag == VALUE_BIG)
        result = value_word((int64_t)mpz_fdiv_ui(AS_MPZ(value), residues->domain.key.first));
    else if (failed(value) && value.word != STATUS_NOT_UNIT && value.word != STATUS_IRRATIONAL &&
             !status_gives_way((Status)value.word))
        result = value;
    value_release(value);
    residue_domain_clear(residues);
    return result;
}

/* The first attempt of `%` at a word, made here since it is nearly always the last. Gives VALUE_NONE
 * where the full driver is needed. */
static inline Value attempt_remainder(const Node *node, const Frame *frame, uint32_t index,
                                      int64_t modulus) {
    ResidueDomain residues =
        residue_domain_of_word(frame->context, (uint64_t)modulus, RESIDUES_OF_INTEGERS);
    const Value value = fold(node, frame, &residues.domain,
                             evaluate(node->children[0], frame, &residues.domain), 1, index);
    if (value.tag == VALUE_WORD && !residues.modulus)
        return value_word(word_remainder(value.word, modulus));
    return finish_attempt(frame, &residues, value);
}

static APART Value floor_divide_by_word(const Node *node, const Frame *frame, Domain *domain,
                                        uint32_t index, int64_t divisor) {
    Domain *eager = &frame->machine->eager;
    LOCAL_VALUE(dividend);
    dividend = fold(node, frame, eager, evaluate(node->children[0], frame, eager), 1, index);
    if (dividend.tag == VALUE_WORD)
        return value_word(word_floor_divide(dividend.word, divisor));
    /* A second eager attempt would fail too, and double the work at each level of a recursion. */
    if (failed(dividend) &&
        (!status_defers((Status)dividend.word) ||
         (dividend.word == STATUS_TOO_LARGE && domain->key.kind == DOMAIN_EAGER)))
        return dividend;
    return round_quotient(node, frame, domain, index,
                          failed(dividend) ? (Value){.tag = VALUE_NONE} : dividend,
                          value_word(divisor));
}

static Value round_at(const Node *node, const Frame *frame, Domain *domain, uint32_t index) {
    const Value divisor = evaluate(node->children[index], frame, &frame->machine->exact);
    Value result = {.tag = VALUE_NONE};
    if (divisor.tag == VALUE_WORD && divisor.word > 1 &&
        (index == 1 || last_rounding(node, index) == 0)) {
        if (node->children[index]->join == JOIN_FLOOR_DIVIDE)
            return floor_divide_by_word(node, frame, domain, index, divisor.word);
        result = attempt_remainder(node, frame, index, divisor.word);
    }
    return result.tag != VALUE_NONE ? result
                                    : round_quotient(node, frame, domain, index, result, divisor);
}

static APART Value multiply_after_rounding(const Node *node, const Frame *frame, Domain *domain,
                                           uint32_t rounding, uint32_t count) {
    return fold(node, frame, domain, round_at(node, frame, domain, rounding), rounding + 1, count);
}

/* `rounding` is the index of the last `//` or `%` below `count`, or 0. */
static Value product_up_to(const Node *node, const Frame *frame, Domain *domain, uint32_t rounding,
                           uint32_t count) {
    if (rounding == 0)
        return fold_children(node, frame, domain, count);
    return rounding + 1 == count ? round_at(node, frame, domain, rounding)
                                 : multiply_after_rounding(node, frame, domain, rounding, count);
}

static APART Value cancel_or_multiply(const Node *node, const Frame *frame, Domain *domain) {
    const Value value = evaluate_cancelling(node, frame);
    return value.tag != VALUE_NONE ? value : fold_first(node, frame, domain, node->count);
}

Value walk_product(const Node *node, const Frame *frame, Domain *domain) {
    if (node->cancels && domain->key.kind == DOMAIN_EXACT)
        return cancel_or_multiply(node, frame, domain);
    return product_up_to(node, frame, domain, node->slot, node->count);
}

static APART Value reduce_node(const Node *node, const Frame *frame, Value modulus) {
    Value result;
    SPOTLIGHT(node, frame);
    Status status = require_modulus(frame->context, modulus);
    const Node *place = status == STATUS_OK ? node : node->children[1];
    if (status == STATUS_OK)
        status = reduce_value(frame->context, PENDING(node->children[0], frame), modulus, &result);
    value_release(modulus);
    return outcome(place, frame, finally(status), &result);
}

Value walk_mod(const Node *node, const Frame *frame, Domain *domain) {
    (void)domain;
    const Value modulus = evaluate_rational(node->children[1], frame, "the modulus");
    return failed(modulus) ? modulus : reduce_node(node, frame, modulus);
}

/* Takes over both operands. */
static APART Value raise_in_domain(const Node *node, const Frame *frame, Domain *domain, Value base,
                                   Value exponent) {
    Value result;
    SPOTLIGHT(node, frame);
    Status status = failed(exponent)
                        ? (Status)exponent.word
                        : domain_power(frame->context, domain, base, exponent, &result);
    if (status == STATUS_UNABLE)
        status = domain_power(frame->context, &frame->machine->exact,
                              PENDING(node->children[0], frame), exponent, &result);
    value_release(base);
    value_release(exponent);
    return outcome(node, frame, status, &result);
}

/* As exp(E), so that e^0 is exact, and e^x a series of fractions. */
static APART Value raise_e(const Node *node, const Frame *frame, Domain *domain) {
    LOCAL_VALUE(exponent);
    Value result;
    if (failed(exponent = evaluate_or_defer(node->children[1], frame)))
        return exponent;
    return outcome(node, frame, builtin_call(frame->context, domain, "exp", &exponent, 1, &result),
                   &result);
}

static inline Value raise_value(const Node *node, const Frame *frame, Domain *domain, Value base,
                                Value exponent) {
    int64_t word;
    if (base.tag == VALUE_WORD && exponent.tag == VALUE_WORD &&
        word_power(base.word, exponent.word, &word) && domain_keeps_words(domain))
        return value_word(word);
    return raise_in_domain(node, frame, domain, base, exponent);
}

static APART Value raise_nodes(const Node *node, const Frame *frame, Domain *domain) {
    const Node *left = node->children[0];
    if (left->kind == NODE_NAME && strcmp(left->symbol->name, "e") == 0 &&
        scope_find(frame->scope, left->symbol)->variable.tag == VALUE_NONE)
        return raise_e(node, frame, domain);
    const Value base = evaluate(left, frame, domain);
    return failed(base) ? base
                        : raise_value(node, frame, domain, base,
                                      evaluate_or_defer(node->children[1], frame));
}

Value walk_power(const Node *node, const Frame *frame, Domain *domain) {
    int64_t base, exponent, power;
    if (holds_word(node->children[0], frame, &base) &&
        holds_word(node->children[1], frame, &exponent) && word_power(base, exponent, &power) &&
        domain_keeps_words(domain))
        return value_word(power);
    return raise_nodes(node, frame, domain);
}

Value walk_xor(const Node *node, const Frame *frame, Domain *domain) {
    (void)domain;
    Value *operands = SLOTS_OPEN(node->count), result = value_truth(false);
    bool are_small = true;
    for (uint32_t i = 0; i < node->count && !failed(result); i++) {
        const Value operand = operands[i] = evaluate_or_defer(node->children[i], frame);
        are_small &= operand.tag == VALUE_WORD || operand.tag == VALUE_TRUTH;
        result = failed(operand)
                     ? operand
                     : (Value){.tag = operand.tag == VALUE_TRUTH ? result.tag : VALUE_WORD,
                               .word = result.word ^ operand.word};
    }
    if (!are_small && !failed(result))
        result = outcome(node, frame,
                         builtin_call(frame->context, &frame->machine->exact, "xor", operands,
                                      node->count, &result),
                         &result);
    slots_close(operands, node->count);
    return result;
}
