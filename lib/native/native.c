/* Finds what is hot from the evaluator's looks at the clock, has it compiled meanwhile, and hangs the
 * code on its nodes. */
#include "native/native.h"

#include "eval/function.h"
#include "native/compilation.h"
#include "native/translate.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* Some milliseconds of the walkers. A compilation takes tens, of another core. */
enum { HOT_TICKS = 120000 };
enum { MOST_SITES = 1024, MOST_INSTRUCTIONS = 20000 };
/* A loop that has gone this far may not come back to its start for long. */
enum { LONG_RUN_TURNS = 1 << 14 };

typedef struct {
    const Ir *node;
    Value code; /* keeps the node alive */
    Compiled compiled;
    enum { SITE_COLD, SITE_WARM, SITE_COVERED, SITE_LISTED, SITE_DONE } state;
    bool has_long_run;
    SlotSet words, others; /* the slots that have been seen to hold a word, and something else */
    unsigned function;     /* its number in the listing */
    Value functions;       /* a list, which keeps `likely` alive */
    const Callable *likely[TRACKED_SLOTS];
} Site;

typedef struct {
    Tier tier;
    Context *context;
    pthread_mutex_t lock; /* for samples */
    Site *sites[MOST_SITES];
    size_t site_count;
    int64_t heat; /* the ticks that warm sites have taken */
    Compilation compilation;
    bool is_compiling;
    double started;
    void *libraries[MOST_SITES];
    size_t library_count;
    /* Why there will be no code; or empty. */
    char problem[sizeof((CompilerReply *)0)->problem];
} Native;

/* NULL if there is none. */
static Site *find_site(const Native *self, const Ir *node, unsigned setting) {
    for (size_t i = 0; i < self->site_count; i++)
        if (self->sites[i]->node == node && self->sites[i]->compiled.setting == setting)
            return self->sites[i];
    return NULL;
}

/* NULL if there are too many. */
static Site *warm_site(Native *self, const Ir *node, unsigned setting, Code *code) {
    Site *site = find_site(self, node, setting);
    if (!site && self->site_count < MOST_SITES) {
        site = self->sites[self->site_count++] = memory_zeroed(1, sizeof *site);
        *site = (Site){
            node, value_retain(code_value(code)), {.setting = setting}, .functions = list_new(0)};
    }
    self->tier.is_crowded = self->site_count > MOST_SITES / 2;
    if (site && site->state == SITE_COLD)
        site->state = SITE_WARM;
    return site;
}

static void note_slots(Site *site, const Frame *frame) {
    for (uint32_t i = 0; i < site->node->first_slot && i < TRACKED_SLOTS; i++) {
        *(frame->slots[i].tag == VALUE_WORD ? &site->words : &site->others) |= slot_bit(i);
        const FunctionValue *function = value_function(frame->slots[i]);
        if (!function || site->likely[i])
            continue;
        site->likely[i] = function->callable;
        list_push(site->functions, value_retain(code_value(function->callable->code)));
    }
}

static void sample(Tier *tier, const Ir *node, const Frame *frame, unsigned setting,
                   uint64_t turns) {
    Native *self = (Native *)tier;
    pthread_mutex_lock(&self->lock);
    Site *site = warm_site(self, node, setting, frame->code);
    if (site && site->state == SITE_WARM) {
        note_slots(site, frame);
        site->has_long_run |= turns > LONG_RUN_TURNS;
        self->heat += tier->is_forced ? HOT_TICKS : frame->machine->ticks_per_poll;
    }
    pthread_mutex_unlock(&self->lock);
}

static void note_call(void *state, const Routine *routine, unsigned setting) {
    Site *site = warm_site(state, routine->body, setting, routine->code);
    if (site && site->state == SITE_COVERED)
        site->state = SITE_WARM;
}

static void note_cover(void *state, const Ir *node, unsigned setting) {
    Site *site = find_site(state, node, setting);
    if (site && site->state == SITE_WARM && !site->has_long_run)
        site->state = SITE_COVERED;
}

static Site *largest_warm_site(const Native *self) {
    Site *largest = NULL;
    for (size_t i = 0; i < self->site_count; i++)
        if (self->sites[i]->state == SITE_WARM &&
            (!largest || self->sites[i]->node->size > largest->node->size))
            largest = self->sites[i];
    return largest;
}

