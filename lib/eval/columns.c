#include "eval/columns.h"

#include "domain/rational.h"
#include "eval/resolve.h"

/* This bounds the depth of the recursion too, which does not watch the stack. */
enum { MOST_NODES = 64 };

static bool calls_pair_hook(const Node *call, const Frame *frame) {
    const Entry *entry = scope_builtin(frame->scope, call->symbol);
    return call->count == 2 && entry && entry->builtin->pair;
}

static bool suits(const Node *node, const Frame *frame, unsigned *budget) {
    if (*budget == 0 || node->join == JOIN_IN)
        return false;
    --*budget;
    switch (node->kind) {
    case NODE_CALL:
        if (!calls_pair_hook(node, frame))
            return false;
        break;
    case NODE_FIELD:
    case NODE_OPERATOR:
    case NODE_RANGE:
    case NODE_LIST:
    case NODE_GENERATOR:
        return false;
    default:
        break;
    }
    for (uint32_t i = 0; i < node->count; i++)
        if (!suits(node->children[i], frame, budget))
            return false;
    return true;
}

bool suits_columns(const Node *node, const Frame *frame) {
    unsigned budget = MOST_NODES;
    return suits(node, frame, &budget);
}

static const LocalColumn *find_local(const Block *block, const Node *node) {
    const LocalColumn *local = node->kind == NODE_LOCAL ? block->locals : NULL;
    while (local && local->slot != node->slot)
        local = local->outer;
    return local;
}

/* The value of a node that is the same in every turn, if it is at hand; else VALUE_NONE. */
static Value fixed_value(const Block *block, const Node *node) {
    if (node->kind == NODE_NAME)
        return scope_find(block->frame->scope, node->symbol)->variable;
    if (node->kind == NODE_LOCAL && !find_local(block, node))
        return block->frame->slots[node->slot];
    return node->kind == NODE_CALL ? (Value){.tag = VALUE_NONE} : node->constant;
}

static inline int64_t wrap(Operation operation, int64_t left, int64_t right,
                           const WordModulus *mod) {
    const uint64_t a = word_from_signed(left, mod), b = word_from_signed(right, mod);
    return (int64_t)(operation == ADD        ? word_add(a, b, mod)
                     : operation == SUBTRACT ? word_sub(a, b, mod)
                                             : word_mul(a, b, mod));
}

__attribute__((always_inline)) static inline bool operate(Block *block, Operation operation,
                                                          const WordModulus *mod, int64_t *left,
                                                          const int64_t *right) {
    for (size_t i = 0, count = block->count; i < count; i++) {
        int64_t result;
        if (!word_operate(operation, left[i], right[i], &result)) {
            if (!mod)
                return false;
            result = wrap(operation, left[i], right[i], mod);
            block->has_reduced = true;
        }
        left[i] = result;
    }
    return true;
}

static ColumnKind sum_column(Block *block, const Node *node, const WordModulus *mod, int64_t *out) {
    int64_t term[BLOCK_TURNS];
    bool ok = evaluate_column(block, node->children[0], mod, out);
    for (uint32_t i = 1; ok && i < node->count; i++)
        ok = evaluate_column(block, node->children[i], mod, term) &&
             (node->children[i]->join == JOIN_ADD ? operate(block, ADD, mod, out, term)
                                                  : operate(block, SUBTRACT, mod, out, term));
    return ok ? COLUMN_INTEGERS : COLUMN_FAILED;
}

static ColumnKind product_column(Block *block, const Node *node, uint32_t count,
                                 const WordModulus *mod, int64_t *out);

/* The first `count` children of a product or a `mod`, modulo the next. */
static bool remainder_column(Block *block, const Node *node, uint32_t count, int64_t *out) {
    int64_t divisors[BLOCK_TURNS];
    if (!evaluate_column(block, node->children[count], NULL, divisors) || divisors[0] <= 0)
        return false;
    const size_t turns = block->count;
    size_t same = 1;
    while (same < turns && divisors[same] == divisors[0])
        same++;
    if (same == turns) {
        const WordModulus mod = word_modulus((uint64_t)divisors[0]);
        const bool had_reduced = block->has_reduced;
        if (!product_column(block, node, count, &mod, out))
            return false;
        block->has_reduced = had_reduced;
        for (size_t i = 0; i < turns; i++)
            out[i] = (int64_t)word_from_signed(out[i], &mod);
        return true;
    }
    if (!product_column(block, node, count, NULL, out))
        return false;
    for (size_t i = 0; i < turns; i++) {
        if (divisors[i] <= 0)
            return false;
        out[i] = word_remainder(out[i], divisors[i]);
    }
    return true;
}

