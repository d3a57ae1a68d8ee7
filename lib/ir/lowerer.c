#include "ir/lowerer.h"

#include "domain/deferred.h"
#include "ir/passes.h"

#include <assert.h>

enum { NODES_PER_CHECK = 1 << 14 };

static Code *current_code(const Lowerer *lowerer) {
    return lowerer->at.builder->routine->code;
}

Ir *ir_new(Lowerer *lowerer, IrKind kind, Span span, size_t count) {
    Context *context = lowerer->context;
    if (++lowerer->nodes % NODES_PER_CHECK == 0 && lowerer->status == STATUS_OK)
        lowerer->status =
            context_afford(context, (Cost){.bytes = (double)(lowerer->nodes * sizeof(Ir))});
    Ir *node = code_allocate(current_code(lowerer), sizeof *node + count * sizeof(Ir *));
    node->kind = node->walker = (uint8_t)kind;
    node->hold = HOLD_INFECTED;
    node->count = (uint32_t)count;
    if (span.source && span.source->first_line > 0)
        node->span = span;
    return node;
}

Ir *ir_of(Lowerer *lowerer, IrKind kind, Span span, Ir *const *children, size_t count) {
    Ir *node = ir_new(lowerer, kind, span, count);
    for (size_t i = 0; i < count; i++)
        node->children[i] = children[i];
    return node;
}

Ir *ir_constant(Lowerer *lowerer, Span span, Value value) {
    Ir *node = ir_new(lowerer, IR_CONSTANT, span, 0);
    node->constant = deferred_shortcut(value);
    code_keep(current_code(lowerer), node->constant);
    return node;
}

Ir *ir_local(Lowerer *lowerer, Span span, uint32_t slot, const Symbol *symbol) {
    Ir *node = ir_new(lowerer, IR_LOCAL, span, 0);
    node->slot = slot;
    node->symbol = symbol;
    return node;
}

Ir *ir_let(Lowerer *lowerer, uint32_t slot, Ir *value, Ir *body) {
    Ir *node = IR(lowerer, IR_LET, value->span, value, body);
    node->slot = slot;
    return node;
}

Ir *ir_compare(Lowerer *lowerer, Span span, unsigned orders, Ir *left, Ir *right) {
    Ir *node = IR(lowerer, IR_COMPARE, span, left, right);
    node->orders = (uint8_t)orders;
    return node;
}

static const char *keep_string(Code *code, const char *string) {
    return memcpy(code_allocate(code, strlen(string) + 1), string, strlen(string) + 1);
}

Ir *ir_fault(Lowerer *lowerer, Span span, Status status) {
    const Failure *failure = &lowerer->context->failure;
    Code *code = current_code(lowerer);
    Fault *fault = code_allocate(code, sizeof *fault);
    *fault = (Fault){status, keep_string(code, failure->message), keep_string(code, failure->hint)};
    Ir *node = ir_new(lowerer, IR_FAULT, span, 0);
    node->fault = fault;
    return node;
}

Ir *lowerer_fail(Lowerer *lowerer, Span span, Status status) {
    if (lowerer->status == STATUS_OK) {
        lowerer->status = status;
        lowerer->context->failure.span = span;
    }
    return ir_constant(lowerer, span, value_word(0));
}

void lowerer_free(Lowerer *lowerer) {
    unbind_to(lowerer, 0);
    memory_free(lowerer->names);
    memory_free(lowerer->open);
    memory_free(lowerer->lifted.items);
}

bool symbols_add(Symbols *symbols, const Symbol *symbol) {
    for (size_t i = 0; i < symbols->count; i++)
        if (symbols->items[i] == symbol)
            return false;
    symbols->items =
        memory_reserve(symbols->items, &symbols->capacity, symbols->count + 1, sizeof symbol);
    symbols->items[symbols->count++] = symbol;
    return true;
}

Name *bind_name(Lowerer *lowerer, Symbol *symbol, uint32_t slot) {
    lowerer->names = memory_reserve(lowerer->names, &lowerer->name_capacity,
                                    lowerer->name_count + 1, sizeof(Name));
    Name *name = &lowerer->names[lowerer->name_count++];
    *name = (Name){symbol, symbol ? symbol->local : 0, lowerer->at.builder, slot, NULL};
    if (symbol)
        symbol->local = (uint32_t)lowerer->name_count;
    return name;
}

void unbind_to(Lowerer *lowerer, size_t count) {
    while (lowerer->name_count > count) {
        const Name *name = &lowerer->names[--lowerer->name_count];
        if (name->symbol)
            name->symbol->local = name->hidden;
    }
}

const Name *find_name(const Lowerer *lowerer, const Symbol *symbol) {
    return symbol->local > lowerer->at.visible_from ? &lowerer->names[symbol->local - 1] : NULL;
}

