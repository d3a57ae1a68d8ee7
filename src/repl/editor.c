#include "repl/editor.h"

#include "output.h"
#include "reader.h"
#include "repl/files.h"
#include "repl/interrupt.h"

#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

enum { MAX_REMEMBERED_LINE = 16 << 10, MAX_CLOSING_KEYS = 4 };

static struct {
    bool edits; /* through readline */
    Reader plain;
    Text paste; /* lines, each with its newline, from `paste_start` on */
    size_t paste_start;
    Text history_path;
    Completer completer;
    void *state;
    Candidates candidates;
    size_t next_candidate;
    unsigned closing_keys;
    sigset_t waiting_mask; /* lets SIGINT in */
} editor;

static volatile sig_atomic_t was_resumed;

static void note_resumption(int signal_number) {
    (void)signal_number;
    was_resumed = true;
}

/* After Ctrl-C, ends the line by as many newlines as it takes to leave a search or a prefix. */
static int next_closing_key(void) {
    static const char end_of_paste[] = "\033[201~";
    const unsigned earlier = editor.closing_keys++;
    if (earlier == 0)
        rl_echo_signal_char(SIGINT);
    if (rl_readline_state & RL_STATE_MACRODEF)
        rl_end_kbd_macro(1, 0);
    /* A paste that never closes would take newlines for ever. */
    rl_done = earlier >= MAX_CLOSING_KEYS;
    if (rl_done)
        return end_of_paste[(earlier - MAX_CLOSING_KEYS) % (sizeof end_of_paste - 1)];
    /* A question about listing completions takes only a yes or a no. */
    return rl_readline_state & RL_STATE_COMPLETING ? 'n' : '\n';
}

/* Readline must never see Ctrl-C: it would resume the line, and 8.3 would free the state of a search
 * that is still reading keys. So SIGINT is held while readline runs, and let in only here, with our own
 * handler. */
static int read_key(FILE *stream) {
    for (;;) {
        sigset_t all, usual;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, &usual);
        interrupt_catch();
        const bool ready = !rl_pending_signal() && !was_resumed && !interrupt_happened() &&
                           await_input(fileno(stream), &editor.waiting_mask);
        /* Ctrl-C discards keys that were ready, so it must be able to end the read too. */
        sigprocmask(SIG_SETMASK, &editor.waiting_mask, NULL);
        unsigned char key;
        const ssize_t count = ready && !interrupt_happened() ? read(fileno(stream), &key, 1) : -1;
        const bool has_ended = ready && (count == 0 || (errno != EINTR && errno != EAGAIN));
        sigprocmask(SIG_SETMASK, &usual, NULL);
        rl_check_signals();
        if (interrupt_happened())
            return next_closing_key();
        if (was_resumed) {
            was_resumed = false;
            rl_forced_update_display();
        }
        if (count > 0)
            return key;
        if (has_ended)
            return rl_readline_state & RL_STATE_READCMD ? READERR : EOF;
    }
}

/* Readline frees what this returns. */
static char *next_match(const char *prefix, int calls) {
    const Text *words = &editor.candidates.words;
    /* The `2` of `2bin` is a factor, and no part of the name. */
    const size_t factor = strspn(prefix, "0123456789"), length = strlen(prefix) - factor;
    if (calls == 0)
        editor.next_candidate = 0;
    while (editor.next_candidate < words->length && (length > 0 || factor == 0)) {
        const char *word = words->bytes + editor.next_candidate;
        const size_t size = strcspn(word, "\n");
        editor.next_candidate += size + 1;
        char *match;
        if (size >= length && strncmp(word, prefix + factor, length) == 0 &&
            asprintf(&match, "%.*s%.*s", (int)factor, prefix, (int)size, word) >= 0)
            return match;
    }
    return NULL;
}

static void gather_candidates(int end) {
    LOCAL_TEXT(line);
    text_append_bytes(&line, rl_line_buffer, (size_t)end);
    text_truncate(&editor.candidates.words, 0);
    editor.candidates.wants_file = false;
    editor.completer(editor.state, text_string(&line), &editor.candidates);
}

static char *choose_word_breaks(void) {
    static char between_files[] = " \t\n\"'", between_names[] = " \t\n\"+-*/%^!=<>()[],;.?";
    gather_candidates(rl_point);
    return editor.candidates.wants_file ? between_files : between_names;
}

