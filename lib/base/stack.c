#include "base/stack.h"

#if !defined(__x86_64__) && !defined(__aarch64__)
#include <ucontext.h>
#endif

#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define UNDER_ASAN 1
#endif
#endif

#ifdef UNDER_ASAN
#include <sanitizer/common_interface_defs.h>
enum { FRAME_SCALE = 4 };
#else
enum { FRAME_SCALE = 1 };
#endif

enum {
    /* Kept free below the floor, for GMP's temporaries and for walking a nested value. */
    RESERVE_BYTES = FRAME_SCALE * (3 << 20),
    SEGMENT_BYTES = RESERVE_BYTES + (1 << 20),
    MAX_SEGMENT_BYTES = 64 << 20,
};

typedef struct StackSegment {
    struct StackSegment *next;
    size_t size;
} StackSegment;

typedef struct {
    Status (*work)(void *state);
    void *state;
    Status status;
} StackErrand;

static void run_errand(StackErrand *errand) {
#ifdef UNDER_ASAN
    const void *old_bottom;
    size_t old_size;
    __sanitizer_finish_switch_fiber(NULL, &old_bottom, &old_size);
#endif
    errand->status = errand->work(errand->state);
#ifdef UNDER_ASAN
    __sanitizer_start_switch_fiber(NULL, old_bottom, old_size);
#endif
}

/* swapcontext makes two system calls, which a loop at the edge of a segment would pay each turn. */
#if defined(__x86_64__) || defined(__aarch64__)
void stack_switch(StackErrand *errand, void (*run)(StackErrand *), char *top)
    __attribute__((visibility("hidden")));
#ifdef __APPLE__
#define OPENING                                                                                    \
    ".text\n.p2align 4\n.globl _stack_switch\n.private_extern _stack_switch\n_stack_switch:\n"
#define CLOSING ""
#else
#define OPENING                                                                                    \
    ".pushsection .text\n.p2align 4\n.type stack_switch, %function\n"                              \
    ".globl stack_switch\n.hidden stack_switch\nstack_switch:\n"
#define CLOSING ".size stack_switch, . - stack_switch\n.popsection\n"
#endif
__asm__(OPENING ".cfi_startproc\n"
#if defined(__x86_64__)
                "push %rbp\n.cfi_def_cfa_offset 16\n.cfi_offset %rbp, -16\n"
                "mov %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"
                "mov %rdx, %rsp\ncall *%rsi\nleave\n.cfi_def_cfa %rsp, 8\nret\n"
#else
                "stp x29, x30, [sp, -16]!\nmov x29, sp\n"
                ".cfi_def_cfa x29, 16\n.cfi_offset x29, -16\n.cfi_offset x30, -8\n"
                "mov sp, x2\nblr x1\nmov sp, x29\nldp x29, x30, [sp], 16\n.cfi_def_cfa sp, 0\nret\n"
#endif
                ".cfi_endproc\n" CLOSING);

static void switch_to(StackSegment *segment, StackErrand *errand) {
    stack_switch(errand, run_errand, (char *)segment + segment->size);
}
#else
static void switch_to(StackSegment *segment, StackErrand *errand) {
    ucontext_t here, there;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = segment + 1, .ss_size = segment->size - sizeof *segment};
    there.uc_link = &here;
    makecontext(&there, (void (*)(void))run_errand, 1, errand);
    swapcontext(&here, &there);
}
#endif

static Status run_on(StackSegment *segment, Status (*work)(void *state), void *state) {
    StackErrand errand = {work, state, STATUS_OK};
#ifdef UNDER_ASAN
    void *fake_stack;
    __sanitizer_start_switch_fiber(&fake_stack, segment, segment->size);
#endif
    switch_to(segment, &errand);
#ifdef UNDER_ASAN
    __sanitizer_finish_switch_fiber(fake_stack, NULL, NULL);
#endif
    return errand.status;
}

/* Straight from GMP's allocator: huge pages would make the first touch of a stack slow. */
static StackSegment *segment_new(size_t size) {
    void *(*allocate)(size_t);
    mp_get_memory_functions(&allocate, NULL, NULL);
    StackSegment *segment = allocate(size);
    *segment = (StackSegment){NULL, size};
    return segment;
}

static void segments_free(StackSegment *segment) {
    void (*release)(void *, size_t);
    mp_get_memory_functions(NULL, NULL, &release);
    for (StackSegment *next; segment; segment = next) {
        next = segment->next;
        release(segment, segment->size);
    }
}

Status stack_extend(Context *context, Stack *stack, Status (*work)(void *state), void *state) {
    StackSegment *segment = stack->spare;
    if (!segment) {
        const size_t wanted = SEGMENT_BYTES + stack->bytes;
        const size_t size = wanted < MAX_SEGMENT_BYTES ? wanted : MAX_SEGMENT_BYTES;
        if (stack->bytes > 0 && (double)(stack->bytes + size) > context->limits.bytes)
            return FAIL_WITH_HINT(context, STATUS_STOPPED, "--max-memory sets the limit",
                                  "the recursion is too deep for the memory limit");
        context_make_room(context, (double)size);
        segment = segment_new(size);
    }
    const Stack outer = *stack;
    *stack =
        (Stack){(uintptr_t)segment + RESERVE_BYTES, segment->next, outer.bytes + segment->size};
    const Status status = run_on(segment, work, state);
    /* This segment is kept for the next crossing; those beyond it are not. */
    segments_free(stack->spare);
    segment->next = NULL;
    *stack = (Stack){outer.floor, segment, outer.bytes};
    return status;
}

void stack_free(Stack *stack) {
    segments_free(stack->spare);
    stack->spare = NULL;
}
