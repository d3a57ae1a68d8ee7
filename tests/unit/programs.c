#include "unit/program_tree.h"

/* In a form, `@` and a digit repeats that part, and `@` and a letter makes one. After `@_` it is
 * made without being shown, in the scope of the form's loop.
 *
 *     i  a small integer   j  one below 97   n  a number           l  a list, never empty
 *     t  three lists       c  a condition    d  a variable's digest
 *     s  statements        b  a loop's body  r  a block's body     k m w y z  literals
 *     I N L T M S H  a variable: integer, number, list, lists, map, set or heap
 *     J K W  a new loop's variable: integer, number or counter     v u  one in scope */
typedef struct {
    char sort;
    Op op;
    const char *text;
    unsigned features;
} ProgramForm;

enum { NEEDS_LOOP = 1 << 8, NEEDS_FUNCTION = 1 << 9, NEEDS_NUMBER = 1 << 10, IS_LEAF = 1 << 11 };

static const ProgramForm forms[] = {
    {'i', OP_SAME, "@k", IS_LEAF},
    {'i', OP_SAME, "@I", IS_LEAF},
    {'i', OP_SAME, "@v", IS_LEAF},
    {'i', OP_LENGTH, "len(@L)", IS_LEAF},
    {'i', OP_LENGTH, "len(@M)", PROGRAM_TABLES},
    {'i', OP_ADD, "(@i + @i)", 0},
    {'i', OP_SUBTRACT, "(@i - @i)", 0},
    {'i', OP_MULTIPLY, "(@i * @i)", 0},
    {'i', OP_REMAINDER, "(@i % @k)", 0},
    {'i', OP_QUOTIENT, "(@i // @k)", 0},
    {'i', OP_QUOTIENT, "(@i // @i)", PROGRAM_FAULTS},
    {'i', OP_XOR, "(@i xor @i)", 0},
    {'i', OP_AND_BITS, "(@i & @i)", 0},
    {'i', OP_MAX, "max(@i, @i)", 0},
    {'i', OP_FLOOR_REMAINDER, "(floor(@n) % @k)", PROGRAM_LEAKS},

    {'n', OP_SAME, "@N", IS_LEAF},
    {'n', OP_SAME, "@u", IS_LEAF},
    {'n', OP_SAME, "@w", IS_LEAF},
    {'n', OP_SAME, "@i", IS_LEAF},
    {'n', OP_ADD, "(@n + @n)", 0},
    {'n', OP_SUBTRACT, "(@n - @n)", 0},
    {'n', OP_MULTIPLY, "(@n * @n)", 0},
    {'n', OP_MULTIPLY, "(@n * @i)", 0},
    {'n', OP_MULTIPLY, "(@n^2)", 0},
    {'n', OP_DIVIDE_SAFELY, "(@n / (abs(@i) + 1))", PROGRAM_FRACTIONS},
    {'n', OP_DIVIDE, "(@n / @k)", PROGRAM_FRACTIONS},
    {'n', OP_DIVIDE, "(@n / @n)", PROGRAM_FRACTIONS | PROGRAM_FAULTS},
    {'n', OP_REMAINDER, "(@n % @w)", PROGRAM_LEAKS},
    {'n', OP_QUOTIENT, "(@n // @k)", PROGRAM_LEAKS},
    {'n', OP_MAX, "max(@n, @n)", 0},
    {'n', OP_MAX, "(-min(-@n, -@n))", PROGRAM_FRACTIONS},
    {'n', OP_ABS, "abs(@n)", 0},
    {'n', OP_ABS, "sqrt(@n^2)", PROGRAM_FRACTIONS},
    {'n', OP_CHOOSE, "(if @c then @n else @n)", 0},
    {'n', OP_ITEM, "@L[@i % len(@0)]", 0},
    {'n', OP_BARE_ITEM, "@l[@i]", PROGRAM_FAULTS},
    {'n', OP_CELL, "@T[@i % 3][-1]", 0},
    {'n', OP_GET, "get(@M, @i, @n)", PROGRAM_TABLES},
    {'n', OP_SUM, "sum(@l)", 0},
    {'n', OP_TOTAL, "sum(@2 for @J in 0..@i % 4)@_n", 0},
    {'n', OP_GREATEST, "max(@2 + 0 for @J in 0..@i % 4)@_n", 0},
    {'n', OP_FOLD, "fold((a, b) -> a*@N + b, @n, @l)", PROGRAM_LAMBDAS},
    {'n', OP_SPIN, "spin(@i % 5, @n)", 0},
    {'n', OP_CALL, "g(@i, @n, @l)", NEEDS_FUNCTION},
    {'n', OP_BLOCK, "do { @r; @n }", 0},

    {'c', OP_LESS, "@i < @i", IS_LEAF},
    {'c', OP_EQUAL, "@i == @i", IS_LEAF},
    {'c', OP_LESS, "@n < @n", PROGRAM_LEAKS},
    {'c', OP_EQUAL, "@l == @l", PROGRAM_LEAKS},
    {'c', OP_AND, "(@c and @c)", 0},
    {'c', OP_OR, "(@c or @c)", 0},
    {'c', OP_NOT, "(not @c)", 0},
    {'c', OP_MEMBER, "@i in @S", PROGRAM_TABLES},
    {'c', OP_HAS_KEY, "@i in @M", PROGRAM_TABLES},
    {'c', OP_MEMBER, "@n in @l", PROGRAM_LEAKS},

    {'l', OP_SAME, "@L", IS_LEAF},
    {'l', OP_SAME, "@L", 0},
    {'l', OP_LIST, "[@n, @n]", 0},
    {'l', OP_FILLED, "filled(@k, @n)", 0},
    {'l', OP_ITEM, "@T[@i % len(@0)]", 0},
    {'l', OP_COLLECT, "[@2 for @K in @L]@_n", PROGRAM_LAMBDAS},
    {'l', OP_REVERSE, "reverse(@l)", PROGRAM_LAMBDAS},
    {'l', OP_TAIL, "@L[len(@0) // 2..]", PROGRAM_LAMBDAS},
    {'l', OP_BUMP, "bump(@l, @i, @n)", 0},
    {'l', OP_BLOCK, "do { @r; @l }", 0},

    {'t', OP_SAME, "@T", IS_LEAF},
    {'t', OP_LIST, "[@l, @l, @l]", 0},
    {'t', OP_FILLED, "filled(@z, @l)", 0},

    {'d', OP_SAME, "@N", IS_LEAF},
    {'d', OP_SAME, "@I", IS_LEAF},
    {'d', OP_DIGEST, "digest(@L)", IS_LEAF},
    {'d', OP_DIGEST, "digest([digest(row) for row in @T])", IS_LEAF},
    {'d', OP_MAP_DIGEST, "sum((key + 100)*item for [key, item] in items(@M))", PROGRAM_TABLES},
    {'d', OP_SUM, "sum(@S)", PROGRAM_TABLES},
    {'d', OP_SUM, "sum(@H)", PROGRAM_TABLES},

    {'j', OP_REMAINDER, "@i % @y", IS_LEAF},

    {'s', OP_SEQUENCE, "@s; @s", 0},
    {'s', OP_SEQUENCE, "@s\n@s; @s", 0},
    {'s', OP_STORE, "@I = @j", IS_LEAF},
    {'s', OP_STORE, "@N = @n", IS_LEAF},
    {'s', OP_STORE, "@L = @l", IS_LEAF},
    {'s', OP_STORE, "@T = @t", IS_LEAF},
    {'s', OP_INCREASE, "@N += @n", IS_LEAF},
    {'s', OP_SCALE, "@N *= @i", IS_LEAF},
    {'s', OP_SWAP, "[@N, @N] = [@n, @n]", IS_LEAF},
    {'s', OP_SWAP, "[@L, @L] = [@l, @l]", IS_LEAF},
    {'s', OP_SWAP_ITEMS, "[@L[0], @0[-1]] = [@0[-1], @0[0]]", IS_LEAF},
    {'s', OP_PUT, "@L[@i % len(@0)] = @n", IS_LEAF},
    {'s', OP_PUT, "@T[@i % len(@0)] = @l", IS_LEAF},
    {'s', OP_BUMP_ROW, "@T[@I & 1] = bump(@0[@1 & 1], @i, @n)", IS_LEAF},
    {'s', OP_PUT_BACK, "@L = @T[1]; @s; @1[1] = @0", 0},
    {'s', OP_DROP_FIRST, "if len(@L) > 1 { @0 = @0[1..] }", IS_LEAF},
    {'s', OP_ADD_TO_ITEM, "@L[@i % len(@0)] += @n", IS_LEAF},
    {'s', OP_PUT_CELL, "@T[@i % 3][-1] = @n", IS_LEAF},
    {'s', OP_ADD_TO_CELL, "@T[@i % 3][-1] += @n", IS_LEAF},
    {'s', OP_PUSH, "if len(@L) < 9 { push(@0, @n) }", IS_LEAF},
    {'s', OP_PUSH_TO_ROW, "if len(@T[1]) < 9 { push(@0[1], @n) }", IS_LEAF},
    {'s', OP_POP, "if len(@L) > 1 { @N += pop(@0) }", IS_LEAF},
    {'s', OP_MAP_PUT, "@M[@i % 7] = @n", IS_LEAF | PROGRAM_TABLES},
    {'s', OP_MAP_ADD, "@M[@i % 7] += @n", IS_LEAF | PROGRAM_TABLES},
    {'s', OP_REMOVE, "if @I in @M { remove(@1, @0) }", IS_LEAF | PROGRAM_TABLES},
    {'s', OP_SET_PUSH, "push(@S, @j)", IS_LEAF | PROGRAM_TABLES},
    {'s', OP_REMOVE, "if @I in @S { remove(@1, @0) }", IS_LEAF | PROGRAM_TABLES},
    {'s', OP_HEAP_PUSH, "push(@H, @j)", IS_LEAF | PROGRAM_TABLES},
    {'s', OP_POP_LEAST, "if len(@H) > 0 { @I = pop(@0) }", IS_LEAF | PROGRAM_TABLES},
    {'s', OP_POP_LEAST, "if len(@S) > 0 { @I = pop(@0) }", IS_LEAF | PROGRAM_TABLES},
    {'s', OP_BRANCH, "if @c { @s }", 0},
    {'s', OP_BRANCH, "if @c { @s } else { @s }", 0},
    {'s', OP_FOR_RANGE, "for @J in 0..@i % 5 { @b }", 0},
    {'s', OP_FOR_RANGE, "for @J in 0..@i % 5 if @3 { @b }@_c", 0},
    {'s', OP_FOR_ITEMS, "for @K in @L { @b }", 0},
    {'s', OP_FOR_ITEMS, "for @J in @S { @b }", PROGRAM_TABLES},
    {'s', OP_FOR_ENTRIES, "for [@J, @K] in items(@M) { @b }", PROGRAM_TABLES},
    {'s', OP_WHILE, "@W = @k; while @0 > 0 { @0 -= 1; @b }", 0},
    {'s', OP_BREAK, "if @c { break }", NEEDS_LOOP},
    {'s', OP_CONTINUE, "if @c { continue }", NEEDS_LOOP},
    {'s', OP_RETURN, "if @c and @c { return @n }", NEEDS_NUMBER},
};

