/* The functions that prove. */
#include "builtin/builtin.h"
#include "proof/results.h"
#include "symbolic/symbolic.h"

static Status refused(const Call *call, Status status, const char *hint) {
    if (status == STATUS_UNABLE) {
        const Failure reason = call->context->failure;
        status = CALL_FAIL(call, STATUS_REFUSED, "this is beyond the method: %s", reason.message);
        hint = *reason.hint ? reason.hint : hint;
        context_hint(call->context, "%s", hint);
    } else if (status == STATUS_REFUSED) {
        call_name_failure(call);
        context_hint(call->context, "%s", hint);
    }
    return status;
}

static Status closedform_exact(const Call *call, Value *out) {
    return refused(call,
                   find_closed_form(call->context, call->arguments[0], call->arguments[1], out),
                   "recurrence(E, n) may find a recurrence, and guess a rule from its first terms");
}

/** closedform(E, n)
 * elsewhere: FullSimplify RSolve rsolve simplify_sum gosper_sum SumTools
 * keywords: Gosper, Zeilberger, Petkovsek, solve a recurrence, symbolic summation, hypergeometric
 * topic: series
 * summary: an expression in n with no sum and no recursion, proved equal to E
 * see: recurrence genfunc guess
 *
 * The result equals E at every integer n >= 0 where E is defined. It prints as input, and is a function of n. Other symbols
 * are parameters, and it holds for all their values but those that make a divisor zero.
 *
 * E is built by arithmetic and conditions from polynomials, powers c^n, factorials, binomials, `fib`, `harmonic` and the like,
 * your own linear recurrences, `coeff` of a fixed series made of `exp`, `log`, `sin`, `cos` and roots, and sums and products
 * of those over ranges with linear ends. An inner sum may depend on one index, or be one of polynomials and powers.
 *
 * The result may use `harmonic`, `fib`, square roots, and an `if` for the first few n or for n % c. Status 4 says either that no sum
 * of hypergeometric terms equals E, or why E is beyond the method. The work is bounded to a few seconds, and needs FLINT.
 *
 * Sums go by Zeilberger's algorithm. Each certificate is checked, and used only where it has no pole; the terms outside that are added
 * one by one. Recurrences are solved as by Petkovsek. `--how` shows the steps.
 *
 * > closedform(sum(k^2*binom(n, k) for k in 0..n), n)
 * n*(n + 1)*2^(n - 2)
 * > f = closedform(sum(binom(n, k)^2 for k in 0..n), n); f; f(10)
 * binom(2*n, n)
 * 184756
 * > closedform(sum(binom(n, k)^3 for k in 0..n), n)
 * ! 4 no closed form
 */
const Builtin builtin_closedform = {.signature = "eb", .exact = closedform_exact};

static Status recurrence_exact(const Call *call, Value *out) {
    return refused(call,
                   find_recurrence(call->context, call->arguments[0], call->arguments[1], out),
                   "guess may find a rule from its first terms");
}

/** recurrence(E, n)
 * elsewhere: Zeilberger DifferenceRootReduce sumrecursion
 * keywords: holonomic, P-recursive, creative telescoping
 * topic: series
 * summary: a proved linear recurrence for E, with polynomial coefficients
 * see: closedform guess
 *
 * Prints a definition of `a(n)` that equals E from n = 0 on, and is that function. E is as for `closedform`.
 * The order is not always the least possible.
 *
 * > recurrence(sum(binom(n, k)^3 for k in 0..n), n)
 * a(0) = 1
 * a(1) = 2
 * a(n) = ((7*n^2 - 7*n + 2)*a(n-1) + (8*n^2 - 16*n + 8)*a(n-2))/n^2
 */
const Builtin builtin_recurrence = {.signature = "eb", .exact = recurrence_exact};

static Status genfunc_exact(const Call *call, Value *out) {
    const Value *arguments = call->arguments;
    return refused(
        call,
        find_generating_function(call->context, arguments[0], arguments[1], arguments[2], out),
        "only a rational generating function is found; see recurrence and guessgf");
}

/** genfunc(E, n, x)
 * elsewhere: GeneratingFunction
 * keywords: generating function, C-finite
 * topic: series
 * summary: the sum of E x^n over n >= 0, where that is a rational function
 * see: closedform guessgf coeff
 *
 * The result is proved. E is as for `closedform`.
 *
 * > genfunc(n^2, n, x)
 * (-x^2 - x)/(x^3 - 3*x^2 + 3*x - 1)
 * > genfunc(catalan(n), n, x)
 * ! 4 rational
 */
const Builtin builtin_genfunc = {.signature = "ebb", .exact = genfunc_exact};