static bool floor_divide(size_t turns, int64_t *dividends, const int64_t *divisors) {
    for (size_t i = 0; i < turns; i++) {
        if (divisors[i] <= 0)
            return false;
        dividends[i] = word_floor_divide(dividends[i], divisors[i]);
    }
    return true;
}

/* Of the first `count` children. */
static ColumnKind product_column(Block *block, const Node *node, uint32_t count,
                                 const WordModulus *mod, int64_t *out) {
    const Node *last = node->children[count - 1];
    if (count == 1)
        return evaluate_column(block, last, mod, out);
    if (node->kind == NODE_MOD || last->join == JOIN_REMAINDER)
        return remainder_column(block, node, count - 1, out) ? COLUMN_INTEGERS : COLUMN_FAILED;
    int64_t right[BLOCK_TURNS];
    if (last->join != JOIN_MULTIPLY)
        mod = NULL;
    const bool ok = product_column(block, node, count - 1, mod, out) &&
                    evaluate_column(block, last, mod, right) &&
                    (last->join == JOIN_MULTIPLY ? operate(block, MULTIPLY, mod, out, right)
                     : last->join == JOIN_DIVIDE ? operate(block, DIVIDE, NULL, out, right)
                                                 : floor_divide(block->count, out, right));
    return ok ? COLUMN_INTEGERS : COLUMN_FAILED;
}

static ColumnKind power_column(Block *block, const Node *node, const WordModulus *mod,
                               int64_t *out) {
    int64_t exponents[BLOCK_TURNS];
    if (evaluate_column(block, node->children[0], mod, out) != COLUMN_INTEGERS ||
        !evaluate_column(block, node->children[1], NULL, exponents))
        return COLUMN_FAILED;
    for (size_t i = 0, turns = block->count; i < turns; i++) {
        int64_t power;
        if (!word_power(out[i], exponents[i], &power)) {
            if (!mod || exponents[i] < 0)
                return COLUMN_FAILED;
            power = (int64_t)word_pow(word_from_signed(out[i], mod), (uint64_t)exponents[i], mod);
            block->has_reduced = true;
        }
        out[i] = power;
    }
    return COLUMN_INTEGERS;
}

static ColumnKind negate_column(Block *block, const Node *node, const WordModulus *mod,
                                int64_t *out) {
    int64_t operand[BLOCK_TURNS];
    memset(out, 0, block->count * sizeof *out);
    return evaluate_column(block, node->children[0], mod, operand) &&
                   operate(block, SUBTRACT, mod, out, operand)
               ? COLUMN_INTEGERS
               : COLUMN_FAILED;
}

static ColumnKind compare_column(Block *block, const Node *node, int64_t *out) {
    int64_t sides[2][BLOCK_TURNS];
    if (!evaluate_column(block, node->children[0], NULL, sides[0]))
        return COLUMN_FAILED;
    for (uint32_t c = 1; c < node->count; c++) {
        const int64_t *left = sides[(c - 1) % 2], *right = sides[c % 2];
        const Join join = node->children[c]->join;
        if (!evaluate_column(block, node->children[c], NULL, sides[c % 2]))
            return COLUMN_FAILED;
        for (size_t i = 0, turns = block->count; i < turns; i++)
            out[i] = (c == 1 || out[i]) &
                     join_accepts(join, (left[i] > right[i]) - (left[i] < right[i]));
    }
    return COLUMN_TRUTHS;
}

/* `and`, `or`, `not` and `xor`. With no errors to avoid, nothing needs to short-circuit. */
static ColumnKind logic_column(Block *block, const Node *node, int64_t *out) {
    int64_t operand[BLOCK_TURNS];
    const size_t turns = block->count;
    ColumnKind kind = COLUMN_TRUTHS;
    for (size_t i = 0; i < turns; i++)
        out[i] = node->kind == NODE_AND;
    for (uint32_t c = 0; c < node->count; c++) {
        const ColumnKind found = evaluate_column(block, node->children[c], NULL, operand);
        if (!found)
            return COLUMN_FAILED;
        if (node->kind == NODE_XOR && found == COLUMN_INTEGERS)
            kind = found;
        for (size_t i = 0; i < turns; i++)
            out[i] = node->kind == NODE_AND   ? out[i] & (operand[i] != 0)
                     : node->kind == NODE_OR  ? out[i] | (operand[i] != 0)
                     : node->kind == NODE_XOR ? out[i] ^ operand[i]
                                              : operand[i] == 0;
    }
    return kind;
}