static const ProgramForm function_body = {'n', OP_BLOCK, "@s; @n + @d", 0};
static const ProgramForm main_loop = {'s', OP_FOR_RANGE, "for @J in 0..@m { @b }", 0};
static const ProgramForm main_block = {'n', OP_BLOCK,
                                       "@s; @!; @s; @d + @d + @d + @d + @d + @d + @d + @d", 0};

/* The interpreter has its own copy of these. */
static const char library[] = "digest(L) = sum((p + 1)*L[p] for p in 0..len(L)-1)\n"
                              "bump(L, p, v) = do { L[p % len(L)] += v; L }\n"
                              "spin(n, a) = if n <= 0 then a else spin(n - 1, 3a + n)\n";
static const char arguments[] = "i = 2; x = 5; A = [1, 2, 3]; ";
static const char variables[] = "j = 3; y = 7; z = 1; B = A; T = filled(3, [0, 1]); U = T; ";
static const char tables[] = "M = {:}; S = {}; H = heap([]); ";

typedef struct {
    uint64_t *seed;
    unsigned features, depth;
    unsigned integers, numbers, counters; /* how many loop variables of each kind are in scope */
    unsigned turns;
} ProgramMaker;

static const char integer_names[] = "klmnoh", number_names[] = "pqrsfd", counter_names[] = "tuvwce";

