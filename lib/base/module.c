#include "config.h"

#include "base/module.h"

#include "base/system.h"

#include <assert.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *name, *package;
    bool is_loadable, is_program;
    const Module *linked;
} Slot;

/* Weak, as the shared libcombi is linked without them. */
#define DECLARE(name, package) extern const Module combi_module_##name __attribute__((weak));
#define IGNORE(name, package)
MODULE_TABLE(IGNORE, DECLARE, IGNORE, IGNORE)

#define LOADED(name, package) {#name, package, true, false, NULL},
#define LINKED(name, package) {#name, package, false, false, &combi_module_##name},
#define ABSENT(name, package) {#name, package, false, false, NULL},
#define PROGRAM(name, package) {#name, package, true, true, NULL},
static const Slot slots[] = {MODULE_TABLE(LOADED, LINKED, ABSENT, PROGRAM)};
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

static bool is_in(const char *directory, const char *below, const Slot *slot, char path[PATH_MAX]) {
    const int length =
        snprintf(path, PATH_MAX, slot->is_program ? "%s%s/%s-module" : "%s%s/lib%s-module.so",
                 directory, below, slot->name);
    return length < PATH_MAX && access(path, F_OK) == 0;
}

/* False if no module can be used. Else the path is the last one tried, if it was not found. */
static bool find_file(const Slot *slot, char path[PATH_MAX]) {
    Dl_info self;
    /* dladdr fails in a static program, where a module would bring a second C library. For a program
     * found on the PATH, Linux gives only its bare name. */
    if (!slot->is_loadable || !dladdr(slots, &self))
        return false;
    const char *setting = getenv("COMBI_LIBRARIES");
    if (setting && setting[0] == '/' && getuid() == geteuid() && getgid() == getegid())
        is_in(setting, "", slot, path);
    else if (!(is_in_build_tree(self.dli_fname) || is_in_build_tree("/proc/self/exe")) ||
             !is_in(module_build_tree, slot->is_program ? "/modules" : "/modules/.libs", slot,
                    path))
        is_in(module_directory, "", slot, path);
    return true;
}

static const Module *load(const Slot *slot, const char **problem) {
    const Module *module = slot->linked;
    char path[PATH_MAX];
    if (find_file(slot, path)) {
        char symbol[64];
        snprintf(symbol, sizeof symbol, "combi_module_%s", slot->name);
        void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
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

const char *module_start(const char *name, const char *argument, pid_t *child, int *socket) {
    char path[PATH_MAX];
    if (is_turned_off())
        return "COMBI_LIBRARIES is none";
    if (!find_file(slot_of(name), path))
        return "combi was built without its library: see `combi --version`";
    return system_start(path, argument, child, socket) ? NULL : "its module could not be started";
}

/* A program says its version when it is given an argument. */
static bool describe_program(const Slot *slot, Text *text, const char **problem) {
    pid_t child;
    int socket;
    char version[32] = "";
    if (!slot->is_program || (*problem = module_start(slot->name, "--version", &child, &socket)))
        return false;
    const bool has_spoken = read(socket, version, sizeof version - 1) > 0;
    close(socket);
    waitpid(child, NULL, 0);
    *problem = "the library did not load";
    if (has_spoken)
        text_printf(text, "%s %s\n", slot->name, version);
    return has_spoken;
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
        if (describe_program(slot, text, &problem))
            continue;
        const Module *module = problem ? NULL : load(slot, &problem);
        if (module)
            text_printf(text, "%s %s\n", slot->name, module->version());
        else if (problem)
            text_printf(text, "%s missing: %s\n", slot->name, problem);
        else
            text_printf(text, "%s missing: built without %s\n", slot->name, slot->package);
    }
}
