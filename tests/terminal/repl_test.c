#include "terminal/terminal.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(repl, .init = home_make, .fini = home_remove);

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Each prints `777` as it starts, and would then run for hours: the first in a loop that polls, and
 * the second in one call of GMP. */
static const char ENDLESS_LOOP[] = "770 + 7; sum(gcd(k, k*k + 6) for k in 1..1e11)\r";
static const char ENDLESS_CALL[] = "770 + 7; powmod(3, 7^90000, 10^90000 + 1)\r";

static void says(Terminal *terminal, const char *line, const char *wanted) {
    const char *got = terminal_enter(terminal, line);
    cr_expect_str_eq(got, wanted, "%s gave:\n%s", line, got);
}

static void mentions(Terminal *terminal, const char *line, const char *wanted) {
    const char *got = terminal_enter(terminal, line);
    cr_expect(strstr(got, wanted), "%s gave:\n%s", line, got);
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void start_endless(Terminal *terminal, const char *line) {
    terminal_type(terminal, line);
    terminal_await(terminal, "777\n");
}

static pid_t kill_worker(const Terminal *terminal) {
    const pid_t worker = terminal_worker(terminal);
    cr_assert(worker > 0 && kill(worker, SIGKILL) == 0);
    return worker;
}

Test(repl, answers_and_survives_errors) {
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "x = 6", "");
    says(&terminal, "x × 7; ans + 1", "42\n43\n");
    mentions(&terminal, "x = 1/0; x", "zero");
    mentions(&terminal, "2 +* 3", "  2 +* 3\n     ^\n");
    says(&terminal, "_", "43\n");
    says(&terminal, "", "");
    terminal_close(&terminal);
}

Test(repl, leaves_by_any_word) {
    static const char *const words[] = {"quit\r", "exit\r", "exit()\r", ":q\r"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        Terminal terminal = terminal_open_repl(NULL);
        terminal_type(&terminal, words[i]);
        cr_expect_eq(terminal_finish(&terminal), 0);
    }
}

Test(repl, interrupts_and_keeps_definitions) {
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "x = 1e9!; f(0) = 1; f(n) = 2f(n-1); y = f(10); f(0) = 3; 5", "5\n");
    const char *const jobs[] = {ENDLESS_LOOP, ENDLESS_CALL};
    for (size_t i = 0; i < 2; i++) {
        start_endless(&terminal, jobs[i]);
        terminal_await(&terminal, " s");
        terminal_type(&terminal, "\003");
        terminal_await(&terminal, "interrupted\ncombi> ");
        says(&terminal, "[ans, y, f(2), x mod 1e9+7]", "[777, 1024, 12, 698611116]\n");
    }
    terminal_close(&terminal);
}

/* Each row has keys, and what shows once they are taken. */
static void interrupt_each(const char *const (*unfinished)[2], size_t count) {
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "x = 6", "");
    for (size_t i = 0; i < count; i++) {
        terminal_type(&terminal, unfinished[i][0]);
        terminal_await(&terminal, unfinished[i][1]);
        terminal_type(&terminal, "\003");
        terminal_await(&terminal, "\ncombi> ");
        terminal_type(&terminal, "x*7\r");
        terminal_await(&terminal, "x*7\n42\ncombi> ");
    }
    terminal_close(&terminal);
}

/* The searches are a danger with readline 8.3, which LD_LIBRARY_PATH can bring in. */
Test(repl, interrupt_clears_the_line) {
    static const char *const unfinished[][2] = {
        {"123 +", "123 +"}, {"[1,\r", "...> "}, {"?\t", "(y or n)"},
        {"\022zq", "q"},    {"\022x*", "x*"},   {"\033pzq", "zq"},
        {"\0335", "5) "},   {"\030(zq", "zq"},  {"zq\033[200~", "zq"}};
    interrupt_each(unfinished, sizeof unfinished / sizeof *unfinished);
}

Test(repl, interrupt_clears_the_line_in_vi_mode) {
    static const char *const unfinished[][2] = {
        {"123 +", "123 +"}, {"\033/zq", "zq"}, {"\033?x", "?x"}, {"zq\0335", "5) "}};
    home_write("inputrc", "set editing-mode vi\n");
    setenv("INPUTRC", "inputrc", 1);
    interrupt_each(unfinished, sizeof unfinished / sizeof *unfinished);
}

