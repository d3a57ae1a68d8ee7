/* Statements at the top level. */
#include "domain/deferred.h"
#include "ir/lowerer.h"

/* Printing may evaluate an item several times. */
static Ir *yield_result(Lowerer *lowerer, const Node *node, const void *is_value) {
    const size_t changes = lowerer->changes;
    Ir *binding, *value = lower(lowerer, node);
    Ir *yield = IR(lowerer, IR_YIELD, node->span, hoist_changes(lowerer, value, changes, &binding));
    yield->is_line = !is_value;
    return under_binding(binding, yield);
}

Ir *lower_printing(Lowerer *lowerer, const Node *node) {
    const Node *generator = generator_under(node);
    if (generator && !generator->bracketed)
        return lower_items(lowerer, node, yield_result);
    return yield_result(lowerer, node, node);
}

static Ir *yield_sides(Lowerer *lowerer, const Node *condition, const void *state) {
    (void)state;
    const uint32_t sides = condition->kind == NODE_COMPARE ? condition->count : 0;
    const size_t changes = lowerer->changes;
    Ir *yield = ir_new(lowerer, IR_YIELD, condition->span, 1 + sides);
    yield->children[0] = lower(lowerer, condition);
    yield->count = lowerer->changes == changes ? yield->count : 1;
    for (uint32_t i = 1; i < yield->count; i++)
        yield->children[i] = lower(lowerer, condition->children[i - 1]);
    return yield;
}

static Ir *yield_claim(Lowerer *lowerer, const Node *claim, const void *state) {
    return lower_under_where(lowerer, claim, yield_sides, state);
}

static Ir *lower_whole(Lowerer *lowerer, const Statement *statement, Unit *unit) {
    const Node *body = statement->body, *generator = generator_under(body);
    Change change;
    if (statement->kind == STATEMENT_ASSIGN)
        return lower_value(lowerer, body);
    if (statement->kind == STATEMENT_CHECK)
        return generator ? lower_items(lowerer, body, yield_claim)
                         : yield_claim(lowerer, body, NULL);
    lowerer->at.prints = true;
    if (statement->kind == STATEMENT_ACT ||
        (call_changes(lowerer, body, &change) && change != CHANGE_POP))
        return lower_action(lowerer, body);
    Ir *printing = lower_printing(lowerer, body);
    if (generator && !generator->bracketed)
        unit->answer = printing = IR(lowerer, IR_COLLECT, body->span, printing);
    else
        unit->answer = (printing->kind == IR_LET ? printing->children[1] : printing)->children[0];
    return printing;
}

static void list_inputs(const Scope *scope, const Builder *builder, size_t changed, Unit *unit) {
    UnitInput *inputs = code_allocate(unit->routine.code, builder->capture_count * sizeof *inputs);
    for (size_t i = 0; i < builder->capture_count; i++) {
        const Symbol *symbol = builder->captures[i].symbol;
        const Value value = symbol ? scope_find(scope, symbol)->variable : scope->fields;
        inputs[i] = (UnitInput){symbol, i < changed, value.tag != VALUE_NONE,
                                value_is_function(deferred_shortcut(value))};
    }
    unit->inputs = inputs;
    unit->is_changing = changed > 0;
}

static Unit *start_unit(Lowerer *lowerer, Builder *builder, const Statement *statement) {
    Code *code = code_new(NULL);
    Unit *unit = code_allocate(code, sizeof *unit);
    unit->routine.code = code;
    unit->epoch = lowerer->scope->epoch;
    code_keep(code, value_object(VALUE_OBJECT, statement->source));
    builder_start(lowerer, builder, &unit->routine);
    lowerer->root = statement->body;
    return unit;
}