/* Outer loops go first, since they take in the short ones within them. */
static void start_compiling(Native *self) {
    CodeListing *listing = &self->compilation.listing;
    const Findings findings = {self, note_call, note_cover};
    unsigned functions = 0;
    for (Site *site; listing->count < MOST_INSTRUCTIONS && (site = largest_warm_site(self));) {
        site->state = SITE_LISTED;
        site->function = functions++;
        site->compiled.has_loops =
            translate_target(listing,
                             (HotNode){site->node, site->compiled.setting, site->likely,
                                       site->words & ~site->others},
                             &findings);
    }
    self->started = context_clock();
    self->is_compiling = true;
    compilation_start(&self->compilation);
}

static void install(Site *site, void *library) {
    Ir *node = (Ir *)site->node;
    char name[16];
    snprintf(name, sizeof name, "f%u", site->function);
    const void *code = dlsym(library, name);
    memcpy(&site->compiled.run, &code, sizeof code);
    site->compiled.walker = (uint8_t)own_walker(node);
    site->compiled.next = node->compiled;
    node->compiled = &site->compiled;
    if (!(site->compiled.setting & SETTING_TURNS))
        node->walker = IR_COMPILED;
    site->state = SITE_DONE;
}

/* What was sampled meanwhile may now be within compiled code, so it must show itself again. */
static void finish_compiling(Native *self, void *library) {
    for (size_t i = 0; i < self->site_count; i++) {
        Site *site = self->sites[i];
        if (site->state == SITE_LISTED && library)
            install(site, library);
        else if (site->state != SITE_DONE)
            site->state = SITE_COLD;
    }
    if (library) {
        self->libraries[self->library_count++] = library;
        self->context->shortcuts_taken |= SHORTCUT_NATIVE;
        NOTE_METHOD(self->context, "machine code, compiled meanwhile in %.0f ms",
                    1e3 * (context_clock() - self->started));
    }
    memcpy(self->problem, self->compilation.reply.problem, sizeof self->problem);
    compilation_clear(&self->compilation);
    self->is_compiling = false;
    self->heat = library ? 0 : HOT_TICKS;
}

static void attend(Tier *tier) {
    Native *self = (Native *)tier;
    void *library;
    if (!self->is_compiling && self->heat >= HOT_TICKS && !self->problem[0])
        start_compiling(self);
    if (self->is_compiling && compilation_step(&self->compilation, tier->is_forced, &library))
        finish_compiling(self, library);
    if (self->problem[0] && self->heat >= HOT_TICKS) {
        NOTE_METHOD(self->context, "no machine code: %s", self->problem);
        self->heat = 0;
    }
}

static void forget(Tier *tier, bool is_last) {
    Native *self = (Native *)tier;
    if (self->is_compiling)
        compilation_clear(&self->compilation);
    self->is_compiling = false;
    self->heat = 0;
    tier->is_crowded = false;
    while (self->site_count > 0) {
        Site *site = self->sites[--self->site_count];
        Ir *node = (Ir *)site->node;
        if (site->state == SITE_DONE) {
            node->walker = site->compiled.walker;
            node->compiled = NULL;
        }
        value_release(site->code);
        value_release(site->functions);
        memory_free(site);
    }
    while (self->library_count > 0)
        dlclose(self->libraries[--self->library_count]);
    if (is_last) {
        self->context->machine->tier = NULL;
        pthread_mutex_destroy(&self->lock);
        memory_free(self);
    }
}

NativeUse native_use_wanted(void) {
    const char *setting = getenv("COMBI_NATIVE");
    return !setting                        ? NATIVE_WHEN_HOT
           : strcmp(setting, "off") == 0   ? NATIVE_OFF
           : strcmp(setting, "force") == 0 ? NATIVE_FORCED
                                           : NATIVE_WHEN_HOT;
}

void native_use(Context *context, NativeUse use) {
    Machine *machine = context->machine;
    if (machine->tier && use == NATIVE_OFF)
        forget(machine->tier, true);
    if (use == NATIVE_OFF)
        return;
    if (!machine->tier) {
        Native *self = memory_zeroed(1, sizeof *self);
        self->tier = (Tier){.sample = sample, .attend = attend, .forget = forget};
        self->context = context;
        pthread_mutex_init(&self->lock, NULL);
        machine->tier = &self->tier;
    }
    machine->tier->is_forced = use == NATIVE_FORCED;
}