Test(repl, survives_a_killed_worker) {
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "x = 5", "");
    terminal_await_death(kill_worker(&terminal));
    says(&terminal, "x", "5\n");
    start_endless(&terminal, ENDLESS_CALL);
    terminal_await(&terminal, " s");
    kill_worker(&terminal);
    terminal_await(&terminal, "was killed");
    terminal_await(&terminal, "combi> ");
    says(&terminal, "x", "5\n");
    terminal_close(&terminal);
}

Test(repl, takes_its_worker_along) {
    Terminal terminal = terminal_open_repl(ARGUMENTS("-q"));
    start_endless(&terminal, ENDLESS_CALL);
    const pid_t worker = terminal_worker(&terminal);
    cr_assert(worker > 0 && kill(terminal.process, SIGKILL) == 0);
    terminal_await_death(worker);
    cr_expect_eq(terminal_finish(&terminal), 128 + SIGKILL);
}

Test(repl, survives_the_limits) {
    Terminal terminal = terminal_open_repl(ARGUMENTS("--max-memory", "48M"));
    says(&terminal, "x = 5; f(0) = 1; f(n) = 3f(n-1) + n % 2 * f(n//2)", "");
    mentions(&terminal, "len([2^60000 + k for k in 1..1e5])", "memory");
    says(&terminal, "x + f(1)", "9\n");
    terminal_close(&terminal);
    terminal = terminal_open_repl(ARGUMENTS("--timeout", "0.5", "-D", "x=5"));
    start_endless(&terminal, ENDLESS_CALL);
    terminal_await(&terminal, "time limit");
    terminal_await(&terminal, "combi> ");
    says(&terminal, "x", "5\n");
    terminal_close(&terminal);
}

Test(repl, continues_and_takes_pastes) {
    Terminal terminal = terminal_open_repl(NULL);
    terminal_type(&terminal, "f(n) = if n < 2 then 1\r");
    terminal_await(&terminal, "...> ");
    says(&terminal, "else n*f(n-1)", "");
    terminal_type(&terminal, "\033[200~a = [1,\r\r\t2]\r:mod 100\rf(5) + len(a)\r\033[201~\r");
    terminal_await(&terminal, "\n22\ncombi mod 100> ");
    terminal_type(&terminal, "(1 +\r");
    terminal_await(&terminal, "...> ");
    terminal_type(&terminal, "\r");
    terminal_await(&terminal, "Ctrl-C drops it)\n");
    terminal_await(&terminal, "...> ");
    terminal_type(&terminal, "\004");
    terminal_await(&terminal, "expected a value");
    terminal_await(&terminal, "> ");
    terminal_close(&terminal);
}

Test(repl, stops_resumes_and_resizes) {
    Terminal terminal = terminal_open_repl(NULL);
    terminal_type(&terminal, "20 + ");
    terminal_await(&terminal, "20 + ");
    terminal_type(&terminal, "\032");
    terminal_await(&terminal, "[stopped]\n");
    terminal_await(&terminal, "combi> 20 + ");
    ioctl(terminal.master, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 50});
    terminal_type(&terminal, "22\n");
    terminal_await(&terminal, "42\ncombi> ");
    const char *help = terminal_enter(&terminal, "?numbers");
    for (const char *line = help; *line; line += strcspn(line, "\n") + 1)
        cr_expect(strcspn(line, "\n") < 50, "%s", help);
    terminal_close(&terminal);
}

Test(repl, completes) {
    home_write("some file.combi", "z = 9\n");
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "myvariable = 4; myfunction(n) = n + 1", "");
    says(&terminal, "2doublefac\tmyf\tmyv\t))", "30\n");
    says(&terminal, ":lo\t\"some\t", "");
    says(&terminal, "z", "9\n");
    mentions(&terminal, "?doublefac\t", "doublefactorial(n)");
    terminal_close(&terminal);
}

Test(repl, shares_its_history) {
    Terminal first = terminal_open_repl(NULL), second = terminal_open_repl(NULL);
    says(&first, "1 + 1", "2\n");
    says(&second, "2 + 2", "4\n");
    says(&first, "3 + 3", "6\n");
    says(&first, "3 + 3", "6\n");
    terminal_close(&first);
    terminal_close(&second);
    cr_expect_str_eq(home_read(".local/state/combi/history"), "1 + 1\n2 + 2\n3 + 3\n");
    Terminal third = terminal_open_repl(NULL);
    says(&third, "\020\020", "4\n");
    terminal_close(&third);
}

