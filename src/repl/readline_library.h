/* GNU readline, loaded when a terminal needs it. To link it would add a quarter to the time of a
 * short run. */
#ifndef COMBI_REPL_READLINE_LIBRARY_H
#define COMBI_REPL_READLINE_LIBRARY_H

#include <stdio.h>

#include <readline/history.h>
#include <readline/readline.h>

/* clang-format off */
#define READLINE_SYMBOLS(X) \
    X(add_history) X(history_base) X(history_get) X(history_length) X(readline) \
    X(rl_attempted_completion_function) X(rl_attempted_completion_over) X(rl_bind_key) \
    X(rl_change_environment) X(rl_check_signals) X(rl_complete_internal) \
    X(rl_completion_matches) X(rl_completion_suppress_append) X(rl_completion_word_break_hook) \
    X(rl_done) X(rl_forced_update_display) X(rl_getc_function) X(rl_initialize) X(rl_insert) \
    X(rl_line_buffer) X(rl_outstream) X(rl_pending_signal) X(rl_point) X(rl_readline_name) \
    X(rl_readline_state) X(rl_reset_screen_size) X(rl_variable_bind) X(using_history)
/* clang-format on */

/* The address of each function and variable. */
typedef struct {
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    READLINE_SYMBOLS(DECLARE)
#undef DECLARE
} Readline;

/* Returns NULL, or else why it failed. */
const char *readline_load(Readline *library);

#endif