/* The variables that it changes come first among its inputs, and the lifted ones first among those. */
static Unit *lower_unit(Lowerer *lowerer, const Statement *statement, Lowering how,
                        const Symbols *changed) {
    Builder builder = {.takes_inputs = how == LOWER_REUSABLE};
    Unit *unit = start_unit(lowerer, &builder, statement);
    lowerer->at.changeable_from = changed->count > 0 ? 0 : SIZE_MAX;
    for (size_t i = 0; i < lowerer->lifted.count; i++)
        bind_name(lowerer, NULL, capture_input(&builder, lowerer->lifted.items[i]));
    for (size_t i = 0; i < changed->count; i++)
        bind_name(lowerer, (Symbol *)changed->items[i], capture_input(&builder, changed->items[i]));
    builder_finish(lowerer, &builder, lower_whole(lowerer, statement, unit));
    unbind_to(lowerer, 0);
    list_inputs(lowerer->scope, &builder, changed->count, unit);
    memory_free(builder.captures);
    unit->routine.code->library = lowerer->scope->library;
    value_retain(code_value(lowerer->scope->library));
    return unit;
}

/* A function sees the variables as they are now, so one that a loop changes cannot be built in. Such
 * routines serve this statement alone. */
static Unit *lower_lifting(Lowerer *lowerer, const Statement *statement, Lowering how,
                           const Symbols *changed) {
    Scope *scope = lowerer->scope;
    Unit *unit = lower_unit(lowerer, statement, how, changed);
    for (size_t i = 0; i < changed->count; i++)
        if (scope_has_built_in(scope, changed->items[i]))
            symbols_add(&lowerer->lifted, changed->items[i]);
    if (lowerer->lifted.count == 0 || lowerer->status != STATUS_OK)
        return unit;
    value_release(code_value(unit->routine.code));
    scope_start_epoch(scope);
    unit = lower_unit(lowerer, statement, how, changed);
    scope_start_epoch(scope);
    return unit;
}

Status lower_statement(Context *context, Scope *scope, const Statement *statement, Lowering how,
                       const Unit **out) {
    Lowerer lowerer = {.context = context, .scope = scope};
    Symbols changed = {0};
    if (statement->body->kind != NODE_BLOCK)
        find_changed(&lowerer, statement->body, &changed);
    const Unit *unit = lower_lifting(&lowerer, statement, how, &changed);
    memory_free(changed.items);
    lowerer_free(&lowerer);
    if (lowerer.status == STATUS_OK) {
        *out = unit;
        return STATUS_OK;
    }
    /* The failure may point into a function, whose source the scope keeps. */
    value_release(code_value(unit->routine.code));
    scope_start_epoch(scope);
    return lowerer.status;
}

bool unit_is_current(const Unit *unit, const Scope *scope) {
    bool is_current = unit->epoch == scope->epoch;
    for (uint32_t i = 0; is_current && i < unit->routine.parameter_count; i++) {
        const UnitInput *input = &unit->inputs[i];
        const Value value =
            input->symbol ? scope_find(scope, input->symbol)->variable : scope->fields;
        is_current = input->was_bound == (value.tag != VALUE_NONE) &&
                     input->was_function == value_is_function(deferred_shortcut(value));
    }
    return is_current;
}

static void mention_in_clause(Lowerer *lowerer, const Statement *clause) {
    Builder builder = {0};
    Unit *unit = start_unit(lowerer, &builder, clause);
    Pattern pattern = {0, NULL};
    for (uint32_t i = 0; i < clause->head->count; i++)
        match_slot(lowerer, &pattern, clause->head->children[i], new_slot(lowerer));
    lower_value(lowerer, clause->body);
    value_release(code_value(unit->routine.code));
}

Status statement_mentions(Context *context, Scope *scope, const Statement *statement,
                          Mentions *out) {
    *out = (Mentions){0};
    Lowerer lowerer = {.context = context, .scope = scope, .mentions = out};
    if (statement->kind == STATEMENT_DEFINE) {
        mention_in_clause(&lowerer, statement);
    } else {
        if (statement->body->kind != NODE_BLOCK)
            find_changed(&lowerer, statement->body, &out->changed);
        for (size_t i = 0; i < out->changed.count; i++)
            symbols_add(&out->all, out->changed.items[i]);
        const Unit *unit = lower_unit(&lowerer, statement, LOWER_ONCE, &out->changed);
        value_release(code_value(unit->routine.code));
    }
    lowerer_free(&lowerer);
    return lowerer.status;
}

void mentions_free(Mentions *mentions) {
    memory_free(mentions->all.items);
    memory_free(mentions->unbound.items);
    memory_free(mentions->changed.items);
    *mentions = (Mentions){0};
}
