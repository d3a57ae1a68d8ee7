AC_INIT([combi], [1.0.0])
AC_CONFIG_SRCDIR([lib/base/context.h])
AC_CONFIG_AUX_DIR([build-aux/autotools])
AC_CONFIG_MACRO_DIRS([build-aux/autotools])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy])
LT_INIT([pic-only])

AC_CHECK_SIZEOF([long])
AC_CHECK_TYPE([unsigned __int128], [have_int128=yes], [have_int128=no])
AS_IF([test "$ac_cv_sizeof_long" != 8 || test "$have_int128" != yes],
  [AC_MSG_ERROR([combi needs a 64-bit target, and GCC or Clang])])

dnl COMBI_REQUIRE(header, library, function, package, variable that gets the linker flag)
AC_DEFUN([COMBI_REQUIRE],
  [AC_CHECK_HEADER([$1], [], [AC_MSG_ERROR([$1 is missing: install the package $4])],
     [#include <stdio.h>])
   AC_CHECK_LIB([$2], [$3], [$5="-l$2 $$5"],
     [AC_MSG_ERROR([lib$2 is missing or too old: install the package $4])])])

AC_SEARCH_LIBS([log1p], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
COMBI_REQUIRE([gmp.h], [gmp], [__gmpz_roinit_n], [libgmp-dev], [LIBS])
COMBI_REQUIRE([mpfr.h], [mpfr], [mpfr_rootn_ui], [libmpfr-dev], [LIBS])
dnl Only the REPL loads readline, when it starts: linking it would slow every run by a sixth.
COMBI_REQUIRE([readline/readline.h], [readline], [rl_check_signals], [libreadline-dev], [not_linked])

dnl COMBI_OPTIONAL(option, header, macro, package). The library is loaded on first use, so that it
dnl costs nothing at start-up; only its header is needed here.
AC_DEFUN([COMBI_OPTIONAL],
  [AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not use $4])], [], [with_$1=check])
   AS_IF([test "$with_$1" != no],
     [AC_CHECK_HEADER([$2], [AC_DEFINE([$3], [1], [Define to use $4.])],
        [AS_IF([test "$with_$1" = yes],
           [AC_MSG_ERROR([$2 is missing: install the package $4])],
           [AC_MSG_NOTICE([going on without $4, on a slower route])])])])])

COMBI_OPTIONAL([ecm], [ecm.h], [HAVE_ECM], [libecm-dev])
COMBI_OPTIONAL([primecount], [primecount.h], [HAVE_PRIMECOUNT], [libprimecount-dev])

AC_CHECK_LIB([criterion], [criterion_initialize], [have_criterion=yes],
  [AC_MSG_WARN([make check needs Criterion: install the package libcriterion-dev])])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNING_CFLAGS="-Wall -Wextra -Wconversion"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile combi.pc:lib/combi.pc.in])
AC_OUTPUT
