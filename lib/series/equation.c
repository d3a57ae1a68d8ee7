#include "series/equation.h"

#include "series/stream.h"
#include "value/list.h"
#include "value/order.h"

enum { FIRST_HEAD = 4, LONGEST_HEAD = 256, MOST_UNKNOWNS = 1024 };

void equations_free(SeriesSystem *equations) {
    if (!equations)
        return;
    stream_pool_free(equations->pools[0]);
    stream_pool_free(equations->pools[1]);
    for (size_t i = 0; i < equations->count; i++) {
        Unknown *unknown = equations->unknowns[i];
        value_clear(&unknown->node); /* these two lead back to it */
        value_clear(&unknown->right_side);
        value_release(value_object(VALUE_OBJECT, unknown));
    }
    memory_free(equations->unknowns);
    memory_free(equations);
}

Status equation_is_ahead(const Unknown *unknown, int64_t power) {
    unknown->domain->equations->is_ahead = true;
    return FAIL_WITH_HINT(unknown->domain->context, STATUS_STOPPED,
                          "write it so that each term follows from earlier ones",
                          "the equation of %.60s does not determine its term of power %ld, which "
                          "needs itself or a later one",
                          unknown->equation->name, power);
}

bool equations_were_ahead(SeriesDomain *domain, Status status) {
    if (status != STATUS_STOPPED || !domain->equations || !domain->equations->is_ahead)
        return false;
    domain->equations->is_ahead = false;
    return true;
}

static Status expand_unknown(Coefficients *numbers, const SeriesNode *node, size_t count,
                             Poly *out) {
    Unknown *unknown = node_unknown(node);
    if (unknown->is_settled)
        return online_expand(numbers, unknown, count, out);
    const List *head = value_list(unknown->head);
    if ((size_t)node->low + count > head->count)
        return equation_is_ahead(unknown, (int64_t)head->count);
    for (size_t i = 0; i < count; i++)
        TRY(terms_add_number(numbers, out, i, ADD, list_at(head, (size_t)node->low + i)));
    return STATUS_OK;
}

static void clear_unknown(Object *self, Reaper *reaper) {
    value_reap(((Unknown *)self)->head, reaper);
    value_reap(value_object(VALUE_OBJECT, ((Unknown *)self)->equation), reaper);
}

/* Takes over the head. */
static Status set_head(Unknown *unknown, Value head) {
    value_replace(&unknown->head, head);
    const List *terms = value_list(head);
    size_t low = 0;
    while (low + 1 < terms->count && number_is(list_at(terms, low), 0))
        low++;
    value_clear(&unknown->node);
    return graph_opaque(unknown->domain,
                        (SeriesNode){.kind = GRAPH_UNKNOWN,
                                     .source = &unknown->source,
                                     .low = (int64_t)low,
                                     .lead = list_at(terms, low)},
                        &unknown->node);
}

static Status start_at_zero(Unknown *unknown, size_t length) {
    const Value zeros = list_new(length);
    while (value_list(zeros)->count < length)
        list_push(zeros, value_word(0));
    return set_head(unknown, zeros);
}

static Status next_head(Unknown *unknown, Value *out) {
    SeriesDomain *domain = unknown->domain;
    LOCAL_VALUE(variable);
    LOCAL_VALUE(value);
    LOCAL_VALUE(series);
    /* A fresh one, so that nothing remembered in an earlier round is taken to hold. */
    variable = series_variable(&domain->domain);
    TRY(unknown->equation->evaluate(domain->context, unknown->equation, &domain->domain, variable,
                                    &value));
    TRY(series_of(domain, value, &series));
    value_clear(&unknown->right_side);
    TRY(graph_without_pole(domain, series_node(series), "the right side", &unknown->right_side));
    SeriesNode *a = series_node(unknown->right_side);
    const size_t length = value_list(unknown->head)->count, low = (size_t)a->low;
    Coefficients numbers = series_numbers(domain, false);
    LOCAL_TERMS(terms);
    if (low < length)
        TRY(graph_expand(&numbers, a, length - low, &terms));
    *out = list_new(length);
    for (size_t i = 0; i < length; i++)
        list_push(*out, i < low ? value_word(0) : value_retain(terms_item(terms, i - low)));
    return STATUS_OK;
}

/* Two terms that are not exact count as the same, and are left for online.c to prove. */
static size_t first_change(Unknown *unknown, const List *next) {
    const List *head = value_list(unknown->head);
    unknown->proved = head->count;
    for (size_t i = 0; i < head->count; i++) {
        const Value a = list_at(head, i), b = list_at(next, i);
        if (value_holds_inexact(a) && value_holds_inexact(b))
            unknown->proved = word_min(unknown->proved, i);
        else if (value_holds_inexact(a) || value_holds_inexact(b) || value_order(a, b) != 0)
            return i;
    }
    return head->count;
}

typedef struct {
    size_t change; /* the first power at which any head changed */
    size_t inexact_terms;
    const Unknown *changed;
} IterationRound;

/* Takes all the right sides at the present heads. An unknown that is met on the way joins in. */
static Status take_round(SeriesSystem *equations, size_t length, Value heads,
                         IterationRound *round) {
    *round = (IterationRound){length, 0, equations->unknowns[equations->settled]};
    for (size_t i = equations->settled; i < equations->count; i++) {
        Unknown *unknown = equations->unknowns[i];
        Value head;
        TRY(next_head(unknown, &head));
        list_push(heads, head);
        const size_t change = first_change(unknown, value_list(head));
        round->inexact_terms += length - unknown->proved;
        if (change < round->change)
            *round = (IterationRound){change, round->inexact_terms, unknown};
    }
    return STATUS_OK;
}

