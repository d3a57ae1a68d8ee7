/* Numbers to digits and back. */
#include "exact/digits.h"

#include "builtin/builtin.h"
#include "domain/rational.h"
#include "domain/reduce.h"
#include "kernel/word.h"

enum { MAX_LEVELS = 64, MAX_LETTER_BASE = 36 };

static Value base_of(const Call *call) {
    return call->count > 1 ? call->arguments[1] : value_word(10);
}

static Status check_base(const Call *call) {
    const Value base = base_of(call);
    if (base.tag == VALUE_WORD ? base.word < 2 : value_sign(base) < 0)
        return CALL_FAIL(call, STATUS_UNDEFINED, "b must be at least 2, but is %s", BRIEF(base));
    return STATUS_OK;
}

static inline size_t digits_in_base(uint64_t rest, uint64_t base, int64_t *end) {
    int64_t *digit = end;
    /* Each division waits for the one before, so a small base gives two digits for each. */
    for (; base <= 10 && rest >= base * base; rest /= base * base) {
        const uint32_t pair = (uint32_t)(rest % (base * base));
        *--digit = pair % (uint32_t)base;
        *--digit = pair / (uint32_t)base;
    }
    do {
        *--digit = (int64_t)(rest % base);
        rest /= base;
    } while (rest);
    return (size_t)(end - digit);
}

/* The usual bases are constants here, and so need no division. */
static size_t digits_on_words(const int64_t *words, size_t count, int64_t room[MOST_LISTED_WORDS]) {
    const uint64_t number = word_magnitude(words[0]);
    const int64_t base = count > 1 ? words[1] : 10;
    int64_t *end = room + MOST_LISTED_WORDS;
    return base == 10  ? digits_in_base(number, 10, end)
           : base == 2 ? digits_in_base(number, 2, end)
           : base > 2  ? digits_in_base(number, (uint64_t)base, end)
                       : 0;
}

static Status push_digit(void *state, mpz_srcptr digit) {
    list_push(*(Value *)state, value_from_mpz(digit));
    return STATUS_OK;
}

static Status digits_exact(const Call *call, Value *out) {
    const double length = value_bits(call->arguments[0]) / value_bits(base_of(call)) + 2;
    TRY(list_afford(call->context, length));
    LOCAL_VALUE(list);
    list = list_new((size_t)length);
    TRY(digits_walk(call->context, ARGUMENT_MPZ(call, 0), AS_MPZ(base_of(call)), push_digit,
                    &list));
    *out = value_take(&list);
    return STATUS_OK;
}

/** digits(n)
 * digits(n, b)
 * elsewhere: IntegerDigits
 * topic: digits
 * summary: the digits of n, in base 10 or b
 * see: fromdigits digitsum ndigits base
 *
 * Most significant first, for any base from 2 up. The sign of n is ignored. `digits(0)` is `[0]`,
 * where PARI/GP gives an empty list. OEIS A007376.
 *
 * A long number is split in halves, so the time is close to linear in its length.
 *
 * > digits(2024)
 * [2, 0, 2, 4]
 * > digits(100000, 60)
 * [27, 46, 40]
 */
const Builtin builtin_digits = {.signature = "z|z",
                                .check = check_base,
                                .exact = digits_exact,
                                .list_on_words = digits_on_words};

static Status add_digit(void *state, mpz_srcptr digit) {
    mpz_add(state, state, digit);
    return STATUS_OK;
}

static Status digitsum_exact(const Call *call, Value *out) {
    LOCAL_MPZ(sum);
    TRY(digits_walk(call->context, ARGUMENT_MPZ(call, 0), AS_MPZ(base_of(call)), add_digit, sum));
    *out = value_take_mpz(sum);
    return STATUS_OK;
}

static Value digitsum_on_words(Context *context, const int64_t *words, size_t count) {
    (void)context;
    int64_t room[MOST_LISTED_WORDS];
    const size_t length = digits_on_words(words, count, room);
    uint64_t sum = 0;
    for (size_t i = MOST_LISTED_WORDS - length; i < MOST_LISTED_WORDS; i++)
        sum += (uint64_t)room[i];
    return length > 0 ? word_or_none(sum) : (Value){.tag = VALUE_NONE};
}