Test(repl, recalls_a_statement_of_several_lines_whole) {
    Terminal terminal = terminal_open_repl(NULL);
    terminal_type(&terminal, "sum([1, # one\r");
    terminal_await(&terminal, "...> ");
    terminal_type(&terminal, "# nothing\r");
    terminal_await(&terminal, "...> ");
    says(&terminal, "  2])", "3\n");
    says(&terminal, "\020 + 1 # more", "4\n");
    terminal_close(&terminal);
    cr_expect_str_eq(home_read(".local/state/combi/history"),
                     "sum([1, 2])\nsum([1, 2]) + 1 # more\n");
}

Test(repl, recalls_a_block_whole) {
    Terminal terminal = terminal_open_repl(NULL);
    const char *const lines[] = {"f(n) = do {",
                                 "  S = {k",
                                 "    for k in 1..n}",
                                 "  s = 0 # sum",
                                 "  for k in S {",
                                 "    if k > 1 { s += k }",
                                 "    else { s -=",
                                 "      k }",
                                 "  }",
                                 "",
                                 "  s"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        terminal_type(&terminal, lines[i]);
        terminal_type(&terminal, "\r");
        terminal_await(&terminal, "...> ");
    }
    says(&terminal, "}; f(3)", "4\n");
    says(&terminal, "\020 + 1", "5\n");
    terminal_close(&terminal);
    cr_expect(strstr(home_read(".local/state/combi/history"),
                     "f(n) = do { S = {k for k in 1..n}; s = 0; for k in S { if k > 1 { s += k } "
                     "else { s -= k } }; s }; f(3)\n"));
}

Test(repl, keeps_the_variables_of_a_loop_that_is_interrupted) {
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "L = [1]; s = 0", "");
    terminal_type(&terminal, "while true { s += 1; L[0] = s; if s == 9 { 6*7 } }\r");
    terminal_await(&terminal, "42\n");
    terminal_type(&terminal, "\003");
    terminal_await(&terminal, "interrupted");
    terminal_await(&terminal, "combi> ");
    says(&terminal, "[L, s]", "[[1], 0]\n");
    terminal_close(&terminal);
}

Test(repl, lays_out_tables_and_long_lists) {
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "[[1, 20], [300, 4]]", "[[  1, 20],\n [300,  4]]\n");
    says(&terminal, "[pascal(n) for n in 3..5]",
         "[[1, 3,  3,  1],\n [1, 4,  6,  4, 1],\n [1, 5, 10, 10, 5, 1]]\n");
    says(&terminal, "[[1, 2], [3, 4], [5, 6]]", "[[1, 2], [3, 4], [5, 6]]\n");
    mentions(&terminal, "factor(12)", "[[2, 2], [3, 1]]\n");
    mentions(&terminal, "factor(-12/5)", "= -1 * 2^2 * 3 * 5^-1");
    const char *const wrapped = terminal_enter(&terminal, "[10^25 + k for k in 1..9]");
    cr_expect(strstr(wrapped, ",\n1000") && !strstr(wrapped, "0\n"), "%s", wrapped);
    terminal_close(&terminal);
}

Test(repl, warns_of_a_name_that_is_hidden) {
    Terminal terminal = terminal_open_repl(NULL);
    mentions(&terminal, "fib = x -> x", "calls the built-in");
    says(&terminal, "f = x -> x", "");
    mentions(&terminal, "f(n) = 2", "calls your clauses");
    mentions(&terminal, "C(5, 2) = 10", "hides the built-in");
    says(&terminal, "C(6, 2) = 15", "");
    terminal_close(&terminal);
}

/* The sample was written by release 1.0.0, and must never be changed. */
Test(repl, opens_the_history_of_the_first_release) {
    LOCAL_TEXT(sample);
    text_append(&sample, home_read_source("tests/samples/1.0.0/history"));
    home_write(".local/state/combi/history", sample.bytes);
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "\033<", "384777056\n");
    says(&terminal, "\022then", "");
    says(&terminal, "\022×", "240\n");
    mentions(&terminal, "\022:de", "f(n) = if n < 2 then 1 else n*f(n-1)\n");
    terminal_close(&terminal);
    cr_expect_eq(strncmp(home_read(".local/state/combi/history"), sample.bytes, sample.length), 0);
}

