#include "value/prime_range.h"

#include "primes/primality.h"
#include "primes/primes.h"
#include "primes/sieve.h"
#include "value/number.h"

#include <math.h>

enum { PRIMES_PER_REPORT = 1 << 12, WIDEST_WINDOW = 1 << 25 };

typedef struct {
    Object object;
    Value low, high; /* low is at least 2, and high at least 1 */
} PrimeRange;

static void clear_range(Object *self, Reaper *reaper) {
    value_reap(((PrimeRange *)self)->low, reaper);
    value_reap(((PrimeRange *)self)->high, reaper);
}

/* The part of the range that is below 2^64, which may be empty. True if that is all of it. */
static bool word_ends(const PrimeRange *range, uint64_t *low, uint64_t *high) {
    const bool is_whole = mpz_size(AS_MPZ(range->high)) == 1;
    *low = mpz_size(AS_MPZ(range->low)) == 1 ? mpz_getlimbn(AS_MPZ(range->low), 0) : UINT64_MAX;
    *high = is_whole ? mpz_getlimbn(AS_MPZ(range->high), 0) : UINT64_MAX;
    return is_whole;
}

static Status walk_beyond_words(Context *context, const PrimeRange *range, Visitor visit,
                                void *state) {
    LOCAL_MPZ(p);
    mpz_sub_ui(p, AS_MPZ(range->low), 1);
    if (mpz_size(p) == 1)
        mpz_set_ui(p, UINT64_MAX);
    for (size_t done = 1; mpz_cmp(p, AS_MPZ(range->high)) < 0; done++) {
        TRY(primes_next(context, p, p));
        if (mpz_cmp(p, AS_MPZ(range->high)) > 0)
            break;
        LOCAL_VALUE(prime);
        prime = value_from_mpz(p);
        TRY(visit(state, prime));
        if (done % 16 == 0)
            TRY(context_progress(context, "primes", (double)done, 0));
    }
    return STATUS_OK;
}

static Status walk_range(Context *context, Object *self, Domain *domain, Visitor visit,
                         void *state) {
    (void)domain;
    uint64_t low, high, done = 0;
    const bool is_whole = word_ends((PrimeRange *)self, &low, &high);
    LOCAL_SIEVE(sieve, low, high);
    for (uint64_t p; (p = sieve_next(&sieve));) {
        if (p <= INT64_MAX) {
            TRY(visit(state, value_word((int64_t)p)));
        } else {
            LOCAL_VALUE(prime);
            prime = value_unsigned(p);
            TRY(visit(state, prime));
        }
        if (++done % PRIMES_PER_REPORT == 0)
            TRY(context_progress(context, "primes", (double)(p - low), (double)(high - low)));
    }
    return is_whole ? STATUS_OK : walk_beyond_words(context, (PrimeRange *)self, visit, state);
}

/* The last narrow range of large primes to be measured or indexed, which a loop will do again. */
typedef struct {
    Value low, high, list;
} Window;

static void clear_window(void *cache) {
    Window *window = cache;
    value_clear(&window->low);
    value_clear(&window->high);
    value_clear(&window->list);
}

static const CacheType WINDOW = {sizeof(Window), clear_window};

static double width_of(const PrimeRange *range) {
    LOCAL_MPZ(width);
    mpz_sub(width, AS_MPZ(range->high), AS_MPZ(range->low));
    return mpz_sizeinbase(width, 2) < 1000 ? mpz_get_d(width) : mpz_sgn(width) * (double)INFINITY;
}

/* Whether to list the range, rather than count the primes below its ends. */
static bool is_window(const PrimeRange *range) {
    if (range->high.tag == VALUE_WORD && range->high.word < 1 << 28)
        return false;
    return mpz_size(AS_MPZ(range->high)) > 1 || width_of(range) < WIDEST_WINDOW;
}

static Status push_prime(void *state, Value prime) {
    list_push(*(Value *)state, value_retain(prime));
    return STATUS_OK;
}

