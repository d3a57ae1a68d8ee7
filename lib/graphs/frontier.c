#include "graphs/frontier.h"

#include "graphs/vertex_order.h"

#include <assert.h>
#include <math.h>

enum { MOST_RULES = 2, FORECAST_FROM_STATES = 1 << 17 };
/* A forecast is rough, so it refuses only what is this far past the limit. A rule's `slot_bits` are
 * rougher still: what they put far past it may still use this share of the memory. */
static const double FORECAST_MARGIN = 16, RULE_MARGIN = 1000, HOPELESS_SHARE = 1. / 64;
static const double SHARE_OF_OTHER_METHOD = 0.15, LEAST_SECONDS = 1e-4;

typedef struct {
    FrontierStep *steps;
    size_t count, slots;
} FrontierPlan;

static void plan_clear(FrontierPlan *plan) {
    memory_free(plan->steps);
}

/* Each vertex in turn, with its edges in the order of their other ends. */
static void list_steps(const Adjacent *graph, const uint32_t *order, FrontierPlan *plan) {
    LOCAL_ARRAY(size_t, next, graph->count);
    LOCAL_ARRAY(bool, is_earlier, graph->count);
    for (size_t i = 0; i < graph->count; i++) {
        const uint32_t v = order[i];
        next[v] = plan->count;
        if (adjacent_degree(graph, v) == 0)
            plan->steps[plan->count++] = (FrontierStep){.vertices = {v, v}};
        FOR_NEIGHBOURS (w, graph, v)
            if (is_earlier[*w])
                plan->steps[next[*w]++] = (FrontierStep){.vertices = {*w, v}, .is_edge = true};
            else
                plan->count++;
        is_earlier[v] = true;
    }
}

static void assign_slots(const Adjacent *graph, FrontierPlan *plan) {
    LOCAL_ARRAY(uint32_t, slot_of, graph->count);
    LOCAL_ARRAY(uint32_t, done, graph->count);
    LOCAL_ARRAY(uint32_t, free_slots, graph->count);
    size_t free_count = 0;
    for (FrontierStep *step = plan->steps; step < plan->steps + plan->count; step++) {
        for (int end = 0; end <= step->is_edge; end++) {
            const uint32_t v = step->vertices[end];
            step->enters[end] = done[v]++ == 0;
            step->leaves[end] = done[v] >= adjacent_degree(graph, v);
            if (step->enters[end])
                slot_of[v] = free_count ? free_slots[--free_count] : (uint32_t)plan->slots++;
            step->slots[end] = slot_of[v];
        }
        step->width = (uint32_t)(plan->slots - free_count);
        step->is_last = step + 1 == plan->steps + plan->count;
        for (int end = 0; end < 2; end++)
            if (step->leaves[end])
                free_slots[free_count++] = step->slots[end];
    }
}

static Status make_plan(const GraphQuestion *question, double slot_bits, double most_seconds,
                        FrontierPlan *plan) {
    const Multigraph *graph = question->graph;
    LOCAL_ADJACENT(adjacent, graph, EDGES_BOTH_WAYS);
    LOCAL_ARRAY(uint32_t, order, graph->vertex_count);
    TRY(find_vertex_order(question->context, &adjacent, slot_bits, most_seconds, order));
    plan->steps = memory_zeroed(graph->vertex_count + graph->edge_count, sizeof(FrontierStep));
    list_steps(&adjacent, order, plan);
    assign_slots(&adjacent, plan);
    return STATUS_OK;
}

typedef struct {
    StateCounts counts;
    size_t done; /* steps */
    bool has_failed;
} FrontierRun;

typedef struct {
    FrontierRun at[MOST_RULES];
} FrontierRuns;

static void runs_clear(FrontierRuns *runs) {
    for (size_t i = 0; i < MOST_RULES; i++)
        state_counts_clear(&runs->at[i].counts);
}

static double step_seconds(const StateCounts *counts) {
    return 2 * STATE_WORK_SECONDS * (double)counts->now.count *
           (double)(STATE_WORK + counts->key_words + counts->limbs);
}