/* A term that settles at all does so within a round for each unknown, once the earlier ones have. */
static Status iterate(SeriesDomain *domain, size_t length) {
    SeriesSystem *equations = domain->equations;
    for (size_t i = equations->settled; i < equations->count; i++)
        TRY(start_at_zero(equations->unknowns[i], length));
    for (size_t reached = 0, idle = 0, quiet = 0;;) {
        LOCAL_VALUE(heads);
        heads = list_new(4);
        IterationRound round;
        TRY(take_round(equations, length, heads, &round));
        quiet = round.change == length ? quiet + 1 : 0;
        if (quiet > round.inexact_terms)
            return STATUS_OK;
        idle = round.change > reached ? 0 : idle + (round.change < length);
        reached = word_max(reached, round.change);
        if (idle > value_list(heads)->count + 3)
            return FAIL_WITH_HINT(domain->context, STATUS_STOPPED,
                                  "write it so that each term follows from earlier ones",
                                  "the equation of %.60s does not settle: iterated from 0, its "
                                  "term of power %zu keeps changing",
                                  round.changed->equation->name, round.change);
        for (size_t i = 0; i < value_list(heads)->count; i++)
            TRY(set_head(equations->unknowns[equations->settled + i],
                         value_retain(list_at(value_list(heads), i))));
    }
}

static Status settle(SeriesDomain *domain) {
    SeriesSystem *equations = domain->equations;
    const Unknown *first = equations->unknowns[equations->settled];
    size_t length = FIRST_HEAD;
    Status status = iterate(domain, length);
    while (equations_were_ahead(domain, status) && length < LONGEST_HEAD)
        status = iterate(domain, length *= 2);
    if (status == STATUS_STOPPED && length == LONGEST_HEAD)
        return FAIL_WITH_HINT(domain->context, STATUS_STOPPED,
                              "if it starts with 1, write the equation for the rest of it",
                              "the equation of %.60s cannot be iterated from 0: it divides by "
                              "what is still 0, or a term needs later ones",
                              first->equation->name);
    TRY(status);
    const size_t start = equations->settled, end = equations->count;
    for (; equations->settled < end; equations->settled++)
        equations->unknowns[equations->settled]->is_settled = true;
    /* One more term shows an equation that merely happens to hold at 0, as T = T does. */
    Coefficients numbers = series_numbers(domain, false);
    for (size_t i = start; i < end; i++) {
        Unknown *unknown = equations->unknowns[i];
        LOCAL_TERMS(terms);
        TRY(online_expand(&numbers, unknown, length + 1 - (size_t)series_node(unknown->node)->low,
                          &terms));
    }
    return STATUS_OK;
}

static Status find_unknown(SeriesDomain *domain, SeriesEquation *equation, Unknown **out) {
    static const ObjectType type = {.noun = "an unknown series", .clear = clear_unknown};
    if (!domain->equations)
        domain->equations = memory_zeroed(1, sizeof *domain->equations);
    SeriesSystem *equations = domain->equations;
    for (size_t i = 0; i < equations->count; i++) {
        *out = equations->unknowns[i];
        if (equation->is_same(equation, (*out)->equation))
            return STATUS_OK;
    }
    const bool is_open = equations->settled < equations->count;
    if (equations->count - equations->settled == MOST_UNKNOWNS)
        return FAIL_WITH_HINT(domain->context, STATUS_STOPPED, "is a base case missing?",
                              "the equation of %.60s leads to more than %d others", equation->name,
                              MOST_UNKNOWNS);
    Unknown *unknown = *out = object_new(&type, sizeof *unknown);
    unknown->source.expand = expand_unknown;
    unknown->domain = domain;
    unknown->equation = equation;
    value_retain(value_object(VALUE_OBJECT, equation));
    equations->unknowns = memory_reserve(equations->unknowns, &equations->capacity,
                                         equations->count + 1, sizeof *equations->unknowns);
    equations->unknowns[equations->count++] = unknown;
    if (is_open)
        return start_at_zero(unknown,
                             value_list(equations->unknowns[equations->settled]->head)->count);
    const Status status = settle(domain);
    /* A handler may go on after the failure, and must not find a solution here. */
    while (equations->count > equations->settled) {
        unknown = equations->unknowns[--equations->count];
        value_clear(&unknown->node);
        value_clear(&unknown->right_side);
        value_release(value_object(VALUE_OBJECT, unknown));
    }
    /* Only exact weights are seen to cancel, so the exact value is worth a try. */
    return equations_were_ahead(domain, status) && !domain_is_exact(domain->coefficients)
               ? STATUS_REFUSED
               : status;
}

Status series_solution(Domain *domain, SeriesEquation *equation, Value argument, Value *out) {
    SeriesDomain *own = (SeriesDomain *)domain;
    Unknown *unknown;
    LOCAL_VALUE(result);
    TRY(find_unknown(own, equation, &unknown));
    TRY(graph_compose(own, series_node(unknown->node), series_node(argument), equation->name,
                      &result));
    *out = series_lower(&result);
    return STATUS_OK;
}
