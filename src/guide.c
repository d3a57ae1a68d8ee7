#include "guide.h"

const Entry guide_articles[] = {
    {.name = "mod",
     .aliases = "% MOD",
     .summary = "the exact value reduced, without building it",
     .description =
         "`E mod m` is the value of E reduced to `0..m-1`, for any positive integer m and however "
         "large E is. A fraction a/b becomes a times the inverse of b, and only the final value "
         "needs one. It maps over a list.\n\n"
         "`mod` binds more loosely than arithmetic, so `1e9+7` needs no brackets. `%` binds as "
         "tightly as `*`, and gives the remainder of a fraction too.\n",
     .examples = "> 2^100 mod 1e9+7\n976371285\n> 14!/7!^2 mod 7\n2\n> 7/2 % 2\n3/2\n"},
    {.name = "operators",
     .aliases = "+ - * / // ^ ** ! !! == != < <= > >= and or not true false | & << >> precedence",
     .summary = "all of them, loosest first",
     .description = "    E for k in L if c           a generator\n"
                    "    E where a = 1, b = a+1      local names\n"
                    "    if c then a else b,  x -> E\n"
                    "    or,  and,  not\n"
                    "    ==  !=  <  <=  >  >=  in    they chain: 0 <= k < n\n"
                    "    mod\n"
                    "    a..b   a..b by s   a..      ranges, inclusive\n"
                    "    |,  xor,  &,  <<  >>         on bits, as in Python\n"
                    "    +  -\n"
                    "    *  /  //  %                 // and % round down\n"
                    "    -x\n"
                    "    ^  **                       groups to the right\n"
                    "    n!  n!!  f(x)  L[i]\n\n"
                    "A number, `)` or `!` that touches a name or `(` multiplies it. `true` and "
                    "`false` count as 1 and 0.\n",
     .examples = "> n!/(k!(n-k)!) where n = 5, k = 2\n10\n> -2^2\n-4\n"},
    {.name = "numbers",
     .aliases = "literals",
     .summary = "how to write them",
     .description =
         "Every literal is exact: `1e9+7` is an integer and `0.1` is 1/10. There are also "
         "`0xff`, `0b101` and `1_000_000`. Outside brackets, groups of three digits may "
         "be split by commas or spaces. An irrational result is shown to 20 digits; "
         "`approx` gives more.\n",
     .examples = "> 0.1 + 0.2\n3/10\n> 1,000,000 + 0xff\n1000255\n"},
    {.name = "for",
     .aliases = "in by with .. ranges generators",
     .summary = "loops, ranges and lists",
     .description =
         "`E for k in L` gives E for each item of a range, list or family. Further `for` and `if` "
         "clauses nest from left to right, and `for [p, e] in factor(n)` unpacks. As a statement "
         "it prints a line for each item, in square brackets it makes a list, and inside `sum`, "
         "`prod`, `count`, `min`, `max`, `first`, `any` or `all` it runs in constant memory.\n\n"
         "`a..b` includes both ends, `a..b by s` takes steps of s, and `a..` has no end. Indices "
         "start at 0, and -1 is the last.\n",
     .examples = "> [k^2 for k in 1..9 if k % 2 == 1]\n[1, 9, 25, 49, 81]\n"
                 "> first(n for n in 1.. if n! > 1e9)\n13\n"},
    {.name = "definitions",
     .aliases = "= ans _ if then else where variables",
     .summary = "variables, functions and local names",
     .description =
         "`x = E` binds x to E with the definitions of that moment. What is huge waits until it is "
         "asked for, so `x = 1e9!` costs nothing. `ans` and `_` name the last result, and `E where "
         "a = 1, b = a+1` binds names for E alone.\n\n"
         "`f(n) = E` defines a function, whose body sees the current definitions. Base cases such "
         "as `f(0) = 1` or `f(n, n) = 1` are tried first, in the order given. A recursive function "
         "remembers its values. Any built-in name may be taken for your own.\n",
     .examples = "> f(0) = 0; f(1) = 1; f(n) = f(n-1) + f(n-2); f(90)\n2880067194370816120\n"
                 "> step(n) = if n % 2 == 0 then n/2 else 3n+1; step(27)\n82\n"},
    {.name = "blocks",
     .aliases = "do while break continue return += -= *= { }",
     .summary = "programs: variables, loops and tables in one expression",
     .keywords = "dynamic programming, array, assignment",
     .description =
         "`do { ... }` holds statements, split by `;` or new lines, and has the value of the last, "
         "or "
         "of a `return`.\n\n"
         "    x = E    x += E    [a, b] = [b, a]    T[i][j] = E\n"
         "    for k in 1..n { ... }    while c { ... }    break    continue\n"
         "    if c { ... } else if d { ... } else { ... }\n"
         "    push(L, x)    remove(L, x)    pop(L)\n\n"
         "Nothing outside a block changes, so a function must return a table that it updates. "
         "Under "
         "`mod` its tables hold residues, and under `approx` intervals. Without `do`, the same "
         "statements act on your variables.\n",
     .examples = "> do { s = 1; for k in 1..1000 { s *= k }; s } mod 1e9+7\n641419708\n"},
    {.name = "containers",
     .aliases = "sets maps texts slices",
     .summary = "sets, maps, texts and slices",
     .keywords = "dictionary, hash table, string",
     .description =
         "`{1, 2}` is a set, `{1: 10}` a map, `{}` and `{:}` the empty ones, and `\"abc\"` a text. "
         "Each is walked in order, and has `len` and `in`. Braces take a generator too. `L[a..b]` "
         "is a slice, with both ends, and `L[a..]` runs to the end.\n",
     .examples = "> {k: k^2 for k in 1..3}[2]\n4\n> \"MISSISSIPPI\"[1..3]\nISS\n"},
    {.name = "->",
     .aliases = "lambda",
     .summary = "functions as values",
     .description =
         "`x -> x^2` and `(a, b) -> a + b` may be passed, stored in a variable and called "
         "by its name. So may any function, by its own name.\n",
     .examples = "> twice(f, x) = f(f(x)); twice(x -> x^2, 3)\n81\n"},
    {.name = "check",
     .aliases = "",
     .summary = "test a claim on many cases, or prove it",
     .keywords = "proof, identity, counterexample",
     .description = "`check C for n in L` prints `ok` and the number of cases, or else the first "
                    "counterexample with both of its sides. A failed check gives exit status 1.\n\n"
                    "Over a range with no end, as in `for n in 0..`, it tries to prove an equation "
                    "whose sides `closedform` can read. Without a proof it says why, and searches "
                    "on.\n",
     .examples = "> check sum(binom(n, k) for k in 0..n) == 2^n for n in 0..20\nok (21 cases)\n"},
    {.name = "rows",
     .aliases = "$ $0 $1",
     .summary = "run a program once for each line of input",
     .description =
         "A program that mentions `$1`, `$2` and so on runs once for each line of standard input; "
         "`$0` is the list of all fields. Statements before the first such mention run only once. "
         "The fields that it uses are numbers, split at blanks or at the character given with "
         "`-F`, and may be "
         "quoted. Blank lines and `#` lines are skipped, and `--skip N` passes a header.\n",
     .examples = "$ printf '5 2\\n10 3\\n' | combi -e 'binom($1, $2)'\n10\n120\n"},
    {.name = "data",
     .aliases = "",
     .summary = "read a whole file as a list of rows",
     .description =
         "`--data T=FILE`, or `:data T FILE` in the REPL, binds T to the rows of a file, each a "
         "list "
         "of its fields; `-` is standard input. Lines are split and skipped as `rows` says. A "
         "field "
         "that is no number is a text. `--fields` prints a list, or a list of lists, in the same "
         "form.\n",
     .examples =
         "$ printf '3\\n7 4\\n' | combi --data T=- -e 'T; column(T, 0)'\n[[3], [7, 4]]\n[3, 7]\n"},
};
const size_t guide_article_count = sizeof guide_articles / sizeof *guide_articles;

const Entry guide_topics[] = {
    {.name = "core", .summary = "factorials, binomials, sums and everyday arithmetic"},
    {.name = "modular", .summary = "inverses, towers and valuations"},
    {.name = "approximate", .summary = "rounding and real functions"},
    {.name = "primes", .summary = "primes, factors and divisors"},
    {.name = "digits", .summary = "digits, bits and bases"},
    {.name = "lists", .summary = "sets, maps, texts, tables, sorting and plotting"},
    {.name = "counting", .summary = "the classical sequences and triangles"},
    {.name = "games", .summary = "Nim and other impartial games"},
    {.name = "series", .summary = "generating functions and recurrences"},
    {.name = "algebra", .summary = "symbols, polynomials and rational functions"},
    {.name = "matrices", .summary = "determinants, linear equations and Markov chains"},
    {.name = "families", .summary = "subsets, permutations and partitions, one by one"},
    {.name = "symmetry", .summary = "permutations, their groups, and counting up to symmetry"},
    {.name = "graphs", .summary = "paths, matchings, colourings and trees in a graph"},
};
const size_t guide_topic_count = sizeof guide_topics / sizeof *guide_topics;
