/* libcombi: combinatorics that is exact, modular or approximate, at any size. See libcombi(3).
 *
 * No function prints or exits. Separate contexts are safe on separate threads. After a failure the
 * outputs are as they were, and combi_error says why. */
#ifndef COMBI_H
#define COMBI_H

#include <gmp.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* The same as the exit statuses of the program. Later releases may add more kinds of failure. */
typedef enum {
    COMBI_OK = 0,
    COMBI_CHECK_FAILED = 1,
    COMBI_USAGE = 2,     /* bad syntax, an unknown name, a wrong number of arguments */
    COMBI_UNDEFINED = 3, /* there is no such value */
    COMBI_REFUSED = 4    /* past a limit, or beyond combi's methods */
} combi_status;

/* Definitions, limits and caches. */
typedef struct combi_context combi_context;

const char *combi_version(void);

/* Never NULL. */
combi_context *combi_new(void);
/* Accepts NULL. */
void combi_free(combi_context *context);

/* Why the last call failed. This text, like every other, lasts until the next call on the context. */
const char *combi_error(const combi_context *context);
/* What to try instead; may be empty. */
const char *combi_error_hint(const combi_context *context);
/* Where it failed in that call's program, from 1 and in characters; 0 if there is no such place. */
size_t combi_error_line(const combi_context *context);
size_t combi_error_column(const combi_context *context);

/* 0 brings back the default. The time limit is for each call. */
void combi_set_threads(combi_context *context, unsigned threads);
void combi_set_max_digits(combi_context *context, size_t digits);
void combi_set_max_memory(combi_context *context, size_t bytes);
void combi_set_timeout(combi_context *context, double seconds);
/* Lets hot loops be compiled to machine code, by a child process. It starts off. */
void combi_set_native(combi_context *context, int is_on);
/* Ends the call in progress with COMBI_REFUSED. Safe from another thread or a signal handler. */
void combi_interrupt(combi_context *context);
/* An interrupt that no call has met waits for the next one that computes. This withdraws it. */
void combi_clear_interrupt(combi_context *context);

/* Is told of long work, on the caller's thread; `total` is 0 if it is unknown. To return anything
 * but 0 ends the call with COMBI_REFUSED. */
typedef int (*combi_progress)(void *data, const char *task, double done, double total);
/* NULL turns it off. */
void combi_set_progress(combi_context *context, combi_progress callback, void *data);

/* Runs a program. `text`, which may be NULL, gets its results, with a newline between them. */
combi_status combi_eval(combi_context *context, const char **text, const char *program);
/* The same, but gives one JSON array of the results, in which numbers are strings. */
combi_status combi_eval_json(combi_context *context, const char **json, const char *program);
/* The same, but gives the value of the last statement. */
combi_status combi_eval_z(combi_context *context, mpz_ptr integer, const char *program);
combi_status combi_eval_q(combi_context *context, mpq_ptr rational, const char *program);
/* Binds a variable. The fraction must be canonical. */
combi_status combi_define_z(combi_context *context, const char *name, mpz_srcptr integer);
combi_status combi_define_q(combi_context *context, const char *name, mpq_srcptr rational);

/* A program that is parsed once, to be run many times on the same context. */
typedef struct combi_program combi_program;
combi_status combi_parse(combi_context *context, combi_program **parsed, const char *program);
/* Accepts NULL. It may come before or after combi_free. */
void combi_program_free(combi_program *parsed);
/* As the four forms of combi_eval, with the definitions of the moment. */
combi_status combi_run(combi_context *context, const char **text, const combi_program *parsed);
combi_status combi_run_json(combi_context *context, const char **json, const combi_program *parsed);
combi_status combi_run_z(combi_context *context, mpz_ptr integer, const combi_program *parsed);
combi_status combi_run_q(combi_context *context, mpq_ptr rational, const combi_program *parsed);

/* Calls any built-in function of integers, such as "catalan", without parsing. */
combi_status combi_call(combi_context *context, mpq_ptr rational, const char *function,
                        const mpz_srcptr *arguments, size_t count);
combi_status combi_call_mod(combi_context *context, mpz_ptr residue, const char *function,
                            const mpz_srcptr *arguments, size_t count, mpz_srcptr modulus);
combi_status combi_call_approx(combi_context *context, const char **text, const char *function,
                               const mpz_srcptr *arguments, size_t count, size_t digits);

/* n!, binom(n, k) and W(n, k). */
combi_status combi_factorial(combi_context *context, mpz_ptr integer, mpz_srcptr n);
combi_status combi_factorial_mod(combi_context *context, mpz_ptr residue, mpz_srcptr n,
                                 mpz_srcptr modulus);
combi_status combi_factorial_approx(combi_context *context, const char **text, mpz_srcptr n,
                                    size_t digits);
combi_status combi_binomial(combi_context *context, mpz_ptr integer, mpz_srcptr n, mpz_srcptr k);
combi_status combi_binomial_mod(combi_context *context, mpz_ptr residue, mpz_srcptr n, mpz_srcptr k,
                                mpz_srcptr modulus);
combi_status combi_binomial_approx(combi_context *context, const char **text, mpz_srcptr n,
                                   mpz_srcptr k, size_t digits);
combi_status combi_w(combi_context *context, mpz_ptr integer, mpz_srcptr n, mpz_srcptr k);
combi_status combi_w_mod(combi_context *context, mpz_ptr residue, mpz_srcptr n, mpz_srcptr k,
                         mpz_srcptr modulus);
combi_status combi_w_approx(combi_context *context, const char **text, mpz_srcptr n, mpz_srcptr k,
                            size_t digits);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
