#include "config.h"

#include "base/module.h"

#include <assert.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name, *package;
    bool is_loadable;
    const Module *linked;
} Slot;

/* Weak, as the shared libcombi is linked without them. */
#define DECLARE(name, package) extern const Module combi_module_##name __attribute__((weak));
#define IGNORE(name, package)
MODULE_TABLE(IGNORE, DECLARE, IGNORE)

#define LOADED(name, package) {#name, package, true, NULL},
#define LINKED(name, package) {#name, package, false, &combi_module_##name},
#define ABSENT(name, package) {#name, package, false, NULL},
static const Slot slots[] = {MODULE_TABLE(LOADED, LINKED, ABSENT)};
enum { SLOT_COUNT = sizeof slots / sizeof *slots };

/* What is loaded belongs to the process, and so to no context. Threads that race here store the
 * same pointer; a lock could be left held by a fork. */
static const Module *_Atomic known[SLOT_COUNT];
static const Module missing;

static const Slot *slot_of(const char *name) {
    const Slot *slot = slots;
    while (slot < slots + SLOT_COUNT - 1 && strcmp(slot->name, name) != 0)
        slot++;
    assert(strcmp(slot->name, name) == 0);
    return slot;
}

static bool is_turned_off(void) {
    const char *setting = getenv("COMBI_LIBRARIES");
    return setting && strcmp(setting, "none") == 0;
}

static bool is_in_build_tree(const char *file) {
    char tree[PATH_MAX], path[PATH_MAX];
    return strchr(file, '/') && realpath(module_build_tree, tree) && realpath(file, path) &&
           strncmp(path, tree, strlen(tree)) == 0 && path[strlen(tree)] == '/';
}

static void *open_in(const char *directory, const char *below, const char *name) {
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s%s/lib%s-module.so", directory, below, name);
    return length < PATH_MAX ? dlopen(path, RTLD_LAZY | RTLD_LOCAL) : NULL;
}

/* `file` holds this code. For a program found on the PATH, Linux gives only its bare name. */
static void *open_module(const char *file, const char *name) {
    const char *setting = getenv("COMBI_LIBRARIES");
    if (setting && setting[0] == '/' && getuid() == geteuid() && getgid() == getegid())
        return open_in(setting, "", name);
    const bool is_uninstalled = is_in_build_tree(file) || is_in_build_tree("/proc/self/exe");
    void *handle = is_uninstalled ? open_in(module_build_tree, "/modules/.libs", name) : NULL;
    return handle ? handle : open_in(module_directory, "", name);
}

static const Module *load(const Slot *slot, const char **problem) {
    const Module *module = slot->linked;
    Dl_info self;
    /* dladdr fails in a static program, where a module would bring a second C library. */
    if (slot->is_loadable && dladdr(slots, &self)) {
        char symbol[64];
        snprintf(symbol, sizeof symbol, "combi_module_%s", slot->name);
        void *handle = open_module(self.dli_fname, slot->name);
        module = handle ? dlsym(handle, symbol) : NULL;
        *problem = dlerror();
    }
    if (module && !module->version()) {
        *problem = "the library is not the version that combi was built with";
        return NULL;
    }
    return module;
}

const void *module_find(const char *name, size_t size) {
    if (is_turned_off())
        return NULL;
    const Slot *slot = slot_of(name);
    const Module *module = known[slot - slots];
    if (!module) {
        const char *problem;
        module = load(slot, &problem);
        known[slot - slots] = module = module ? module : &missing;
    }
    return module->size == size ? module->functions : NULL;
}

Status module_refuse(Context *context, const char *name, const char *job) {
    const Slot *slot = slot_of(name);
    context_describe(context, "%s needs the package %s", job, slot->package);
    context_hint(context, is_turned_off()     ? "COMBI_LIBRARIES=none has turned it off"
                          : slot->is_loadable ? "`combi --version` says why it did not load"
                                              : "install it, and build combi again");
    return STATUS_REFUSED;
}

void module_describe_all(Text *text) {
    for (const Slot *slot = slots; slot < slots + SLOT_COUNT; slot++) {
        const char *problem = is_turned_off() ? "COMBI_LIBRARIES is none" : NULL;
        const Module *module = problem ? NULL : load(slot, &problem);
        if (module)
            text_printf(text, "%s %s\n", slot->name, module->version());
        else if (problem)
            text_printf(text, "%s missing: %s\n", slot->name, problem);
        else
            text_printf(text, "%s missing: built without %s\n", slot->name, slot->package);
    }
}
