#include "eval/clauses.h"

#include "domain/compare.h"
#include "domain/deferred.h"
#include "value/list.h"
#include "value/order.h"

static Value clause_value(Statement *clause) {
    return clause ? value_object(VALUE_OBJECT, clause) : (Value){.tag = VALUE_NONE};
}

static void clear_function(Object *self, Reaper *reaper) {
    Function *function = (Function *)self;
    for (size_t i = 0; i < function->fixed_capacity; i++)
        value_reap(clause_value(function->fixed[i].clause), reaper);
    for (size_t i = 0; i < function->open_count; i++)
        value_reap(clause_value(function->open[i].clause), reaper);
    memory_free(function->fixed);
    memory_free(function->open);
}

static const ObjectType function_type = {.noun = "a function", .clear = clear_function};

static Function *copy_function(const Function *old) {
    Function *function = object_new(&function_type, sizeof *function);
    if (!old)
        return function;
    function->fixed_count = old->fixed_count;
    function->fixed_capacity = old->fixed_capacity;
    function->open_count = old->open_count;
    function->frame_size = old->frame_size;
    function->arities = old->arities;
    function->fixed = memory_array(old->fixed_capacity, sizeof *old->fixed);
    function->open = memory_array(old->open_count, sizeof *old->open);
    for (size_t i = 0; i < old->fixed_capacity; i++)
        value_retain(clause_value((function->fixed[i] = old->fixed[i]).clause));
    for (size_t i = 0; i < old->open_count; i++)
        value_retain(clause_value((function->open[i] = old->open[i]).clause));
    return function;
}

static bool all_patterns_are(const Statement *clause, NodeKind kind) {
    for (uint32_t i = 0; i < clause->head->count; i++)
        if (clause->head->children[i]->kind != kind)
            return false;
    return true;
}

bool clause_is_general(const Statement *clause) {
    return all_patterns_are(clause, NODE_BINDING);
}

/* Names differ only in their slots, which resolving gives out in order. */
static bool same_pattern(const Node *a, const Node *b) {
    if (a->kind != b->kind || a->count != b->count)
        return false;
    if (a->kind == NODE_CONSTANT)
        return value_order(a->constant, b->constant) == 0;
    for (uint32_t i = 0; i < a->count; i++)
        if (!same_pattern(a->children[i], b->children[i]))
            return false;
    return a->kind != NODE_LOCAL || a->slot == b->slot;
}

static struct FixedClause *place_fixed(const Function *function, uint64_t hash, const Node *head) {
    for (size_t i = hash;; i++) {
        struct FixedClause *place = &function->fixed[i & (function->fixed_capacity - 1)];
        if (!place->clause || (place->hash == hash && same_pattern(place->clause->head, head)))
            return place;
    }
}

static void add_fixed(Function *function, Statement *clause) {
    if (2 * (function->fixed_count + 1) > function->fixed_capacity) {
        SCOPED(scoped_memory_free) struct FixedClause *old = function->fixed;
        const size_t old_capacity = function->fixed_capacity;
        function->fixed_capacity = old_capacity ? 2 * old_capacity : 16;
        function->fixed = memory_zeroed(function->fixed_capacity, sizeof *old);
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].clause)
                *place_fixed(function, old[i].hash, old[i].clause->head) = old[i];
    }
    uint64_t hash = 0;
    for (uint32_t i = 0; i < clause->head->count; i++)
        hash = hash_combine(hash, value_hash(clause->head->children[i]->constant));
    struct FixedClause *place = place_fixed(function, hash, clause->head);
    if (!place->clause)
        *place = (struct FixedClause){hash, function->fixed_count++ + function->open_count, NULL};
    value_release(clause_value(place->clause));
    place->clause = clause;
}

static size_t count_clauses(const Function *function, size_t arity) {
    size_t count = 0;
    for (size_t i = 0; i < function->open_count; i++)
        count += function->open[i].clause->head->count == arity;
    for (size_t i = 0; i < function->fixed_capacity; i++)
        count += function->fixed[i].clause && function->fixed[i].clause->head->count == arity;
    return count;
}

static void warn_of_base_cases(Context *context, const Function *function,
                               const Statement *clause) {
    const size_t count = count_clauses(function, clause->head->count) - 1;
    if (count == 0 || !context->host.warn)
        return;
    LOCAL_TEXT(message);
    text_printf(&message, "%zu earlier base case%s of %s still appl%s", count,
                count == 1 ? "" : "s", clause->symbol->name, count == 1 ? "ies" : "y");
    context->host.warn(context->host.state, clause->head->span, text_string(&message));
}

static void add_open(Context *context, Function *function, Statement *clause) {
    const bool is_general = clause_is_general(clause);
    for (size_t i = 0; i < function->open_count; i++) {
        if (!same_pattern(function->open[i].clause->head, clause->head))
            continue;
        if (is_general && function->open[i].clause != clause)
            warn_of_base_cases(context, function, clause);
        value_release(clause_value(function->open[i].clause));
        function->open[i].clause = clause;
        return;
    }
    const size_t rank = is_general ? SIZE_MAX : function->fixed_count + function->open_count;
    size_t place = function->open_count++;
    function->open = memory_resize(function->open, function->open_count, sizeof *function->open);
    for (; place > 0 && function->open[place - 1].rank > rank; place--)
        function->open[place] = function->open[place - 1];
    function->open[place] = (struct OpenClause){rank, clause};
}