Test(repl, takes_a_history_as_an_editor_left_it) {
    home_write(".local/state/combi/history", "1 + 1\r\n\r\n2 + 2");
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "\020\020", "2\n");
    terminal_close(&terminal);
    cr_expect_str_eq(home_read(".local/state/combi/history"), "1 + 1\r\n\r\n2 + 2\n1 + 1\n");
}

Test(repl, trims_a_long_history) {
    LOCAL_TEXT(lines);
    for (int i = 0; i < 100000; i++)
        text_printf(&lines, "%d\n", 100000 + i);
    home_write("state/combi/history", lines.bytes);
    LOCAL_TEXT(state);
    text_printf(&state, "%s/state", getenv("HOME"));
    setenv("XDG_STATE_HOME", state.bytes, 1);
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "\020", "199999\n");
    terminal_close(&terminal);
    const char *kept = home_read("state/combi/history");
    cr_expect(strlen(kept) < lines.length / 2 && strcspn(kept, "\n") == 6);
    cr_expect_str_eq(kept, lines.bytes + lines.length - strlen(kept));
}

Test(repl, needs_no_home) {
    home_write("file", "");
    cr_assert(mkdir("locked", 0500) == 0);
    home_write("full/.local/state/combi/other", "");
    cr_assert(symlink("/dev/full", "full/.local/state/combi/history") == 0);
    /* Not even root can write to /proc. */
    const char *const homes[] = {"missing", "file", "locked", "/proc", "full", NULL};
    for (size_t i = 0; i < sizeof homes / sizeof *homes; i++) {
        cr_assert((homes[i] ? setenv("HOME", homes[i], 1) : unsetenv("HOME")) == 0);
        Terminal terminal = terminal_open_repl(NULL);
        says(&terminal, "1 + 1", "2\n");
        says(&terminal, "\020", "2\n");
        terminal_close(&terminal);
    }
    cr_expect(access("missing", F_OK) != 0);
}

Test(repl, alone_reads_the_init_file) {
    home_write(".config/combi/init.combi", "p = 7\n1 +* 1\n# always\n:mod p\n");
    Terminal terminal = terminal_open(NULL);
    terminal_await(&terminal, "init.combi:2:4: error");
    terminal_await(&terminal, "combi mod 7> ");
    says(&terminal, "p + 3", "3\n");
    terminal_close(&terminal);
    terminal = terminal_open(ARGUMENTS("-e", "p"));
    cr_expect_eq(terminal_finish(&terminal), 2);
}

Test(repl, helps) {
    Terminal terminal = terminal_open_repl(NULL);
    const size_t tour_lines = count_lines(terminal_enter(&terminal, "help"));
    cr_expect(tour_lines > 10 && tour_lines <= 22);
    mentions(&terminal, "?binom", "binom(n, k)");
    mentions(&terminal, "help binomial", "binom(n, k)");
    mentions(&terminal, "help(binom)", "binom(n, k)");
    mentions(&terminal, "??NIM", "W(n");
    mentions(&terminal, "??A007318", "Mentioned under: binom");
    mentions(&terminal, "help commands", ":save FILE");
    mentions(&terminal, "?binomal", "binomial");
    mentions(&terminal, ":nothing", "no command");
    says(&terminal, "help = 3; f(n) = n^2", "");
    says(&terminal, "help", "3\n");
    says(&terminal, "?f", "f(n) = n^2\n");
    terminal_close(&terminal);
}

Test(repl, shortens_and_annotates) {
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "1e5!",
         "2824229407960347874293421...0000000000000000000000000 (456,574 digits)\n");
    mentions(&terminal, "2^4000", " (1,205 digits)\n");
    cr_expect_eq(strspn(terminal_enter(&terminal, ":full"), "0123456789"), 1205);
    mentions(&terminal, "[[k, 0] for k in 1..2000]", "[2000, 0]] (2,000 items)\n");
    mentions(&terminal, "hex(16^2000 - 1)", "fff (2,000 digits)\n");
    mentions(&terminal, "approx(10^30000/3, 20000)", "333 (20,000 digits)e29999\n");
    cr_expect_eq(strlen(terminal_enter(&terminal, "approx(10/3, 2000)")), 2002);
    says(&terminal, "1/3; -5/4", "1/3  ~ 0.33333333333333333333\n-5/4  = -1.25\n");
    says(&terminal, "1e18!",
         "~ 5.5970735673103951805e17565705518096748181  (approximate: too large to build)\n");
    says(&terminal, "trailingzeros(ans)", "249999999999999995\n");
    mentions(&terminal, "9^9^9^9^9", "error");
    terminal_close(&terminal);
}