static ColumnKind if_column(Block *block, const Node *node, const WordModulus *mod, int64_t *out) {
    int64_t conditions[BLOCK_TURNS], others[BLOCK_TURNS];
    if (!evaluate_column(block, node->children[0], NULL, conditions))
        return COLUMN_FAILED;
    const ColumnKind kind = evaluate_column(block, node->children[1], mod, out);
    if (!kind || evaluate_column(block, node->children[2], mod, others) != kind)
        return COLUMN_FAILED;
    for (size_t i = 0, turns = block->count; i < turns; i++)
        out[i] = conditions[i] ? out[i] : others[i];
    return kind;
}

static ColumnKind where_column(Block *block, const Node *node, uint32_t index,
                               const WordModulus *mod, int64_t *out) {
    const Node *child = node->children[index];
    if (index + 1 == node->count)
        return evaluate_column(block, child, mod, out);
    int64_t words[BLOCK_TURNS];
    const LocalColumn local = {child->slot, evaluate_column(block, child->children[0], NULL, words),
                               words, block->locals};
    if (!local.kind)
        return COLUMN_FAILED;
    block->locals = &local;
    const ColumnKind kind = where_column(block, node, index + 1, mod, out);
    block->locals = local.outer;
    return kind;
}

static ColumnKind index_column(Block *block, const Node *node, int64_t *out) {
    const Value list = fixed_value(block, node->children[0]);
    if (list.tag != VALUE_LIST || !evaluate_column(block, node->children[1], NULL, out))
        return COLUMN_FAILED;
    const List *items = value_list(list);
    for (size_t i = 0, turns = block->count; i < turns; i++) {
        if ((uint64_t)out[i] >= items->count || list_at(items, (size_t)out[i]).tag != VALUE_WORD)
            return COLUMN_FAILED;
        out[i] = list_at(items, (size_t)out[i]).word;
    }
    return COLUMN_INTEGERS;
}

static ColumnKind pair_column(Block *block, const Node *node, int64_t *out) {
    int64_t seconds[BLOCK_TURNS];
    if (evaluate_column(block, node->children[0], NULL, out) != COLUMN_INTEGERS ||
        evaluate_column(block, node->children[1], NULL, seconds) != COLUMN_INTEGERS)
        return COLUMN_FAILED;
    for (size_t i = 0; i < block->count; i++) {
        const Value result = node->symbol->builtin->builtin->pair(out[i], seconds[i]);
        if (result.tag != VALUE_WORD) {
            value_release(result);
            return COLUMN_FAILED;
        }
        out[i] = result.word;
    }
    return COLUMN_INTEGERS;
}

ColumnKind evaluate_column(Block *block, const Node *node, const WordModulus *mod, int64_t *out) {
    const LocalColumn *local = find_local(block, node);
    if (local) {
        memcpy(out, local->words, block->count * sizeof *out);
        return local->kind;
    }
    const Value fixed = fixed_value(block, node);
    if (fixed.tag == VALUE_WORD || fixed.tag == VALUE_TRUTH) {
        for (size_t i = 0, turns = block->count; i < turns; i++)
            out[i] = fixed.word;
        return fixed.tag == VALUE_WORD ? COLUMN_INTEGERS : COLUMN_TRUTHS;
    }
    switch (node->kind) {
    case NODE_SUM:
        return sum_column(block, node, mod, out);
    case NODE_PRODUCT:
    case NODE_MOD:
        return product_column(block, node, node->count, mod, out);
    case NODE_POWER:
        return power_column(block, node, mod, out);
    case NODE_NEGATE:
        return negate_column(block, node, mod, out);
    case NODE_COMPARE:
        return compare_column(block, node, out);
    case NODE_AND:
    case NODE_OR:
    case NODE_XOR:
    case NODE_NOT:
        return logic_column(block, node, out);
    case NODE_IF:
        return if_column(block, node, mod, out);
    case NODE_WHERE:
        return where_column(block, node, 0, mod, out);
    case NODE_INDEX:
        return index_column(block, node, out);
    case NODE_CALL:
        return pair_column(block, node, out);
    default:
        return COLUMN_FAILED;
    }
}