void define_clause(Context *context, Scope *scope, Statement *clause) {
    Binding *binding = scope_place(scope, clause->symbol);
    Function *function = binding->function;
    if (!function || !value_is_unshared(value_object(VALUE_OBJECT, function))) {
        binding->function = copy_function(function);
        if (function)
            value_release(value_object(VALUE_OBJECT, function));
        function = binding->function;
    }
    value_retain(clause_value(clause));
    function->arities |= arity_bit(clause->head->count);
    if (clause->frame_size > function->frame_size)
        function->frame_size = clause->frame_size;
    if (clause->head->count > 0 && all_patterns_are(clause, NODE_CONSTANT))
        add_fixed(function, clause);
    else
        add_open(context, function, clause);
}

static Status match_value(Context *context, Value wanted, Value value, bool *matches) {
    int order = wanted.word != value.word;
    if (wanted.tag != VALUE_WORD || value.tag != VALUE_WORD)
        TRY(compare_values(context, wanted, value, true, &order));
    *matches = order == 0;
    return STATUS_OK;
}

static Status match_list(Context *context, const Node *pattern, Value value, Value *slots,
                         bool *matches) {
    Domain eager = domain_eager(context);
    LOCAL_VALUE(sequence);
    LOCAL_VALUE(list);
    Status status = value_in(context, value, &eager, &sequence);
    if (status == STATUS_TOO_LARGE || status == STATUS_IRRATIONAL)
        status = deferred_as_sequence(context, value, &sequence);
    *matches = false;
    if (status != STATUS_OK || !value_is_sequence(sequence) || sequence_is_endless(sequence))
        return status == STATUS_SYMBOLIC ? STATUS_OK : status;
    if (sequence.tag != VALUE_LIST && sequence.object->type->sequence->length) {
        LOCAL_MPZ(length);
        TRY(sequence_length(context, sequence, length));
        if (mpz_cmp_ui(length, pattern->count) != 0)
            return STATUS_OK;
    }
    TRY(sequence_to_list(context, sequence, &list));
    *matches = value_list(list)->count == pattern->count;
    for (uint32_t i = 0; *matches && i < pattern->count; i++)
        TRY(match_pattern(context, pattern->children[i], list_at(value_list(list), i), slots,
                          matches));
    return STATUS_OK;
}

Status match_pattern(Context *context, const Node *pattern, Value value, Value *slots,
                     bool *matches) {
    if (pattern->kind == NODE_LIST)
        return match_list(context, pattern, value, slots, matches);
    if (pattern->kind != NODE_BINDING)
        return match_value(context,
                           pattern->kind == NODE_LOCAL ? slots[pattern->slot] : pattern->constant,
                           value, matches);
    value_replace(&slots[pattern->slot], value_retain(value));
    *matches = true;
    return STATUS_OK;
}

__attribute__((always_inline)) static inline Status
match_head(Context *context, const Node *head, Value *slots, size_t arity, bool *matches) {
    bool fits = head->count == arity;
    for (size_t i = 0; fits && i < arity; i++) {
        const Node *pattern = head->children[i];
        if (pattern->kind == NODE_BINDING)
            continue;
        const Value *wanted =
            pattern->kind == NODE_LOCAL ? &slots[pattern->slot] : &pattern->constant;
        if (wanted->tag == VALUE_WORD && slots[i].tag == VALUE_WORD) {
            fits = wanted->word == slots[i].word;
        } else {
            bool verdict = false;
            TRY(match_pattern(context, pattern, slots[i], slots, &verdict));
            fits = verdict;
        }
    }
    *matches = fits;
    return STATUS_OK;
}

__attribute__((noinline)) static Status match_fixed(Context *context, const Function *function,
                                                    Value *slots, size_t arity,
                                                    const struct FixedClause **found) {
    uint64_t hash = 0;
    bool is_hashable = true, matches = false;
    for (size_t i = 0; i < arity; i++) {
        if (slots[i].tag == VALUE_LIST) /* it equals no constant, and is slow to hash */
            return STATUS_OK;
        is_hashable &= value_plain(slots[i]).tag != VALUE_DEFERRED;
        hash = hash_combine(hash, value_hash(slots[i]));
    }
    /* An argument that waits has no hash, so every base case is compared with it. */
    for (size_t i = 0; i < function->fixed_capacity && !matches; i++) {
        const struct FixedClause *place =
            &function->fixed[(hash + i) & (function->fixed_capacity - 1)];
        if (is_hashable && !place->clause)
            break;
        if (place->clause && (!is_hashable || place->hash == hash))
            TRY(match_head(context, place->clause->head, slots, arity, &matches));
        if (matches)
            *found = place;
    }
    return STATUS_OK;
}

Status match_clause(Context *context, const Function *function, Value *slots, size_t arity,
                    Statement **clause) {
    const struct FixedClause *fixed = NULL;
    if (function->fixed_count > 0)
        TRY(match_fixed(context, function, slots, arity, &fixed));
    *clause = fixed ? fixed->clause : NULL;
    const size_t last_rank = fixed ? fixed->rank : SIZE_MAX;
    for (size_t i = 0, count = function->open_count;
         i < count && function->open[i].rank <= last_rank; i++) {
        const Node *head = function->open[i].clause->head;
        bool matches = head->count == arity;
        if (function->open[i].rank != SIZE_MAX)
            TRY(match_head(context, head, slots, arity, &matches));
        if (matches) {
            *clause = function->open[i].clause;
            break;
        }
    }
    return STATUS_OK;
}