/** digitsum(n)
 * digitsum(n, b)
 * elsewhere: sumdigits digit_sum
 * topic: digits
 * summary: the sum of the digits of n, in base 10 or b
 * see: digits popcount ndigits
 *
 * The sign of n is ignored. PARI/GP calls it `sumdigits`. OEIS A007953.
 *
 * n has to be built, and the rest costs what printing it would.
 *
 * > digitsum(100!)
 * 648
 * > digitsum(255, 16)
 * 30
 */
const Builtin builtin_digitsum = {.signature = "z|z",
                                  .check = check_base,
                                  .exact = digitsum_exact,
                                  .on_words = digitsum_on_words};

/* A stretch of digits: its value, and the base to the power of its length. */
typedef struct {
    Value value, scale;
} DigitStretch;

/* Digits gather in a word, and full words are joined like the carries of a binary counter, so that
 * each product is of numbers of like length. */
typedef struct {
    const Call *call;
    Value base;
    int64_t word, word_scale;
    uint64_t pushed;
    size_t height;
    DigitStretch stack[MAX_LEVELS + 1];
} Numeral;

static void clear_numeral(Numeral *numeral) {
    for (size_t i = 0; i < numeral->height; i++) {
        value_release(numeral->stack[i].value);
        value_release(numeral->stack[i].scale);
    }
}

static Status join_top(Numeral *numeral) {
    Context *context = numeral->call->context;
    Domain *domain = numeral->call->domain;
    DigitStretch *low = &numeral->stack[numeral->height - 1], *high = low - 1;
    TRY(domain_accumulate(context, domain, MULTIPLY, &high->value, low->scale));
    TRY(domain_accumulate(context, domain, ADD, &high->value, low->value));
    if (numeral->height > 2) /* nothing ever stands before the first stretch */
        TRY(domain_accumulate(context, domain, MULTIPLY, &high->scale, low->scale));
    value_clear(&low->value);
    value_clear(&low->scale);
    numeral->height--;
    return STATUS_OK;
}

/* Takes over the stretch. */
static Status push_stretch(Numeral *numeral, DigitStretch stretch) {
    numeral->stack[numeral->height++] = stretch;
    for (int carries = __builtin_ctzll(++numeral->pushed); carries > 0; carries--)
        TRY(join_top(numeral));
    return STATUS_OK;
}

static Status push_word(Numeral *numeral) {
    const DigitStretch stretch = {value_word(numeral->word), value_word(numeral->word_scale)};
    numeral->word = 0;
    numeral->word_scale = 1;
    return push_stretch(numeral, stretch);
}

static bool fits_word(Numeral *numeral, Value digit) {
    int64_t word, scale;
    if (digit.tag != VALUE_WORD || numeral->base.tag != VALUE_WORD ||
        !word_operate(MULTIPLY, numeral->word_scale, numeral->base.word, &scale) ||
        !word_operate(MULTIPLY, numeral->word, numeral->base.word, &word) ||
        !word_operate(ADD, word, digit.word, &word))
        return false;
    numeral->word = word;
    numeral->word_scale = scale;
    return true;
}

static Status take_digit(void *state, Value item) {
    Numeral *numeral = state;
    const Call *call = numeral->call;
    if (fits_word(numeral, item))
        return STATUS_OK;
    Value digit = value_plain(item);
    const char *letter = digit.tag == VALUE_TEXT ? value_string(digit) : "";
    if (letter[0] >= '0' && letter[0] <= '9' && !letter[1])
        digit = value_word(letter[0] - '0');
    if (digit.tag == VALUE_DEFERRED)
        TRY(require_integer(call->context, digit, "fromdigits: each digit", NULL));
    else if (!value_is_integer(digit))
        return CALL_FAIL(call, STATUS_UNDEFINED, "each digit must be an integer, but one is %s",
                         BRIEF(digit));
    if (numeral->word_scale != 1)
        TRY(push_word(numeral));
    if (fits_word(numeral, digit))
        return STATUS_OK;
    Value number;
    TRY(number_in(call->context, digit, call->domain, &number));
    return push_stretch(numeral, (DigitStretch){number, value_retain(numeral->base)});
}

