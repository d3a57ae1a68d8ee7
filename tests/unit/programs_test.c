/* Random programs, exactly, under `mod` and under `approx`, against the naive interpreter. */
#include "unit/expressions.h"
#include "unit/programs.h"

static void append_rational(Text *text, mpq_srcptr number) {
    const size_t start = text->length;
    char *room = text_extend(text, mpz_sizeinbase(mpq_numref(number), 10) +
                                       mpz_sizeinbase(mpq_denref(number), 10) + 3);
    text_truncate(text, start + strlen(mpq_get_str(room, 10, number)));
}

/* The block must give the same answer between these as its value does. */
static void compare(Session *session, Session *reference, const RandomBlock *program,
                    const char *before, const char *after) {
    LOCAL_TEXT(question);
    LOCAL_TEXT(wanted);
    LOCAL_TEXT(found);
    text_printf(&question, "%s(", before);
    append_rational(&question, program->value);
    text_printf(&question, ")%s", after);
    const int status =
        program->status ? program->status : run_program(reference, text_string(&question), &wanted);
    text_truncate(&question, 0);
    text_printf(&question, "%s\n%s%s%s", text_string(&program->definitions), before,
                text_string(&program->expression), after);
    session_forget(session, NULL);
    const int outcome = run_program(session, text_string(&question), &found);
    if (outcome != status || strcmp(text_string(&found), text_string(&wanted)) != 0)
        cr_assert_fail("%s\ngave %s with status %d, not %s with status %d: %s",
                       text_string(&question), text_string(&found), outcome, text_string(&wanted),
                       status, session->context->failure.message);
}

static void compare_programs(uint64_t seed, const Thresholds *forced, size_t rounds) {
    static const char *const moduli[] = {" mod 1e9+7", " mod 720720", " mod 2^64",
                                         " mod 11",    " mod 1024",   " mod 2^127-1"};
    LOCAL_SESSION(session);
    LOCAL_SESSION(reference);
    if (forced)
        session->context->thresholds = *forced;
    size_t defined = 0;
    for (size_t round = 0; round < rounds; round++) {
        /* An error in a value that waits, and is then never used, is not met. */
        const unsigned allowed = forced ? PROGRAM_ANYTHING & ~PROGRAM_FAULTS : PROGRAM_ANYTHING;
        const unsigned features = (unsigned)random_word(&seed) & allowed;
        SCOPED(random_block_free)
        RandomBlock program = random_block(&seed, features, 1 + (unsigned)random_below(&seed, 12));
        compare(session, reference, &program, "", "");
        if (program.status != STATUS_OK)
            continue;
        compare(session, reference, &program, "", moduli[round % (sizeof moduli / sizeof *moduli)]);
        compare(session, reference, &program, "approx(", ", 15)");
        defined++;
    }
    cr_assert_geq(2 * defined, rounds - 1);
}

Test(programs, agree_with_a_copying_interpreter) {
    compare_programs(1, NULL, test_rounds(300));
}

Test(programs, agree_when_no_small_result_stays_exact) {
    compare_programs(2, &(Thresholds){1 << 16, 0}, test_rounds(200));
}

Test(programs, agree_when_all_past_a_word_waits) {
    compare_programs(3, &(Thresholds){64, 63}, test_rounds(200));
}

Test(programs, agree_when_everything_waits) {
    compare_programs(4, &(Thresholds){0, 0}, test_rounds(100));
}
