#include "eval/check.h"

#include "domain/rounding.h"
#include "eval/sink.h"

#include <inttypes.h>

enum { LONGEST_SHOWN = 400 };

typedef struct {
    uint64_t cases;
    Text *report;
    const Ir *body;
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

/* Those of the loops that lead to the yield. */
static void show_variables(const Ir *node, const Frame *frame, const char **separator,
                           Text *report) {
    for (; node->kind != IR_YIELD && node->kind != IR_BIND;
         node = node->kind == IR_IF ? node->children[1] : ir_last(node)) {
        if (node->kind == IR_UNPACK) {
            for (uint32_t i = 0; i < node->count; i++)
                show_variables(node->children[i], frame, separator, report);
            return;
        }
        if (node->kind == IR_FOR)
            show_variables(node->children[0], frame, separator, report);
    }
    if (node->kind != IR_BIND || !node->symbol)
        return;
    text_printf(report, "%s%s = ", *separator, node->symbol->name);
    show_value(frame->context, frame->slots[node->slot], report);
    *separator = ", ";
}

static Status show_sides(const Ir *yield, const Frame *frame, Text *report) {
    for (uint32_t i = 1; i < yield->count; i++) {
        LOCAL_VALUE(side);
        /* A chain stops at its first false link, and what follows that may have no value. */
        const Status status = deliver(evaluate_lazily(yield->children[i], frame), &side);
        if (status != STATUS_OK)
            return status == STATUS_UNDEFINED ? STATUS_OK : status;
        text_append(report, i == 1                  ? "\n  left:  "
                            : i + 1 == yield->count ? "\n  right: "
                                                    : "\n  next:  ");
        show_value(frame->context, side, report);
    }
    return STATUS_OK;
}

static bool chooses_from_negative(const Ir *node, const Frame *frame) {
    if (node->walker == IR_TALL)
        return false;
    if (node->kind == IR_BUILTIN && strcmp(node->entry->name, "choose") == 0 &&
        node->children[0]->is_plain) {
        const Failure before = frame->context->failure;
        const Value n = evaluate_lazily(node->children[0], frame);
        frame->context->failure = before;
        value_release(n);
        if (n.tag == VALUE_WORD && n.word < 0)
            return true;
    }
    for (uint32_t i = 0; node->kind < IR_THUNK && i < node->count; i++)
        if (chooses_from_negative(node->children[i], frame))
            return true;
    return false;
}

static Status check_case(Sink *sink, const Ir *yield, const Frame *frame) {
    Checker *checker = sink->state;
    const Value holds = evaluate_condition(yield->children[0], frame);
    if (failed(holds))
        return (Status)holds.word;
    checker->cases++;
    if (holds.word)
        return STATUS_OK;
    const char *separator = " at ";
    text_append(checker->report, "check failed");
    show_variables(checker->body, frame, &separator, checker->report);
    TRY(show_sides(yield, frame, checker->report));
    const char *hint =
        chooses_from_negative(yield->children[0], frame)
            ? "C(n, k) counts subsets, and is 0 for n < 0; identities mean binom(n, k)"
            : "";
    return FAIL_WITH_HINT(frame->context, STATUS_CHECK_FAILED, hint, "the check failed");
}

Status run_check(const Ir *body, const Frame *frame, Text *report) {
    Checker checker = {0, report, body};
    TRY(run_into(&(Sink){.emit = check_case, .state = &checker}, body, frame,
                 &frame->machine->exact));
    text_printf(report, "ok (%" PRIu64 " case%s)", checker.cases, checker.cases == 1 ? "" : "s");
    return STATUS_OK;
}