static char **complete(const char *prefix, int start, int end) {
    (void)end;
    gather_candidates(start);
    if (editor.candidates.wants_file)
        return NULL;
    rl_attempted_completion_over = 1;
    rl_completion_suppress_append = prefix[0] != ':';
    return rl_completion_matches(prefix, next_match);
}

/* A tab that is pasted, or that starts a line, is a blank. */
static int complete_or_indent(int count, int key) {
    const bool is_pasted = poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0;
    const bool follows_blank = rl_point == 0 || rl_line_buffer[rl_point - 1] == ' ';
    if (follows_blank && (is_pasted || strspn(rl_line_buffer, " ") >= (size_t)rl_point))
        return rl_insert(count, ' ');
    (void)key;
    return rl_complete_internal('!');
}

static void load_history(void) {
    LOCAL_TEXT(lines);
    using_history();
    if (!path_of_history(&editor.history_path))
        return;
    history_file_read(editor.history_path.bytes, &lines);
    char *rest = lines.bytes;
    for (const char *line; (line = strsep(&rest, "\r\n"));) {
        if (line[0])
            add_history(line);
    }
}

void editor_open(Completer completer, void *state) {
    editor.completer = completer;
    editor.state = state;
    if (!isatty(STDIN_FILENO))
        return;
    editor.edits = true;
    setlocale(LC_CTYPE, "");
    rl_readline_name = "combi";
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    rl_change_environment = 0;
    rl_getc_function = read_key;
    rl_attempted_completion_function = complete;
    rl_completion_word_break_hook = choose_word_breaks;
    rl_bind_key('\t', complete_or_indent);
    rl_variable_bind("blink-matching-paren", "on");
    rl_initialize();
    /* In the C locale readline would take the bytes of a pasted `×` for commands. */
    rl_variable_bind("input-meta", "on");
    rl_variable_bind("output-meta", "on");
    rl_variable_bind("convert-meta", "off");
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = note_resumption, .sa_flags = SA_RESTART},
              NULL);
    load_history();
}

const char *editor_version(void) {
    return rl_library_version;
}

void editor_close(void) {
    reader_free(&editor.plain);
    text_free(&editor.paste);
    text_free(&editor.history_path);
    text_free(&editor.candidates.words);
}

void editor_discard(void) {
    text_truncate(&editor.paste, 0);
    editor.paste_start = 0;
}

static Input read_terminal(const char *prompt) {
    editor_discard();
    editor.closing_keys = 0;
    was_resumed = false;
    /* The window may have changed while readline was not watching. */
    rl_reset_screen_size();
    editor.waiting_mask = interrupt_hold();
    char *typed = readline(prompt);
    sigprocmask(SIG_SETMASK, &editor.waiting_mask, NULL);
    const Input input = interrupt_happened() ? INPUT_INTERRUPTED : typed ? INPUT_LINE : INPUT_ENDED;
    if (input == INPUT_LINE) {
        const size_t length = strlen(typed);
        text_printf(&editor.paste, "%s%s", typed,
                    length > 0 && typed[length - 1] == '\n' ? "" : "\n");
    } else if (input == INPUT_ENDED || editor.closing_keys > MAX_CLOSING_KEYS) {
        fputs("\n", rl_outstream);
    }
    fflush(rl_outstream);
    free(typed);
    return input;
}

static Input read_plainly(Text *line) {
    Line plain;
    if (!reader_next_line(&editor.plain, &plain))
        return INPUT_ENDED;
    text_append_bytes(line, plain.bytes, plain.length);
    return INPUT_LINE;
}

Input editor_read(const char *prompt, Text *line) {
    output_flush();
    if (!editor.edits)
        return read_plainly(line);
    const Input input =
        editor.paste_start < editor.paste.length ? INPUT_LINE : read_terminal(prompt);
    if (input == INPUT_LINE) {
        const char *next = editor.paste.bytes + editor.paste_start;
        const size_t length = strcspn(next, "\n");
        text_append_bytes(line, next, length);
        editor.paste_start += length + 1;
    }
    return input;
}

void editor_remember(const char *line) {
    if (!editor.edits || !line[strspn(line, " \t")] || strlen(line) > MAX_REMEMBERED_LINE)
        return;
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (last && strcmp(last->line, line) == 0)
        return;
    add_history(line);
    if (editor.history_path.length > 0)
        history_file_append(editor.history_path.bytes, line);
}
