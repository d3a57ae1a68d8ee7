/* Arithmetic on forms. */
#include "plan/form.h"

#include "domain/deferred.h"
#include "domain/rational.h"
#include "value/order.h"

enum { MOST_TERMS = 1 << 20, LONGEST_RATIO = 1 << 16 };

void form_clear(Form *form) {
    value_clear(&form->value);
    while (form->wave_count > 0)
        value_release(form->waves[--form->wave_count].ratio);
    while (form->term_count > 0)
        value_release(form->terms[--form->term_count].coefficient);
    memory_free(form->terms);
    form->terms = NULL;
    form->term_capacity = 0;
    form->varies = form->is_line = false;
}

Status form_add_wave(Form *form, Value ratio, size_t degree) {
    size_t i = 0;
    while (i < form->wave_count && value_order(form->waves[i].ratio, ratio) != 0)
        i++;
    if (i == MOST_WAVES || degree > GREATEST_DEGREE || value_bits(ratio) > LONGEST_RATIO)
        return STATUS_UNABLE;
    if (i == form->wave_count)
        form->waves[form->wave_count++] = (Wave){value_retain(ratio), degree};
    else if (degree > form->waves[i].degree)
        form->waves[i].degree = degree;
    return STATUS_OK;
}

Status form_scale_terms(Context *context, Form *out, const Form *from, Operation operation,
                        Value number) {
    Domain eager = domain_eager(context);
    if (out->term_count + from->term_count > MOST_TERMS)
        return STATUS_UNABLE;
    for (size_t i = 0; i < from->term_count; i++) {
        out->terms = memory_reserve(out->terms, &out->term_capacity, out->term_count + 1,
                                    sizeof *out->terms);
        EarlierTerm *term = &out->terms[out->term_count++];
        *term = (EarlierTerm){from->terms[i].lag, value_retain(from->terms[i].coefficient)};
        TRY(accumulate_or_wait(context, &eager, operation, &term->coefficient, number, (Span){0}));
    }
    return STATUS_OK;
}

Status form_add(Context *context, Form *sum, Operation operation, const Form *part) {
    if (sum->wave_count == 0 && sum->term_count == 0) {
        sum->is_line = true;
        sum->line = (IndexLine){0, 0};
    }
    sum->is_line = sum->is_line && part->is_line &&
                   word_operate(operation, sum->line.slope, part->line.slope, &sum->line.slope) &&
                   word_operate(operation, sum->line.offset, part->line.offset, &sum->line.offset);
    sum->varies |= part->varies;
    value_clear(&sum->value);
    for (size_t i = 0; i < part->wave_count; i++)
        TRY(form_add_wave(sum, part->waves[i].ratio, part->waves[i].degree));
    return form_scale_terms(context, sum, part, MULTIPLY, value_word(operation == ADD ? 1 : -1));
}

Status form_multiply(Context *context, const Form *left, const Form *right, Form *out) {
    const IndexLine a = left->line.slope == 0 ? right->line : left->line;
    const IndexLine b = left->line.slope == 0 ? left->line : right->line;
    out->varies = left->varies || right->varies;
    out->is_line = left->is_line && right->is_line && b.slope == 0 &&
                   word_operate(MULTIPLY, a.slope, b.offset, &out->line.slope) &&
                   word_operate(MULTIPLY, a.offset, b.offset, &out->line.offset);
    for (size_t i = 0; i < left->wave_count; i++) {
        for (size_t j = 0; j < right->wave_count; j++) {
            LOCAL_VALUE(ratio);
            TRY(rational_operate(context, MULTIPLY, left->waves[i].ratio, right->waves[j].ratio,
                                 &ratio));
            TRY(form_add_wave(out, ratio, left->waves[i].degree + right->waves[j].degree));
        }
    }
    return STATUS_OK;
}

Status form_power(Context *context, const Form *base, int64_t exponent, Form *out) {
    if (base->term_count > 0 || exponent < 0 || exponent > GREATEST_DEGREE)
        return STATUS_UNABLE;
    TRY(form_add_wave(out, value_word(1), 0));
    out->varies = true; /* even for 0, since its value is not known */
    for (int64_t i = 0; i < exponent; i++) {
        LOCAL_FORM(so_far);
        so_far = *out;
        *out = (Form){0};
        TRY(form_multiply(context, &so_far, base, out));
    }
    return STATUS_OK;
}

bool form_degree(const Form *form, size_t *degree) {
    *degree = form->wave_count > 0 ? form->waves[0].degree : 0;
    return form->term_count == 0 &&
           (form->wave_count == 0 ||
            (form->wave_count == 1 && value_order(form->waves[0].ratio, value_word(1)) == 0));
}