/* The list is borrowed. */
static Status list_window(Context *context, Object *self, const List **list) {
    const PrimeRange *range = (PrimeRange *)self;
    Window *window = context_cache(context, &WINDOW);
    if (window->list.tag == VALUE_NONE || value_compare_rationals(window->low, range->low) != 0 ||
        value_compare_rationals(window->high, range->high) != 0) {
        const double bits = value_bits(range->high),
                     count = fmax(width_of(range), 0) / (bits * M_LN2 + 1);
        const double seconds = bits < 64 ? 1e-6 : bits / 20 * big_power_seconds(bits);
        TRY(context_afford(context, (Cost){.bytes = count * (bits < 63 ? 32 : 100 + bits / 8),
                                           .seconds = count * seconds}));
        LOCAL_VALUE(primes);
        primes = list_new(0);
        TRY(walk_range(context, self, NULL, push_prime, &primes));
        clear_window(window);
        *window =
            (Window){value_retain(range->low), value_retain(range->high), value_take(&primes)};
    }
    *list = value_list(window->list);
    return STATUS_OK;
}

static Status range_length(Context *context, Object *self, mpz_ptr length) {
    uint64_t low, high, count;
    if (is_window((PrimeRange *)self)) {
        const List *list;
        TRY(list_window(context, self, &list));
        count = list->count;
    } else {
        word_ends((PrimeRange *)self, &low, &high);
        TRY(primes_between(context, low, high, &count));
    }
    mpz_set_ui(length, count);
    return STATUS_OK;
}

typedef struct {
    uint64_t left;
    Value *out;
} Countdown;

static Status count_down(void *state, Value prime) {
    Countdown *countdown = state;
    if (countdown->left-- > 0)
        return STATUS_OK;
    *countdown->out = value_retain(prime);
    return STATUS_DONE;
}

/* No gap between primes below 2^64 is longer than 1550. */
static bool range_surely_has(const Object *self, mpz_srcptr index) {
    uint64_t low, high;
    word_ends((const PrimeRange *)self, &low, &high);
    return low < high && mpz_cmp_ui(index, (high - low) / 1550) < 0;
}

static Status range_item(Context *context, Object *self, mpz_srcptr index, Value *out) {
    uint64_t low, high, below, prime;
    const bool is_whole = word_ends((PrimeRange *)self, &low, &high);
    if (is_window((PrimeRange *)self) && (is_whole || !range_surely_has(self, index))) {
        const List *list;
        TRY(list_window(context, self, &list));
        *out = value_retain(list_at(list, mpz_get_ui(index)));
        return STATUS_OK;
    }
    if (low >> 40 && mpz_get_d(index) < pow((double)low, 0.6) / 10) {
        const Status status =
            walk_range(context, self, NULL, count_down, &(Countdown){mpz_get_ui(index), out});
        return status == STATUS_DONE ? STATUS_OK : status;
    }
    TRY(primes_up_to(context, low - 1, &below));
    TRY(primes_nth(context, below + mpz_get_ui(index) + 1, &prime));
    *out = value_unsigned(prime);
    return STATUS_OK;
}

static Status range_contains(Context *context, Object *self, Value exact, bool *found) {
    const PrimeRange *range = (PrimeRange *)self;
    const Value n = value_plain(exact);
    *found = false;
    if (!value_is_integer(n) || value_compare_rationals(n, range->low) < 0 ||
        value_compare_rationals(n, range->high) > 0)
        return STATUS_OK;
    return primes_contain_big(context, AS_MPZ(n), found);
}

static const SequenceType range_sequence = {.walk = walk_range,
                                            .length = range_length,
                                            .item = range_item,
                                            .surely_has = range_surely_has,
                                            .contains = range_contains};
static const ObjectType range_type = {
    .noun = "a list of primes", .clear = clear_range, .sequence = &range_sequence};

Value prime_range_new(Value low, Value high) {
    PrimeRange *range = object_new(&range_type, sizeof *range);
    range->low =
        value_compare_rationals(low, value_word(2)) < 0 ? value_word(2) : value_retain(low);
    range->high = value_sign(high) > 0 ? value_retain(high) : value_word(1);
    return value_object(VALUE_OBJECT, range);
}

bool prime_range_ends(Value value, Value *low, Value *high) {
    const PrimeRange *range = value_as(value, &range_type);
    if (range) {
        *low = range->low;
        *high = range->high;
    }
    return range != NULL;
}
