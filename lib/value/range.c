#include "value/range.h"

#include "value/number.h"

enum { ITEMS_PER_REPORT = 1 << 14 };

static void clear_range(Object *self, Reaper *reaper) {
    const Range *range = (const Range *)self;
    value_reap(range->first, reaper);
    value_reap(range->step, reaper);
    value_reap(range->last, reaper);
    value_reap(range->count, reaper);
}

static bool range_is_endless(const Object *self) {
    return ((const Range *)self)->count.tag == VALUE_NONE;
}

static Status range_length(Context *context, Object *self, mpz_ptr length) {
    (void)context;
    mpz_set(length, AS_MPZ(((const Range *)self)->count));
    return STATUS_OK;
}

static Status range_item(Context *context, Object *self, mpz_srcptr index, Value *out) {
    (void)context;
    const Range *range = (const Range *)self;
    LOCAL_MPQ(item);
    mpq_set_z(item, index);
    mpq_mul(item, item, AS_MPQ(range->step));
    mpq_add(item, item, AS_MPQ(range->first));
    *out = value_take_mpq(item);
    return STATUS_OK;
}

static void count_steps(mpq_ptr steps, Value first, Value last, Value step) {
    mpq_sub(steps, AS_MPQ(last), AS_MPQ(first));
    mpq_div(steps, steps, AS_MPQ(step));
}

static Status range_contains(Context *context, Object *self, Value exact, bool *found) {
    (void)context;
    const Range *range = (const Range *)self;
    *found = false;
    if (!value_is_rational(value_plain(exact)))
        return STATUS_OK;
    LOCAL_MPQ(index);
    count_steps(index, range->first, value_plain(exact), range->step);
    *found = mpz_cmp_ui(mpq_denref(index), 1) == 0 && mpq_sgn(index) >= 0 &&
             (range_is_endless(self) || mpz_cmp(mpq_numref(index), AS_MPZ(range->count)) < 0);
    return STATUS_OK;
}

bool range_as_words(const Range *range, WordRange *words) {
    if (range->first.tag != VALUE_WORD || range->step.tag != VALUE_WORD)
        return false;
    *words = word_range(range->first.word, range->step.word > 0 ? INT64_MAX : INT64_MIN,
                        range->step.word);
    if (range->count.tag == VALUE_WORD && (uint64_t)range->count.word < words->count)
        words->count = (uint64_t)range->count.word;
    return true;
}

static Status walk_range(Context *context, Object *self, Domain *domain, Visitor visit,
                         void *state) {
    (void)domain;
    const Range *range = (const Range *)self;
    const bool is_endless = range_is_endless(self);
    const double total = is_endless ? 0 : value_to_double(range->count);
    WordRange words = {0};
    range_as_words(range, &words);
    for (uint64_t i = 0; i < words.count; i++) {
        if (i % ITEMS_PER_REPORT == ITEMS_PER_REPORT - 1)
            TRY(context_progress(context, "items", (double)i, total));
        TRY(visit(state, value_word(word_range_item(&words, i))));
    }
    LOCAL_MPZ(index);
    mpz_set_ui(index, words.count);
    for (; is_endless || mpz_cmp(index, AS_MPZ(range->count)) < 0; mpz_add_ui(index, index, 1)) {
        if (mpz_get_ui(index) % 1024 == 1023)
            TRY(context_progress(context, "items", mpz_get_d(index), total));
        LOCAL_VALUE(item);
        TRY(range_item(context, self, index, &item));
        TRY(visit(state, item));
    }
    return STATUS_OK;
}

static const SequenceType range_sequence = {.walk = walk_range,
                                            .length = range_length,
                                            .item = range_item,
                                            .contains = range_contains,
                                            .is_endless = range_is_endless};
static const ObjectType range_type = {
    .noun = "a range", .clear = clear_range, .sequence = &range_sequence};

static Value count_items(Value first, Value last, Value step) {
    if (first.tag == VALUE_WORD && last.tag == VALUE_WORD && step.tag == VALUE_WORD) {
        const uint64_t count = word_range(first.word, last.word, step.word).count;
        if (count < UINT64_MAX)
            return value_unsigned(count);
    }
    LOCAL_MPQ(steps);
    count_steps(steps, first, last, step);
    if (mpq_sgn(steps) < 0)
        return value_word(0);
    LOCAL_MPZ(count);
    mpz_fdiv_q(count, mpq_numref(steps), mpq_denref(steps));
    mpz_add_ui(count, count, 1);
    return value_take_mpz(count);
}

Value range_new(Value first, Value last, Value step) {
    Range *range = object_new(&range_type, sizeof *range);
    range->first = value_retain(first);
    range->step = value_retain(step);
    range->last = value_retain(last);
    if (last.tag != VALUE_NONE)
        range->count = count_items(first, last, step);
    return value_object(VALUE_OBJECT, range);
}

const Range *value_range(Value value) {
    return value_as(value, &range_type);
}
