#include "builtin/registry.h"

#include <stdlib.h>

static int compare_name(const void *name, const void *listed) {
    return strcmp(name, ((const RegistryName *)listed)->name);
}

const Entry *registry_find(const char *name) {
    const RegistryName *found =
        bsearch(name, registry_names, registry_name_count, sizeof *registry_names, compare_name);
    return found ? found->entry : NULL;
}

const Entry *registry_entry_of(const Builtin *builtin) {
    const Entry *entry = registry_entries;
    while (entry->builtin != builtin)
        entry++;
    return entry;
}