static ProgramNode *leaf(Op op, uint64_t number) {
    ProgramNode *node = memory_zeroed(1, sizeof *node);
    *node = (ProgramNode){op, .number = number};
    return node;
}

static ProgramNode *any_of(const ProgramMaker *maker, const char *names, size_t count) {
    return leaf(OP_VARIABLE, (uint64_t)names[random_below(maker->seed, count)]);
}

/* NULL if the sort has forms. */
static ProgramNode *make_leaf(const ProgramMaker *maker, char sort) {
    static const uint64_t large[] = {1000, 1000000007, 4294967296, 3037000500, INT64_MAX};
    static const char *const named[] = {"Iij", "Nxyz", "LAB", "TTU", "MM", "SS", "HH"};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        if (named[i][0] == sort)
            return any_of(maker, named[i] + 1, strlen(named[i]) - 1);
    switch (sort) {
    case 'k':
        return leaf(OP_LITERAL, 1 + random_below(maker->seed, 7));
    case 'w':
        return leaf(OP_LITERAL, large[random_below(maker->seed, sizeof large / sizeof *large)]);
    case 'm':
    case 'y':
    case 'z':
        return leaf(OP_LITERAL, sort == 'm' ? maker->turns - 1 : sort == 'y' ? 97 : 3);
    case 'J':
        return any_of(maker, integer_names + maker->integers, 1);
    case 'K':
        return any_of(maker, number_names + maker->numbers, 1);
    case 'W':
        return any_of(maker, counter_names + maker->counters, 1);
    case 'v':
        return maker->integers ? any_of(maker, integer_names, maker->integers)
                               : make_leaf(maker, 'I');
    case 'u':
        return maker->numbers ? any_of(maker, number_names, maker->numbers) : make_leaf(maker, 'N');
    default:
        return NULL;
    }
}

