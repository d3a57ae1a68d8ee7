/* Arithmetic on words: exact, or modulo a word. */
#include "native/translate.h"

enum { MOST_UNROLLED_POWER = 4 };

_Static_assert((VALUE_WORD | VALUE_RESIDUE) == VALUE_RESIDUE, "a result has the union of the tags");

const Congruence *congruence_of(const Translator *t, Regime regime, Congruence *room) {
    if (!regime.is_modular)
        return NULL;
    *room = (Congruence){LOAD(t, regime.domain, Domain, key.first), regime.domain, false};
    return room;
}

Operand divide_words(const Translator *t, Opcode opcode, Operand dividend, Operand divisor) {
    CodeListing *out = t->out;
    int64_t known;
    if (operand_is_constant(out, divisor, &known) && known > 0 && (known & (known - 1)) == 0)
        return opcode == OP_REMAINDER
                   ? emit_with(out, OP_AND, dividend, known - 1)
                   : emit_with(out, OP_SHIFT_RIGHT, dividend, __builtin_ctzll((uint64_t)known));
    const CodeLabel negative = emit_label(out), done = emit_label(out);
    const Operand result = emit_variable(out);
    emit_guard(out, emit(out, OP_AT_MOST, literal(t, 0), dividend), negative);
    emit_move(out, result, emit(out, opcode, dividend, divisor));
    emit_jump(out, done);
    /* With ~x = -1 - x: x // d = ~(~x // d), and x % d = d + ~(~x % d). */
    emit_place(out, negative);
    const Operand mirrored = emit_with(
        out, OP_XOR, emit(out, opcode, emit_with(out, OP_XOR, dividend, -1), divisor), -1);
    emit_move(out, result,
              opcode == OP_REMAINDER ? emit(out, OP_ADD, mirrored, divisor) : mirrored);
    emit_place(out, done);
    return result;
}

static Operand exact_quotient(const Translator *t, Operand dividend, Operand divisor,
                              CodeLabel fail) {
    CodeListing *out = t->out;
    emit_guard(out, emit(out, OP_LESS, literal(t, 0), divisor), fail);
    const Operand quotient = divide_words(t, OP_QUOTIENT, dividend, divisor);
    emit_guard(out, emit(out, OP_EQUAL, emit(out, OP_MULTIPLY, quotient, divisor), dividend), fail);
    return quotient;
}

Tagged operate_on_words(Translator *t, Operation operation, Tagged left, Tagged right,
                        const Congruence *congruence, CodeLabel fail) {
    CodeListing *out = t->out;
    const Operand tag = emit(out, OP_OR, left.tag, right.tag);
    const Opcode opcode = (Opcode)(OP_ADD_OR_JUMP + operation);
    if (operation == DIVIDE) {
        emit_guard(out, emit_with(out, OP_EQUAL, tag, VALUE_WORD), fail);
        return tagged(t, VALUE_WORD, exact_quotient(t, left.word, right.word, fail));
    }
    if (!congruence)
        return (Tagged){tag, emit_checked(out, opcode, left.word, right.word, fail)};
    const CodeLabel overflow = emit_label(out), done = emit_label(out);
    const Tagged result = emit_variables(out);
    emit_deliver(out, (Tagged){tag, emit_checked(out, opcode, left.word, right.word, overflow)},
                 result, done);
    emit_place(out, overflow);
    if (congruence->needs_residue)
        emit_guard(out, emit_with(out, OP_EQUAL, tag, VALUE_RESIDUE), fail);
    const Tagged reduced = congruence->domain
                               ? EMIT_CALL(out, runtime_congruent_in, literal(t, operation),
                                           left.word, right.word, congruence->domain)
                               : EMIT_CALL(out, runtime_congruent, literal(t, operation), left.word,
                                           right.word, congruence->modulus);
    emit_deliver(out, tagged(t, VALUE_RESIDUE, reduced.tag), result, done);
    emit_place(out, done);
    return congruence->domain ? result : tagged(t, VALUE_WORD, result.word);
}