/* The slot in which the builder has the name, or else the variable of the session. */
static uint32_t slot_in(const Name *names, Builder *builder, size_t name, const Symbol *symbol) {
    if (name > 0 && names[name - 1].owner == builder)
        return names[name - 1].slot;
    for (size_t i = 0; i < builder->capture_count; i++)
        if (builder->captures[i].name == name && builder->captures[i].symbol == symbol)
            return builder->captures[i].slot;
    assert(builder->outer || name == 0);
    const uint32_t outer_slot = builder->outer ? slot_in(names, builder->outer, name, symbol) : 0;
    builder->captures = memory_reserve(builder->captures, &builder->capture_capacity,
                                       builder->capture_count + 1, sizeof(Capture));
    builder->captures[builder->capture_count++] =
        (Capture){name, symbol, builder->slot_count, outer_slot};
    return builder->slot_count++;
}

uint32_t capture_input(Builder *builder, const Symbol *symbol) {
    return slot_in(NULL, builder, 0, symbol);
}

Ir *read_name(Lowerer *lowerer, Span span, const Name *name) {
    if (name->constant)
        return ir_constant(lowerer, span, name->constant->constant);
    const size_t place = (size_t)(name - lowerer->names) + 1;
    return ir_local(lowerer, span, slot_in(lowerer->names, lowerer->at.builder, place, NULL),
                    name->symbol);
}

Ir *read_global(Lowerer *lowerer, Span span, const Symbol *symbol) {
    Scope *scope = lowerer->scope;
    Builder *builder = lowerer->at.builder;
    for (size_t i = 0; symbol && i < lowerer->lifted.count; i++) {
        if (lowerer->lifted.items[i] != symbol)
            continue;
        Ir *node = read_name(lowerer, span, &lowerer->names[builder->lifted_from + i]);
        node->symbol = symbol;
        return node;
    }
    const Value value = symbol ? scope_find(scope, symbol)->variable : scope->fields;
    if (lowerer->at.in_function && symbol)
        scope_place(scope, symbol)->built_into = scope->epoch + 1;
    scope->fields_are_built_in |= lowerer->at.in_function && !symbol;
    if (lowerer->mentions && symbol)
        symbols_add(&lowerer->mentions->all, symbol);
    if (builder->takes_inputs && !lowerer->at.in_function) {
        const uint32_t slot = capture_input(builder, symbol);
        return value.tag == VALUE_NONE ? NULL : ir_local(lowerer, span, slot, symbol);
    }
    return value.tag == VALUE_NONE ? NULL : ir_constant(lowerer, span, value);
}

void builder_start(Lowerer *lowerer, Builder *builder, Routine *routine) {
    builder->routine = routine;
    builder->slot_count = routine->parameter_count;
    routine->order = routine->low_link = ++lowerer->routine_count;
    lowerer->open = memory_reserve(lowerer->open, &lowerer->open_capacity, lowerer->open_count + 1,
                                   sizeof routine);
    lowerer->open[lowerer->open_count++] = routine;
    lowerer->at.builder = builder;
    lowerer->at.changeable_from = SIZE_MAX;
    lowerer->at.in_loop = lowerer->at.in_reduction = lowerer->at.prints = false;
}

static Status analyse(Context *context, Routine *const *routines, size_t count) {
    for (size_t i = 0; i < count; i++)
        routines[i]->component = routines[0];
    TRY(find_recursion(context, routines, count));
    TRY(find_exactness(context, routines, count));
    for (size_t i = 0; i < count; i++)
        TRY(find_moves(context, routines[i]));
    return STATUS_OK;
}

/* A `->` belongs to the component of the routine around it. */
void builder_finish(Lowerer *lowerer, Builder *builder, Ir *body) {
    Routine *routine = builder->routine;
    routine->body = body;
    LOCAL_ARRAY(uint32_t, numbers, builder->slot_count);
    for (uint32_t i = 0; i < routine->parameter_count; i++)
        numbers[i] = i + 1;
    for (size_t i = 0; i < builder->capture_count; i++)
        numbers[builder->captures[i].slot] = ++routine->parameter_count;
    if (lowerer->status == STATUS_OK)
        lowerer->status = summarise(lowerer->context, routine, numbers);
    if (builder->outer && routine->low_link < builder->outer->routine->low_link)
        builder->outer->routine->low_link = routine->low_link;
    if (builder->outer || routine->low_link < routine->order)
        return;
    size_t first = lowerer->open_count - 1;
    while (lowerer->open[first] != routine)
        first--;
    if (lowerer->status == STATUS_OK)
        lowerer->status =
            analyse(lowerer->context, lowerer->open + first, lowerer->open_count - first);
    lowerer->open_count = first;
}
