/* The library's direct calls of built-in functions. */
#include "api/handle.h"

#include "builtin/builtin.h"
#include "builtin/signature.h"
#include "domain/reduce.h"
#include "domain/rounding.h"
#include "value/bundle.h"

/* A deferred value, so that the drivers of `mod` and `approx` can ask for it as they need. */
typedef struct {
    Object object;
    const char *function;
    Value arguments;
} DirectCall;

static void clear_call(Object *self, Reaper *reaper) {
    value_reap(((DirectCall *)self)->arguments, reaper);
}

static Status evaluate_call(Context *context, Object *self, Domain *domain, Value *out) {
    const DirectCall *call = (const DirectCall *)self;
    const Bundle *arguments = value_bundle(call->arguments);
    return builtin_call(context, domain, call->function, arguments->items, arguments->count, out);
}

/* Just one of the outputs is set. */
typedef struct {
    const char *function;
    const mpz_srcptr *arguments;
    size_t count;
    mpz_srcptr modulus;
    size_t digits;
    mpz_ptr integer;
    mpq_ptr rational;
    const char **text;
} CallRequest;

static Value defer(const CallRequest *request) {
    static const ObjectType type = {
        .noun = "a number", .clear = clear_call, .evaluate = evaluate_call};
    DirectCall *call = object_new(&type, sizeof *call);
    call->function = request->function;
    call->arguments = bundle_new(request->count);
    for (size_t i = 0; i < request->count; i++)
        value_bundle(call->arguments)->items[i] = value_from_mpz(request->arguments[i]);
    return value_object(VALUE_DEFERRED, call);
}

static Status round_to_text(combi_context *handle, const CallRequest *request, Value call) {
    Context *context = handle->session->context;
    LOCAL_VALUE(rounded);
    if (request->digits == 0)
        return FAIL(context, STATUS_UNDEFINED, "the number of digits must be positive");
    TRY(approximate_value(context, call, request->digits, &rounded));
    text_truncate(&handle->result, 0);
    TRY(value_print(context, rounded, PRINT_PLAIN, &handle->result));
    *request->text = text_string(&handle->result);
    return STATUS_OK;
}

static bool takes_name(const Entry *entry, size_t count) {
    const Signature signature = signature_read(entry->builtin->signature);
    for (size_t i = 0; signature_admits(&signature, count) && i < count; i++)
        if (signature_letter(&signature, i) == 'b')
            return true;
    return false;
}

static Status answer(combi_context *handle, void *state) {
    const CallRequest *request = state;
    Context *context = handle->session->context;
    LOCAL_VALUE(call);
    LOCAL_VALUE(modulus);
    LOCAL_VALUE(result);
    const Entry *entry = registry_find(request->function);
    if (entry && takes_name(entry, request->count))
        return FAIL(context, STATUS_USAGE, "%s takes a variable's name, so it needs combi_eval",
                    request->function);
    call = defer(request);
    if (request->text)
        return round_to_text(handle, request, call);
    if (request->modulus) {
        modulus = value_from_mpz(request->modulus);
        TRY(require_modulus(context, modulus));
    }
    TRY(request->modulus ? reduce_value(context, call, modulus, &result)
                         : value_exact(context, call, &result));
    return request->integer ? export_integer(context, result, request->integer)
                            : export_rational(context, result, request->rational);
}

static combi_status call_for_integer(combi_context *context, mpz_ptr integer, const char *function,
                                     const mpz_srcptr *arguments, size_t count) {
    return handle_run(context, answer,
                      &(CallRequest){function, arguments, count, .integer = integer});
}

combi_status combi_call(combi_context *context, mpq_ptr rational, const char *function,
                        const mpz_srcptr *arguments, size_t count) {
    return handle_run(context, answer,
                      &(CallRequest){function, arguments, count, .rational = rational});
}

combi_status combi_call_mod(combi_context *context, mpz_ptr residue, const char *function,
                            const mpz_srcptr *arguments, size_t count, mpz_srcptr modulus) {
    return handle_run(
        context, answer,
        &(CallRequest){function, arguments, count, .modulus = modulus, .integer = residue});
}

combi_status combi_call_approx(combi_context *context, const char **text, const char *function,
                               const mpz_srcptr *arguments, size_t count, size_t digits) {
    return handle_run(context, answer,
                      &(CallRequest){function, arguments, count, .digits = digits, .text = text});
}

combi_status combi_factorial(combi_context *context, mpz_ptr integer, mpz_srcptr n) {
    return call_for_integer(context, integer, "factorial", &n, 1);
}

combi_status combi_factorial_mod(combi_context *context, mpz_ptr residue, mpz_srcptr n,
                                 mpz_srcptr modulus) {
    return combi_call_mod(context, residue, "factorial", &n, 1, modulus);
}

combi_status combi_factorial_approx(combi_context *context, const char **text, mpz_srcptr n,
                                    size_t digits) {
    return combi_call_approx(context, text, "factorial", &n, 1, digits);
}

combi_status combi_binomial(combi_context *context, mpz_ptr integer, mpz_srcptr n, mpz_srcptr k) {
    return call_for_integer(context, integer, "binom", (const mpz_srcptr[]){n, k}, 2);
}

combi_status combi_binomial_mod(combi_context *context, mpz_ptr residue, mpz_srcptr n, mpz_srcptr k,
                                mpz_srcptr modulus) {
    return combi_call_mod(context, residue, "binom", (const mpz_srcptr[]){n, k}, 2, modulus);
}

combi_status combi_binomial_approx(combi_context *context, const char **text, mpz_srcptr n,
                                   mpz_srcptr k, size_t digits) {
    return combi_call_approx(context, text, "binom", (const mpz_srcptr[]){n, k}, 2, digits);
}

combi_status combi_w(combi_context *context, mpz_ptr integer, mpz_srcptr n, mpz_srcptr k) {
    return call_for_integer(context, integer, "W", (const mpz_srcptr[]){n, k}, 2);
}

combi_status combi_w_mod(combi_context *context, mpz_ptr residue, mpz_srcptr n, mpz_srcptr k,
                         mpz_srcptr modulus) {
    return combi_call_mod(context, residue, "W", (const mpz_srcptr[]){n, k}, 2, modulus);
}

combi_status combi_w_approx(combi_context *context, const char **text, mpz_srcptr n, mpz_srcptr k,
                            size_t digits) {
    return combi_call_approx(context, text, "W", (const mpz_srcptr[]){n, k}, 2, digits);
}
