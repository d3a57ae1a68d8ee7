/* The parsed form of a statement. It does not change once eval/resolve.c has given names their slots. */
#ifndef COMBI_SYNTAX_TREE_H
#define COMBI_SYNTAX_TREE_H

#include "syntax/symbol.h"
#include "value/value.h"

/* A piece of input. Statements keep it alive, for their diagnostics. */
struct Source {
    Object object;
    char *name; /* a file's name, "-e", "stdin" */
    char *text;
    size_t length;
    size_t first_line; /* the number of its first line */
    struct Position {
        size_t offset, line, column;
    } * marks; /* at even steps, as far as diagnostics have reached: none counts from the start */
    size_t mark_count, mark_capacity;
};

/* The comment on each gives its children. */
typedef enum {
    NODE_CONSTANT, /* none; `constant` is a number, a truth value or a text */
    NODE_NAME,     /* none; `symbol`. `_` is read as `ans` */
    NODE_LOCAL,    /* none; a NODE_NAME that was resolved to `slot` */
    NODE_FIELD,    /* none; $slot */
    NODE_SUM,      /* two or more, joined by JOIN_ADD and JOIN_SUBTRACT */
    NODE_PRODUCT,  /* two or more, joined by JOIN_MULTIPLY to JOIN_REMAINDER */
    NODE_COMPARE,  /* two or more, joined by JOIN_EQUAL to JOIN_IN */
    NODE_AND,      /* two or more */
    NODE_OR,       /* two or more */
    NODE_XOR,      /* two or more */
    NODE_NOT,      /* the operand */
    NODE_NEGATE,   /* the operand */
    NODE_POWER,    /* base, exponent */
    NODE_MOD,      /* value, modulus */
    NODE_OPERATOR, /* the operand of ! or !!; `symbol` is the built-in factorial or doublefactorial */
    NODE_CALL,     /* the arguments; `symbol` */
    NODE_INDEX,    /* sequence, index */
    NODE_RANGE,    /* first, last or NULL, step or NULL */
    NODE_IF,       /* condition, then, else */
    NODE_LIST,     /* the items. A comprehension is a bare NODE_GENERATOR with `bracketed` set */
    /* NODE_BINDINGs, then the body. One that covers a generator is the generator's parent. */
    NODE_WHERE,
    NODE_BINDING,   /* the value; `symbol`, `slot` */
    NODE_GENERATOR, /* NODE_FOR and NODE_FILTER clauses from left to right, then the item */
    NODE_FOR,       /* pattern (a NODE_NAME, or a NODE_LIST of patterns), sequence */
    NODE_FILTER,    /* the condition */
} NodeKind;

typedef enum {
    JOIN_NONE,
    JOIN_ADD,
    JOIN_SUBTRACT,
    JOIN_MULTIPLY,
    JOIN_DIVIDE,
    JOIN_FLOOR_DIVIDE,
    JOIN_REMAINDER,
    JOIN_EQUAL,
    JOIN_UNEQUAL,
    JOIN_LESS,
    JOIN_LESS_EQUAL,
    JOIN_GREATER,
    JOIN_GREATER_EQUAL,
    JOIN_IN,
} Join;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    Join join; /* the operator between this node and its left sibling; JOIN_NONE on the first */
    uint32_t count;
    uint32_t slot;
    Value constant;
    Symbol *symbol;
    Span span;
    uint32_t height; /* of the tree below it; 1 for a leaf */
    bool bracketed;
    bool cancels; /* see eval/cancel.h */
    Node *children[];
};

typedef enum {
    STATEMENT_PRINT,  /* body */
    STATEMENT_CHECK,  /* body: a condition, or a generator of them */
    STATEMENT_ASSIGN, /* symbol = body */
    /* head = body. The head is a NODE_CALL of `symbol`. Each of its children is a NODE_NAME, a
     * NODE_CONSTANT (negative ones too), or a NODE_LIST of such patterns. */
    STATEMENT_DEFINE,
} StatementKind;

/* Release it as value_object(VALUE_OBJECT, statement). No path in it is longer than MAX_NESTING
 * times a small constant. */
typedef struct {
    Object object;
    StatementKind kind;
    Symbol *symbol;
    Node *head, *body;
    Span span;
    Source *source;
    bool mentions_fields; /* $0, $1, ... */
    uint32_t depth;       /* at least the longest path in the tree */
    struct Arena *arena;  /* holds the nodes and their constants */

    /* Filled in by eval/resolve.c. */
    bool resolved;
    uint32_t frame_size;
    Symbol **mentions; /* the global names that it uses, each once; freed with the statement */
    size_t mention_count;
} Statement;

#endif
