/* The walkers of the arithmetic operators. Each does words itself, and leaves the rest to the domain. */
#include "eval/walk.h"

#include "domain/deferred.h"
#include "domain/rational.h"
#include "domain/reduce.h"
#include "domain/residue.h"
#include "domain/rounding.h"
#include "eval/resolve.h"
#include "eval/thunk.h"

#define COLD __attribute__((noinline))

/* Takes over both operands, of which the right may be a failure. */
static COLD Value combine(const Node *node, const Frame *frame, Domain *domain, Operation operation,
                          Value left, Value right) {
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
        const Operation operation = (Operation)(child->join - JOIN_ADD);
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

_Static_assert(JOIN_SUBTRACT - JOIN_ADD == SUBTRACT && JOIN_MULTIPLY - JOIN_ADD == MULTIPLY &&
                   JOIN_DIVIDE - JOIN_ADD == DIVIDE,
               "joins are in the order of operations");

Value walk_sum(const Node *node, const Frame *frame, Domain *domain) {
    return fold(node, frame, domain, evaluate(node->children[0], frame, domain), 1, node->count);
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
    LOCAL_VALUE(multiple);
    TRY(floor_of_quotient(context, dividend, divisor, &multiple));
    TRY(domain_accumulate(context, domain, MULTIPLY, &multiple, divisor));
    return domain_operate(context, domain, SUBTRACT, dividend, multiple, out);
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

static COLD Value round_quotient(const Node *node, const Frame *frame, Domain *domain,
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

/* The first attempt of `%` at a word, made here since it is nearly always the last. Takes over the
 * value, and gives VALUE_NONE where the full driver is needed. */
static inline Value attempt_residue(const Frame *frame, ResidueDomain *residues, Value value) {
    const int64_t modulus = (int64_t)residues->domain.key.first;
    Value result = {.tag = VALUE_NONE};
    if (value.tag == VALUE_WORD)
        result = value_word(word_remainder(value.word, modulus));
    else if (value.tag == VALUE_RESIDUE && !frame->context->host.method)
        result = value_word((int64_t)value.residue);
    else if (value.tag == VALUE_BIG)
        result = value_word((int64_t)mpz_fdiv_ui(AS_MPZ(value), (unsigned long)modulus));
    else if (failed(value) && value.word != STATUS_NOT_UNIT && value.word != STATUS_IRRATIONAL &&
             !status_gives_way((Status)value.word))
        result = value;
    value_release(value);
    residue_domain_clear(residues);
    return result;
}

static inline Value round_at(const Node *node, const Frame *frame, Domain *domain, uint32_t index) {
    const Value divisor = evaluate(node->children[index], frame, &frame->machine->exact);
    Value dividend = {.tag = VALUE_NONE};
    if (divisor.tag == VALUE_WORD && divisor.word > 1 &&
        (index == 1 || last_rounding(node, index) == 0)) {
        const bool is_remainder = node->children[index]->join == JOIN_REMAINDER;
        ResidueDomain residues =
            residue_domain_of_word(frame->context, (uint64_t)divisor.word, RESIDUES_OF_INTEGERS);
        Domain *first = is_remainder ? &residues.domain : &frame->machine->eager;
        dividend = fold(node, frame, first, evaluate(node->children[0], frame, first), 1, index);
        if (is_remainder) {
            if ((dividend = attempt_residue(frame, &residues, dividend)).tag != VALUE_NONE)
                return dividend;
        } else if (dividend.tag == VALUE_WORD) {
            return value_word(dividend.word / divisor.word - (dividend.word % divisor.word < 0));
        } else if (failed(dividend)) {
            if (!status_defers((Status)dividend.word))
                return dividend;
            dividend.tag = VALUE_NONE;
        }
    }
    const Value result = round_quotient(node, frame, domain, index, dividend, divisor);
    value_release(dividend);
    return result;
}

/* `rounding` is the index of the last `//` or `%` below `count`, or 0. */
static inline Value product_up_to(const Node *node, const Frame *frame, Domain *domain,
                                  uint32_t rounding, uint32_t count) {
    const Value start = rounding == 0 ? evaluate(node->children[0], frame, domain)
                                      : round_at(node, frame, domain, rounding);
    return fold(node, frame, domain, start, rounding + 1, count);
}

Value walk_product(const Node *node, const Frame *frame, Domain *domain) {
    return product_up_to(node, frame, domain, node->slot, node->count);
}

static COLD Value reduce_node(const Node *node, const Frame *frame, Value modulus) {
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
static COLD Value raise_in_domain(const Node *node, const Frame *frame, Domain *domain, Value base,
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
static COLD Value raise_e(const Node *node, const Frame *frame, Domain *domain) {
    LOCAL_VALUE(exponent);
    Value result;
    if (failed(exponent = evaluate_or_defer(node->children[1], frame)))
        return exponent;
    return outcome(node, frame, builtin_call(frame->context, domain, "exp", &exponent, 1, &result),
                   &result);
}

Value walk_power(const Node *node, const Frame *frame, Domain *domain) {
    const Node *left = node->children[0];
    if (left->kind == NODE_NAME && strcmp(left->symbol->name, "e") == 0 &&
        scope_find(frame->scope, left->symbol)->variable.tag == VALUE_NONE)
        return raise_e(node, frame, domain);
    const Value base = evaluate(left, frame, domain);
    if (failed(base))
        return base;
    const Value exponent = evaluate_or_defer(node->children[1], frame);
    int64_t word;
    if (base.tag == VALUE_WORD && exponent.tag == VALUE_WORD &&
        word_power(base.word, exponent.word, &word) && domain_keeps_words(domain))
        return value_word(word);
    return raise_in_domain(node, frame, domain, base, exponent);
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