Test(repl, tabulates_an_unbound_n) {
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, "n(k) = k; 8", "8\n");
    const char *table = terminal_enter(&terminal, "binom(2^n-1,n)");
    cr_expect(count_lines(table) == 11 && strstr(table, "n = 5   169911\n"), "%s", table);
    says(&terminal, "[ans[5], n(2)]", "[169911, 2]\n");
    mentions(&terminal, "1/n", "n = 10  1/10");
    says(&terminal, "len(ans)", "10\n");
    mentions(&terminal, "6/(n-2)", "zero)\nn = 3   6\n");
    mentions(&terminal, "(10^n)!", "n = 8   ~ 1.6172037949214623863e756570556");
    mentions(&terminal, "n + k", "error");
    says(&terminal, "n = 2; n!", "2\n");
    says(&terminal, ":clear n", "");
    mentions(&terminal, "n!", "n = 10  3628800\n");
    terminal_close(&terminal);
}

Test(repl, changes_its_settings) {
    Terminal terminal = terminal_open_repl(NULL);
    says(&terminal, ":mod 1e9+7", "");
    says(&terminal, "1e9!", "698611116\n");
    mentions(&terminal, ":mod 1/2", "positive integer");
    says(&terminal, ":digits 5", "");
    says(&terminal, "100!", "9.3326e157\n");
    says(&terminal, ":digits", "");
    says(&terminal, ":time", "timing is on\n");
    mentions(&terminal, "1e10", "10000000000\ntime: ");
    says(&terminal, ":time off", "timing is off\n");
    mentions(&terminal, ":how binom(1e18, 1e9) mod 2^3-1", "mod ((2^3) - 1)\n");
    cr_expect(strstr(terminal.passed.bytes, "Lucas"), "%s", terminal.passed.bytes);
    terminal_close(&terminal);
}

Test(repl, colours_unless_told_not_to) {
    unsetenv("NO_COLOR");
    Terminal terminal = terminal_open(NULL);
    terminal_await(&terminal, "\033[1mcombi>\033[0m ");
    terminal_type(&terminal, "1/0\r");
    terminal_await(&terminal, "\033[1;31merror:");
    terminal_await(&terminal, "combi>");
    terminal_close(&terminal);
}

Test(repl, plays) {
    Terminal terminal = terminal_open_repl(NULL);
    terminal_type(&terminal, "play(nim(3))\r");
    terminal_await(&terminal, "(yes or no) ");
    terminal_type(&terminal, "no\r");
    terminal_await(&terminal, "I win");
    terminal_await(&terminal, "combi> ");
    terminal_type(&terminal, "play(nim(3))\r");
    terminal_await(&terminal, "(yes or no) ");
    terminal_type(&terminal, "yes\r");
    terminal_await(&terminal, "Your move: ");
    terminal_type(&terminal, "\003");
    terminal_await(&terminal, "combi> ");
    says(&terminal, "1 + 1", "2\n");
    terminal_close(&terminal);
}

Test(repl, failed_save_leaves_the_old_file) {
    home_write("old.combi", "x = 1\n");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    Terminal terminal = terminal_open_repl(NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    says(&terminal, "x = 1234567890123456789", "");
    mentions(&terminal, ":save old.combi", "cannot write old.combi");
    mentions(&terminal, ":save missing/new.combi", "cannot write");
    mentions(&terminal, ":save .", "not a regular file");
    says(&terminal, "x % 10", "9\n");
    terminal_close(&terminal);
    cr_expect_str_eq(home_read("old.combi"), "x = 1\n");
}

Test(repl, shows_progress_for_a_program_too) {
    Terminal terminal = terminal_open(ARGUMENTS("-e", "sum(gcd(k, k*k + 6) for k in 1..1e11)"));
    terminal_await(&terminal, "%, ");
    terminal_await(&terminal, " left");
    terminal_type(&terminal, "\003");
    cr_expect_eq(terminal_finish(&terminal), 128 + SIGINT);
}
