/* What objects and built-ins promise to the domains. */
#include "builtin/builtin.h"
#include "domain/container.h"
#include "domain/deferred.h"
#include "domain/reduce.h"
#include "domain/rounding.h"
#include "unit/support.h"

#define OK(call) cr_assert_eq(call, STATUS_OK, "%s", context->failure.message)

/* The least object with arithmetic: a number in a box. */
typedef struct {
    Object object;
    Value number;
} Box;

static const ObjectType box_type;

static Value box_new(Value number) {
    Box *box = object_new(&box_type, sizeof *box);
    box->number = number;
    return value_object(VALUE_OBJECT, box);
}

static Value unboxed(Value value) {
    const Box *box = value_as(value, &box_type);
    return box ? box->number : value;
}

static Status boxed(Status status, Value *out) {
    if (status == STATUS_OK)
        *out = box_new(*out);
    return status;
}

static void clear_box(Object *self, Reaper *reaper) {
    value_reap(((Box *)self)->number, reaper);
}

static Status operate_on_boxes(Context *context, Domain *domain, Operation operation, Value left,
                               Value right, Value *out) {
    return boxed(domain_operate(context, domain, operation, unboxed(left), unboxed(right), out),
                 out);
}

static Status raise_box(Context *context, Domain *domain, Value base, Value exponent, Value *out) {
    return boxed(domain_power(context, domain, unboxed(base), exponent, out), out);
}

static Status map_box(Context *context, const Object *self, Transform transform, void *state,
                      Value *out) {
    return boxed(transform(context, state, ((const Box *)self)->number, out), out);
}

static Contents box_contents(const Object *self) {
    return value_contents(((const Box *)self)->number);
}

static const ObjectType box_type = {.noun = "a box",
                                    .clear = clear_box,
                                    .operate = operate_on_boxes,
                                    .power = raise_box,
                                    .map = map_box,
                                    .contents = box_contents};

Test(object, arithmetic_serves_every_question) {
    LOCAL_CONTEXT(context);
    LOCAL_VALUE(base);
    LOCAL_VALUE(power);
    LOCAL_VALUE(quotient);
    base = box_new(value_word(6));
    power = deferred_power(base, value_word(30));
    quotient = deferred_operation(DIVIDE, power, value_word(4));
    Value results[4];
    OK(value_exact(context, quotient, &results[0]));
    OK(reduce_value(context, quotient, value_word(11), &results[1]));
    OK(reduce_value(context, quotient, value_word(140), &results[2])); /* by CRT */
    OK(approximate_value(context, quotient, 2, &results[3]));
    const char *const expected[] = {"55268479930183339474944", "3", "44", "5.5e22"};
    for (size_t i = 0; i < 4; i++) {
        cr_expect(value_as(results[i], &box_type));
        cr_expect_str_eq(BRIEF(unboxed(results[i])), expected[i]);
        value_release(results[i]);
    }
}

/* Calls a function on arguments that hold x = 3^1e18, as a number of whatever domain asks. A letter for
 * each: x, l for [x], t for [[x]], m for {1: x}, and 0 or 1. */
typedef struct {
    Object object;
    const char *name, *shapes;
} Carrier;

static Status make_argument(Context *context, char shape, Value x, Value *out) {
    if (shape == 'm') {
        *out = map_new();
        return container_put(context, out, value_word(1), value_retain(x));
    }
    LOCAL_VALUE(list);
    list = list_of(&x, 1);
    *out = shape == 'x'   ? value_retain(x)
           : shape == 'l' ? value_retain(list)
           : shape == 't' ? list_of(&list, 1)
                          : value_word(shape - '0');
    return STATUS_OK;
}

static Status evaluate_carrier(Context *context, Object *self, Domain *domain, Value *out) {
    const Carrier *carrier = (const Carrier *)self;
    const size_t count = strlen(carrier->shapes);
    LOCAL_VALUE(x);
    TRY(domain_power(context, domain, value_word(3), value_word(1000000000000000000), &x));
    Value arguments[3];
    for (size_t i = 0; i < count; i++)
        OK(make_argument(context, carrier->shapes[i], x, &arguments[i]));
    const Status status = builtin_call(context, domain, carrier->name, arguments, count, out);
    for (size_t i = 0; i < count; i++)
        value_release(arguments[i]);
    return status;
}

static void expect_with_x(Value value, const char *pattern, const char *x) {
    LOCAL_TEXT(expected);
    for (; *pattern; pattern++)
        if (*pattern == 'x')
            text_append(&expected, x);
        else
            text_append_bytes(&expected, pattern, 1);
    cr_expect_str_eq(BRIEF(value), text_string(&expected));
}

Test(object, functions_carry_numbers_of_the_domain) {
    static const ObjectType type = {.noun = "a number", .evaluate = evaluate_carrier};
    static const char *const calls[][3] = {
        {"concat", "lx", "[x, x]"}, {"reverse", "l", "[x]"},   {"filled", "1x", "[x]"},
        {"get", "m10", "x"},        {"get", "m0x", "x"},       {"values", "m", "[x]"},
        {"items", "m", "[[1, x]]"}, {"zip", "ll", "[[x, x]]"}, {"enumerate", "l", "[[0, x]]"},
        {"flatten", "t", "[x]"},    {"column", "t0", "[x]"},   {"first", "l", "x"},
        {"sum", "l", "x"},          {"prod", "l", "x"},        {"mean", "l", "x"},
        {"cumsum", "l", "[x]"},     {"diffs", "l", "[]"},      {"len", "m", "1"},
        {"keys", "m", "[1]"}};
    LOCAL_CONTEXT(context);
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        Carrier carrier = {OBJECT_ON_STACK(&type), calls[i][0], calls[i][1]};
        const Value call = value_object(VALUE_DEFERRED, &carrier);
        LOCAL_VALUE(residues);
        LOCAL_VALUE(rounded);
        OK(reduce_value(context, call, value_word(7), &residues));
        expect_with_x(residues, calls[i][2], "4");
        OK(approximate_value(context, call, 1, &rounded));
        expect_with_x(rounded, calls[i][2], "2e477121254719662437");
    }
}

static void *read_keys(void *set) {
    return table_keys(*(const Value *)set).object;
}

Test(object, threads_share_the_order_of_a_set) {
    LOCAL_CONTEXT(context);
    LOCAL_VALUE(set);
    set = set_new();
    for (int64_t i = 0; i < 100000; i++)
        OK(container_push(context, &set, value_word(-i)));
    pthread_t threads[4];
    for (size_t i = 0; i < 4; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, read_keys, &set), 0);
    for (size_t i = 0; i < 4; i++) {
        void *keys;
        pthread_join(threads[i], &keys);
        cr_expect(keys == table_keys(set).object && ((const List *)keys)->words[0] == -99999);
    }
}
