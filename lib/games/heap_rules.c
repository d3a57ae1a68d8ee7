#include "games/heap_rules.h"

#include "value/list.h"
#include "value/number.h"
#include "value/print.h"

#include <stdlib.h>

static const ObjectType heap_rules_type = {.noun = "a rule set"};

static HeapRules *new_rules(size_t capacity) {
    return object_new(&heap_rules_type, sizeof(HeapRules) + capacity * sizeof(Take));
}

Status heap_rules_octal(Context *context, const char *code, Value *out) {
    const char *point = code + (code[0] == '0' || code[0] == '4');
    const char *digits = point + (*point == '.');
    const size_t length = strlen(digits);
    if (!*code || (*point != '.' && *point) || (point == code && length == 0))
        return FAIL_WITH_HINT(
            context, STATUS_UNDEFINED, "Kayles, for one, is octal(\"0.77\", 10)",
            "an octal code is \"0.\" or \"4.\" and then digits, but this is \"%.40s\"", code);
    if (strspn(digits, "01234567") != length)
        return FAIL(context, STATUS_UNDEFINED,
                    "an octal code has only the digits 0 to 7, but this is \"%.40s\"", code);
    HeapRules *rules = new_rules(length + 1);
    if (code[0] == '4')
        rules->takes[rules->count++] = (Take){0, LEAVE_TWO};
    for (size_t i = 0; i < length; i++)
        if (digits[i] != '0')
            rules->takes[rules->count++] = (Take){i + 1, (uint64_t)(digits[i] - '0')};
    *out = value_object(VALUE_OBJECT, rules);
    return STATUS_OK;
}

static int compare_takes(const void *left, const void *right) {
    const uint64_t a = ((const Take *)left)->amount, b = ((const Take *)right)->amount;
    return (a > b) - (a < b);
}

static void sort_takes(HeapRules *rules) {
    qsort(rules->takes, rules->count, sizeof(Take), compare_takes);
    size_t kept = 1;
    for (size_t i = 1; i < rules->count; i++)
        if (rules->takes[i].amount != rules->takes[kept - 1].amount)
            rules->takes[kept++] = rules->takes[i];
    rules->count = kept;
}

Status heap_rules_subtraction(Context *context, Value amounts, Value *out) {
    const List *list = value_list(amounts);
    HeapRules *rules = new_rules(list->count);
    LOCAL_VALUE(result);
    result = value_object(VALUE_OBJECT, rules);
    bool rising = true;
    for (size_t i = 0; i < list->count; i++) {
        const Value amount = value_plain(list_at(list, i));
        if (!value_is_integer(amount) || value_sign(amount) <= 0)
            return FAIL(context, STATUS_UNDEFINED,
                        "each amount to subtract must be a positive integer, but one is %s",
                        BRIEF(amount));
        if (amount.tag != VALUE_WORD)
            return FAIL(context, STATUS_REFUSED,
                        "each amount to subtract must be below 2^63, but one is %s", BRIEF(amount));
        rising = rising && (uint64_t)amount.word > heap_rules_reach(rules);
        rules->takes[rules->count++] = (Take){(uint64_t)amount.word, LEAVE_NONE | LEAVE_ONE};
    }
    if (!rising)
        sort_takes(rules);
    *out = value_take(&result);
    return STATUS_OK;
}

Value heap_rules_grundy(void) {
    HeapRules *rules = new_rules(1);
    rules->unequal = true;
    rules->takes[rules->count++] = (Take){0, LEAVE_TWO};
    return value_object(VALUE_OBJECT, rules);
}

bool heap_rules_equal(const HeapRules *left, const HeapRules *right) {
    return left == right || (left->unequal == right->unequal && left->count == right->count &&
                             memcmp(left->takes, right->takes, left->count * sizeof(Take)) == 0);
}

unsigned heap_rules_digit(const HeapRules *rules, uint64_t amount) {
    const Take *take =
        bsearch(&(Take){amount, 0}, rules->takes, rules->count, sizeof(Take), compare_takes);
    return take ? (unsigned)take->digit : 0;
}
