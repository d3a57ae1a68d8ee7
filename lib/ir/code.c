#include "ir/ir.h"

/* Chunks double from a size that holds a short statement. */
enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 1 << 20 };

typedef struct Chunk {
    struct Chunk *older;
    size_t size, used;
    char bytes[];
} Chunk;

static void clear_code(Object *self, Reaper *reaper) {
    Code *code = (Code *)self;
    for (Chunk *chunk = code->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        memory_free(chunk);
    }
    value_reap(code->kept, reaper);
    value_reap(code_value(code->library), reaper);
}

Code *code_new(Code *library) {
    static const ObjectType type = {.noun = "a program", .clear = clear_code};
    Code *code = object_new(&type, sizeof *code);
    code->kept = list_new(4);
    code->library = library;
    value_retain(code_value(library));
    return code;
}

void *code_allocate(Code *code, size_t size) {
    size = (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    Chunk *chunk = code->chunks;
    if (!chunk || chunk->size - chunk->used < size) {
        size_t room = !chunk ? FIRST_CHUNK : 2 * chunk->size;
        room = room > LARGEST_CHUNK ? LARGEST_CHUNK : room;
        room = room < size ? size : room;
        chunk = memory_array(sizeof *chunk + room, 1);
        *chunk = (Chunk){code->chunks, room, 0};
        code->chunks = chunk;
    }
    chunk->used += size;
    return memset(chunk->bytes + chunk->used - size, 0, size);
}

void code_keep(Code *code, Value value) {
    const List *kept = value_list(code->kept);
    if (value_is_on_heap(value) &&
        (kept->count == 0 || list_at(kept, kept->count - 1).object != value.object))
        list_push(code->kept, value_retain(value));
}