Tagged raise_word(Translator *t, Tagged base, Operand exponent, const Congruence *congruence,
                  CodeLabel fail) {
    CodeListing *out = t->out;
    int64_t known;
    if (operand_is_constant(out, exponent, &known) && known >= 1 && known <= MOST_UNROLLED_POWER) {
        Tagged power = base;
        while (--known > 0)
            power = operate_on_words(t, MULTIPLY, power, base, congruence, fail);
        return power;
    }
    const bool reduces = congruence && !congruence->needs_residue;
    const Tagged power = EMIT_CALL(out, runtime_power, base.word, exponent,
                                   reduces ? congruence->modulus : literal(t, 0));
    emit_guard(out, power.tag, fail);
    return congruence && congruence->domain
               ? (Tagged){emit(out, OP_OR, power.tag, base.tag), power.word}
               : tagged(t, VALUE_WORD, power.word);
}

Operand lifted(const Translator *t, Operand x, Operand modulus) {
    CodeListing *out = t->out;
    return emit(out, OP_ADD, x, emit(out, OP_AND, emit_with(out, OP_SHIFT_RIGHT, x, 63), modulus));
}

/* Barrett's quotient, with floor((2^64 - 1) / m), is at most 1 too small below 2^63. Until the domain
 * has that factor it is 0, and the last test fails. No step wraps around. */
Tagged settle(const Translator *t, Tagged value, const Congruence *congruence, bool is_near) {
    CodeListing *out = t->out;
    const Operand modulus = congruence->modulus;
    if (!congruence->domain)
        return (Tagged){value.tag, divide_words(t, OP_REMAINDER, value.word, modulus)};
    const CodeLabel far = emit_label(out), done = emit_label(out);
    const Operand result = emit_copy(out, value.word);
    emit_guard(out, has_tag(t, value, VALUE_RESIDUE), done);
    Operand x = value.word;
    if (!is_near) {
        x = lifted(t, x, modulus);
        emit_guard(out, emit(out, OP_AT_MOST, literal(t, 0), x), far);
        const Operand quotient =
            emit(out, OP_HIGH_PRODUCT, x, LOAD(t, congruence->domain, ResidueDomain, barrett));
        x = emit(out, OP_SUBTRACT, x, emit(out, OP_MULTIPLY, quotient, modulus));
    }
    emit_move(out, result,
              lifted(t, emit_checked(out, OP_SUBTRACT_OR_JUMP, x, modulus, far), modulus));
    emit_guard(out, emit(out, OP_BELOW, result, modulus), far);
    emit_jump(out, done);
    emit_place(out, far);
    emit_move(out, result, EMIT_CALL(out, runtime_reduce, value.word, congruence->domain).tag);
    emit_place(out, done);
    return (Tagged){value.tag, result};
}

Operand shift_word(const Translator *t, bool is_left, Operand word, Operand count, CodeLabel fail) {
    CodeListing *out = t->out;
    emit_guard(out, emit_with(out, OP_BELOW, count, 64), fail);
    const Operand shifted = emit(out, is_left ? OP_SHIFT_LEFT : OP_SHIFT_RIGHT, word, count);
    if (is_left)
        emit_guard(out, emit(out, OP_EQUAL, emit(out, OP_SHIFT_RIGHT, shifted, count), word), fail);
    return shifted;
}

Operand better_word(const Translator *t, TotalKind kind, Operand a, Operand b) {
    CodeListing *out = t->out;
    const CodeLabel done = emit_label(out);
    const Operand best = emit_copy(out, a);
    emit_jump_if(out, kind == TOTAL_MIN ? emit(out, OP_LESS, a, b) : emit(out, OP_LESS, b, a),
                 done);
    emit_move(out, best, b);
    emit_place(out, done);
    return best;
}