/* The states grow about exponentially with the width. */
static Status forecast(Context *context, const FrontierPlan *plan, const FrontierRule *rule,
                       const FrontierRun *run) {
    const StateCounts *counts = &run->counts;
    if (counts->now.count < FORECAST_FROM_STATES)
        return STATUS_OK;
    const size_t width = plan->steps[run->done - 1].width;
    size_t peak = width, as_wide = 0;
    for (size_t i = run->done; i < plan->count; i++) {
        peak = word_max(peak, plan->steps[i].width);
        as_wide += plan->steps[i].width >= width;
    }
    const double states = (double)counts->now.count;
    const double room = context->limits.bytes / state_counts_bytes(counts);
    if (pow(states, (double)peak / (double)width) > FORECAST_MARGIN * room ||
        (exp2(rule->slot_bits * (double)peak) > RULE_MARGIN * room &&
         states > HOPELESS_SHARE * room))
        return FAIL_WITH_HINT(context, STATUS_REFUSED, "--max-memory sets the limit",
                              "this graph is too wide for the memory limit: the best order that "
                              "was found has a frontier of %zu vertices",
                              peak);
    return context_afford(context, (Cost){.seconds = step_seconds(counts) * (double)as_wide / 2});
}

static Status advance(Context *context, const FrontierPlan *plan, const FrontierRule *rule,
                      FrontierRun *run) {
    TRY(forecast(context, plan, rule, run));
    const FrontierTurn turn = {plan->steps[run->done++], plan->slots, rule->details};
    return state_counts_step(&run->counts, rule->transition, &turn, rule->factor_bits);
}

/* The run that would end soonest if its table stayed as it is, or `count` if all have failed. */
static size_t most_promising(const FrontierPlan *plan, const FrontierRuns *runs, size_t count) {
    size_t best = count;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const FrontierRun *run = &runs->at[i];
        const double seconds = step_seconds(&run->counts) * (double)(plan->count - run->done);
        if (!run->has_failed && seconds < least) {
            least = seconds;
            best = i;
        }
    }
    return best;
}

Status frontier_count(const GraphQuestion *question, const FrontierRule *rules, size_t count,
                      double other_seconds, size_t *winner, mpz_ptr out) {
    assert(count <= MOST_RULES);
    Context *context = question->context;
    if (question->route == GRAPH_ROUTE_OTHER && other_seconds < INFINITY)
        return STATUS_UNABLE;
    SCOPED(plan_clear) FrontierPlan plan = {0};
    TRY(make_plan(question, rules[0].slot_bits, SHARE_OF_OTHER_METHOD * other_seconds, &plan));
    SCOPED(runs_clear) FrontierRuns runs = {0};
    for (size_t i = 0; i < count; i++)
        state_counts_init(&runs.at[i].counts, context, question->modulus, plan.slots + 1,
                          rules[i].largest_field + (rules[i].names_slots ? plan.slots : 0));
    double allowance = question->route == GRAPH_ROUTE_FRONTIER
                           ? INFINITY
                           : LEAST_SECONDS + SHARE_OF_OTHER_METHOD * other_seconds;
    for (size_t i; (i = most_promising(&plan, &runs, count)) < count;) {
        FrontierRun *run = &runs.at[i];
        if (run->done == plan.count || run->counts.now.count == 0) {
            NOTE_METHOD(context, "an edge at a time, over a frontier of %zu vertices", plan.slots);
            state_counts_total(&run->counts, out);
            if (winner)
                *winner = i;
            return STATUS_OK;
        }
        if ((allowance -= step_seconds(&run->counts)) < 0)
            return STATUS_UNABLE;
        const Status status = advance(context, &plan, &rules[i], run);
        TRY(status == STATUS_REFUSED ? STATUS_OK : status);
        if ((run->has_failed = status == STATUS_REFUSED))
            state_counts_clear(&run->counts);
    }
    return other_seconds < INFINITY ? STATUS_UNABLE : STATUS_REFUSED;
}
