#include "eval/check.h"

#include "domain/rounding.h"
#include "eval/generator.h"
#include "eval/thunk.h"

enum { LONGEST_SHOWN = 400 };

typedef struct {
    uint64_t cases;
    Text *report;
} Checker;

/* In full if that is short enough to read. */
static void show_value(Context *context, Value value, Text *report) {
    LOCAL_VALUE(rounded);
    LOCAL_TEXT(text);
    const bool is_long = value.tag == VALUE_DEFERRED ||
                         (value_is_rational(value) && value_bits(value) > 3 * LONGEST_SHOWN);
    if (is_long && approximate_value(context, value, DEFAULT_DIGITS, &rounded) == STATUS_OK) {
        text_append(&text, "about ");
        value = rounded;
    }
    const bool is_printable = value.tag == VALUE_LIST ? value_list(value)->count < LONGEST_SHOWN
                                                      : !value_is_sequence(value);
    if (is_printable && value_print(context, value, PRINT_PLAIN, &text) == STATUS_OK &&
        text.length < 2 * LONGEST_SHOWN)
        text_append(report, text_string(&text));
    else
        text_append(report, BRIEF(value));
}

static void show_variables(const Node *pattern, const Frame *frame, const char **separator,
                           Text *report) {
    for (uint32_t i = 0; i < pattern->count; i++)
        show_variables(pattern->children[i], frame, separator, report);
    if (pattern->kind != NODE_BINDING)
        return;
    text_printf(report, "%s%s = ", *separator, pattern->symbol->name);
    show_value(frame->context, frame->slots[pattern->slot], report);
    *separator = ", ";
}

static Status show_sides(const Node *condition, const Frame *frame, Text *report) {
    if (condition->kind == NODE_WHERE) {
        Status status = bind_locals(condition, frame);
        if (status == STATUS_OK)
            status = show_sides(condition->children[condition->count - 1], frame, report);
        unbind_locals(condition, frame);
        return status;
    }
    for (uint32_t i = 0; condition->kind == NODE_COMPARE && i < condition->count; i++) {
        LOCAL_VALUE(side);
        /* A chain stops at its first false link, and what follows that may have no value. */
        const Status status = deliver(evaluate_or_defer(condition->children[i], frame), &side);
        if (status != STATUS_OK)
            return status == STATUS_UNDEFINED ? STATUS_OK : status;
        text_append(report, i == 0                      ? "\n  left:  "
                            : i + 1 == condition->count ? "\n  right: "
                                                        : "\n  next:  ");
        show_value(frame->context, side, report);
    }
    return STATUS_OK;
}

static Status check_case(const Loop *loop, const Node *condition) {
    Checker *checker = loop->state;
    const Value holds = evaluate_condition(condition, loop->frame);
    if (failed(holds))
        return (Status)holds.word;
    checker->cases++;
    if (holds.word)
        return STATUS_OK;
    const char *separator = " at ";
    text_append(checker->report, "check failed");
    for (uint32_t i = 0; loop->generator && i + 1 < loop->generator->count; i++)
        if (loop->generator->children[i]->kind == NODE_FOR)
            show_variables(loop->generator->children[i]->children[0], loop->frame, &separator,
                           checker->report);
    TRY(show_sides(condition, loop->frame, checker->report));
    return FAIL(loop->frame->context, STATUS_CHECK_FAILED, "the check failed");
}

Status run_check(const Node *body, const Frame *frame, Text *report) {
    Checker checker = {0, report};
    Loop loop = {.frame = frame, .emit = check_case, .state = &checker};
    TRY(without_locals(body)->kind == NODE_GENERATOR ? loop_run(&loop, body)
                                                     : check_case(&loop, body));
    text_printf(report, "ok (%lu case%s)", checker.cases, checker.cases == 1 ? "" : "s");
    return STATUS_OK;
}