static ProgramNode *make_form(ProgramMaker maker, const ProgramForm *form);

static ProgramNode *make(ProgramMaker maker, char sort) {
    ProgramNode *node = make_leaf(&maker, sort);
    if (node)
        return node;
    const bool must_end = maker.depth == 0 && sort != 'd';
    maker.depth -= maker.depth > 0;
    for (;;) {
        const ProgramForm *form = &forms[random_below(maker.seed, sizeof forms / sizeof *forms)];
        if (form->sort == sort && !(form->features & ~(maker.features | IS_LEAF)) &&
            (!must_end || form->features & IS_LEAF))
            return make_form(maker, form);
    }
}

static ProgramNode *make_part(ProgramMaker maker, const ProgramForm *form, char sort,
                              bool is_inside) {
    if (is_inside || sort == 'b') {
        maker.integers += strstr(form->text, "@J") != NULL;
        maker.numbers += strstr(form->text, "@K") != NULL;
        maker.counters += strstr(form->text, "@W") != NULL;
    }
    if (sort == 'b')
        maker.features |= NEEDS_LOOP;
    if (sort == 'r')
        maker.features = (maker.features & ~(unsigned)(NEEDS_LOOP | NEEDS_NUMBER)) |
                         (form->sort == 'n' ? NEEDS_NUMBER : 0);
    if (sort == '!')
        return make_form(maker, &main_loop);
    if (form == &main_loop && sort == 'b')
        return make_form(maker, &(ProgramForm){'s', OP_SEQUENCE, "@s; @s; @s; @s", 0});
    return sort == 'b' || sort == 'r' ? make(maker, 's') : make(maker, sort);
}

static ProgramNode *make_form(ProgramMaker maker, const ProgramForm *form) {
    ProgramNode *node = leaf(form->op, 0);
    node->form = form->text;
    for (const char *at = form->text; (at = strchr(at, '@'));) {
        const bool is_inside = *++at == '_';
        const char sort = at[is_inside];
        if (sort < '0' || sort > '9')
            node->parts[node->count++] = make_part(maker, form, sort, is_inside);
    }
    return node;
}

static void write_node(const ProgramNode *node, Text *text) {
    if (node->op == OP_LITERAL)
        text_printf(text, "%llu", (unsigned long long)node->number);
    if (node->op == OP_VARIABLE)
        text_printf(text, "%c", (char)node->number);
    size_t next = 0;
    for (const char *at = node->form; at && *at; at++) {
        if (*at != '@')
            text_append_bytes(text, at, 1);
        else if (*++at == '_')
            at++, next++;
        else
            write_node(node->parts[*at >= '0' && *at <= '9' ? (size_t)(*at - '0') : next++], text);
    }
}

static void free_node(ProgramNode *node) {
    for (size_t i = 0; i < node->count; i++)
        free_node(node->parts[i]);
    memory_free(node);
}

static void write_block(const ProgramNode *node, unsigned features, const char *first, Text *text) {
    text_printf(text, "do { %s%s%s", first, variables, features & PROGRAM_TABLES ? tables : "");
    write_node(node, text);
    text_append(text, " }");
}

RandomBlock random_block(uint64_t *seed, unsigned features, unsigned turns) {
    RandomBlock program = {.status = STATUS_REFUSED};
    mpq_init(program.value);
    while (program.status == STATUS_REFUSED) {
        ProgramMaker maker = {seed, features | NEEDS_NUMBER, 2, .turns = turns};
        ProgramNode *function = make_form(maker, &function_body);
        maker.features = features | NEEDS_FUNCTION;
        maker.depth += (unsigned)random_below(seed, 3);
        ProgramNode *block = make_form(maker, &main_block);
        program.status = interpret_program(function, block, program.value);
        if (program.status != STATUS_REFUSED) {
            text_printf(&program.definitions, "%sg(i, x, A) = ", library);
            write_block(function, features, "", &program.definitions);
            write_block(block, features, arguments, &program.expression);
        }
        free_node(function);
        free_node(block);
    }
    return program;
}

void random_block_free(RandomBlock *program) {
    text_free(&program->definitions);
    text_free(&program->expression);
    mpq_clear(program->value);
}