static Status fromdigits_any(const Call *call, Value *out) {
    SCOPED(clear_numeral) Numeral numeral;
    numeral.call = call;
    numeral.base = base_of(call);
    numeral.word = 0;
    numeral.word_scale = 1;
    numeral.pushed = numeral.height = 0;
    TRY(sequence_afford_walk(call->context, call->arguments[0]));
    TRY(sequence_walk(call->context, call->arguments[0], NULL, take_digit, &numeral));
    TRY(push_word(&numeral));
    while (numeral.height > 1)
        TRY(join_top(&numeral));
    *out = value_take(&numeral.stack[0].value);
    return STATUS_OK;
}

/** fromdigits(L)
 * fromdigits(L, b)
 * topic: digits
 * summary: the number with these digits, in base 10 or b
 * see: digits reverse
 *
 * Most significant first, from a list, a range or a generator. No digits at all give 0. A digit may
 * be any integer, and one that is too large carries, so this is also the value of a polynomial at b.
 * The characters "0" to "9" count as digits, so `fromdigits("123")` is 123.
 *
 * Stretches of like length are joined, so the time is close to linear. Under `mod` and `approx` the
 * number is not built.
 *
 * > fromdigits([1, 0, 1], 2)
 * 5
 * > fromdigits(reverse(digits(1729)))
 * 9271
 * > fromdigits(1 for k in 1..1e5) mod 1e9+7
 * 550785567
 */
const Builtin builtin_fromdigits = {.signature = "s|z", .check = check_base, .any = fromdigits_any};

static Status write_in_base(const Call *call, const char *prefix, int base, Value *out) {
    const Value n = call->arguments[0];
    LOCAL_TEXT(form);
    text_printf(&form, "%s%s", value_sign(n) < 0 ? "-" : "", prefix);
    TRY(digits_append(call->context, &form, AS_MPZ(n), base));
    *out = value_formatted_text(value_retain(n), &form);
    return STATUS_OK;
}

static Status hex_exact(const Call *call, Value *out) {
    return write_in_base(call, "0x", 16, out);
}

/** hex(n)
 * topic: digits
 * summary: the integer n, printed in hexadecimal
 * see: bin base digits
 *
 * It prints with `0x` and in lower case, so it reads back as input. It keeps that form in a list,
 * and arithmetic drops it. The time is linear in the length.
 *
 * > [hex(255), hex(-16)]
 * [0xff, -0x10]
 * > hex(255) + 1
 * 256
 */
const Builtin builtin_hex = {.signature = "z", .exact = hex_exact};

static Status bin_exact(const Call *call, Value *out) {
    return write_in_base(call, "0b", 2, out);
}

/** bin(n)
 * topic: digits
 * summary: the integer n, printed in binary
 * see: hex base digits popcount
 *
 * It prints with `0b`, so it reads back as input. It keeps that form in a list, and arithmetic
 * drops it. The time is linear in the length. For binomial coefficients see `binom`. OEIS A007088.
 *
 * > bin(13 xor 5)
 * 0b1000
 */
const Builtin builtin_bin = {.signature = "z", .exact = bin_exact};

static Status base_exact(const Call *call, Value *out) {
    const Value base = base_of(call);
    if (base.tag == VALUE_WORD && base.word <= MAX_LETTER_BASE)
        return write_in_base(call, "", (int)base.word, out);
    return FAIL_WITH_HINT(call->context, STATUS_UNDEFINED, "digits(n, b) takes any base",
                          "base: b must be at most 36, but is %s", BRIEF(base));
}

/** base(n, b)
 * elsewhere: BaseForm base_repr
 * keywords: radix
 * topic: digits
 * summary: the integer n, printed in base b
 * see: hex bin digits
 *
 * b is from 2 to 36. The digits are 0 to 9 and then a to z, with no prefix. The number keeps that
 * form in a list, and arithmetic drops it. The time is close to linear in the length.
 *
 * > base(255, 16)
 * ff
 * > [base(n, 3) for n in -1..4]
 * [-1, 0, 1, 2, 10, 11]
 */
const Builtin builtin_base = {.signature = "zz", .check = check_base, .exact = base_exact};
