AC_INIT([combi], [1.1.0])
AC_CONFIG_SRCDIR([lib/base/context.h])
AC_CONFIG_AUX_DIR([build-aux/autotools])
AC_CONFIG_MACRO_DIRS([build-aux/autotools])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
AC_CHECK_TOOL([OBJCOPY], [objcopy], [:])
LT_INIT([pic-only])

AC_ARG_ENABLE([all-static],
  [AS_HELP_STRING([--enable-all-static], [link every library, modules too, into the program])])
AS_IF([test "$enable_all_static" = yes], [static_flag=-static])
AM_CONDITIONAL([ALL_STATIC], [test "$enable_all_static" = yes])

dnl macOS declares lgamma_r only for _REENTRANT.
AC_SUBST([PLATFORM_CPPFLAGS], [-D_GNU_SOURCE])
AS_CASE([$host_os], [darwin*], [PLATFORM_CPPFLAGS='-D_DARWIN_C_SOURCE -D_REENTRANT'])

AC_CHECK_SIZEOF([long])
AC_CHECK_TYPE([unsigned __int128], [have_int128=yes], [have_int128=no])
AS_IF([test "$ac_cv_sizeof_long" != 8 || test "$have_int128" != yes],
  [AC_MSG_ERROR([combi needs a 64-bit target, and GCC or Clang])])

dnl Modules are shared objects even under --disable-shared, which so concerns libcombi alone.
dnl Otherwise the objects for its shared form serve its archive too, and are compiled only once.
AS_IF([test "$enable_all_static" = yes || test "$enable_shared" = no],
  [AM_LIBTOOLFLAGS=--tag=disable-shared library_tag=--tag=disable-shared],
  [AM_LIBTOOLFLAGS=--tag=disable-static])
AC_SUBST([AM_LIBTOOLFLAGS])
AC_SUBST([library_tag])
enable_shared=$can_build_shared

dnl COMBI_LINK(header, function, choices of libraries, further flags): sets $found to the first
dnl choice that links, or to nothing. Later choices add what a static library depends on.
AC_DEFUN([COMBI_LINK],
  [found= usual_libs=$LIBS usual_cflags=$CFLAGS
   CFLAGS="$CFLAGS $4"
   for choice in $3; do
     LIBS="$choice $usual_libs"
     AC_LINK_IFELSE([AC_LANG_SOURCE([[#include <stdio.h>
                                      #include <$1>
                                      void (*volatile used)(void) = (void (*)(void))$2;
                                      int main(void) { return !used; }]])],
       [found=$choice; break])
   done
   LIBS=$usual_libs CFLAGS=$usual_cflags])

dnl COMBI_REQUIRE(name, package, header, a function of the oldest version that will do, choices)
AC_DEFUN([COMBI_REQUIRE],
  [AC_MSG_CHECKING([for $1])
   COMBI_LINK([$3], [$4], [$5], [$static_flag])
   AC_MSG_RESULT([${found:-no}])
   AS_IF([test -z "$found"], [AC_MSG_ERROR([$1 is missing: install the package $2])])])

AC_SEARCH_LIBS([log1p], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([dlopen], [dl])
COMBI_REQUIRE([GMP 6.2 or later], [libgmp-dev], [gmp.h],
  [mpz_roinit_n; _Static_assert(__GNU_MP_RELEASE >= 60200, "too old")], [-lgmp])
LIBS="$found $LIBS"
dnl Words go to GMP as limbs, and to printf as longs. On macOS those types differ, in name only.
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#include <gmp.h>
                                    #include <stdint.h>
                                    extern mp_limb_t word; extern uint64_t word;]])],
  [], [PLATFORM_CPPFLAGS="$PLATFORM_CPPFLAGS -D_LONG_LONG_LIMB" needless_warnings=-Wno-format])
COMBI_REQUIRE([MPFR 4.0 or later], [libmpfr-dev], [mpfr.h], [mpfr_rootn_ui], [-lmpfr])
LIBS="$found $LIBS"
COMBI_REQUIRE([GNU readline 7.0 or later], [libreadline-dev], [readline/readline.h],
  [rl_check_signals], [-lreadline '-lreadline -ltinfo' '-lreadline -lncurses'])
AC_SUBST([READLINE_LIBS], [$found])

dnl COMBI_MODULE(name, package, header, function, choices): see lib/base/module.h. A library that
dnl cannot go into a shared object, such as a static one, is linked straight into the programs.
AC_DEFUN([COMBI_MODULE],
  [AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do not use $2])], [], [with_$1=check])
   AC_MSG_CHECKING([for $1])
   found= way=ABSENT outcome="no: install the package $2"
   AS_IF([test "$with_$1" = no], [outcome="not wanted"],
     [COMBI_LINK([$3], [$4], [$5], [$static_flag])])
   libraries=$found
   AS_IF([test -n "$libraries" && test "$enable_all_static" != yes],
     [COMBI_LINK([$3], [$4], ["$libraries"], [$lt_prog_compiler_pic -shared])], [found=])
   AS_IF([test -n "$found"],
     [way=LOADED outcome="yes, loaded on first use"
      LOADED_MODULES="$LOADED_MODULES modules/lib$1-module.la"
      $1_LDFLAGS="\$(loaded_module_flags) $libraries"],
     [test -n "$libraries"],
     [way=LINKED outcome="yes, linked into the program"
      LINKED_MODULES="$LINKED_MODULES modules/lib$1-module.la"
      LINKED_SYMBOLS="$LINKED_SYMBOLS -Wl,-u,combi_module_$1"
      linked_libs="$linked_libs $libraries"
      $1_LDFLAGS=$libraries])
   AC_MSG_RESULT([$outcome])
   AS_IF([test "$way" = ABSENT && test "$with_$1" = yes],
     [AC_MSG_ERROR([$1 is missing: install the package $2])])
   AC_SUBST([$1_LDFLAGS])
   module_table="$module_table $way($1, \"$2\")"
   module_summary="$module_summary$as_nl  $1: $outcome"])

COMBI_MODULE([ecm], [libecm-dev], [ecm.h], [ecm_factor], [-lecm '-lecm -lprimesieve -lstdc++'])
COMBI_MODULE([primecount], [libprimecount-dev], [primecount.h], [primecount_pi],
  [-lprimecount '-lprimecount -lprimesieve -lstdc++ -fopenmp' '-lprimecount -lprimesieve -lc++'])
COMBI_MODULE([flint], [libflint-dev], [flint/fmpz_mpoly.h], [fmpz_mpoly_gcd_cofactors], [-lflint])

dnl This module is a program. Its header lies among GCC's own, where another compiler does not look.
AC_ARG_WITH([gccjit], [AS_HELP_STRING([--without-gccjit], [do not compile loops to machine code])],
  [], [with_gccjit=check])
dnl The code that is made for it takes a short field for the low end of a word.
AC_C_BIGENDIAN([with_gccjit=no], [:])
AC_MSG_CHECKING([for gccjit])
gcc_version=$(gcc -dumpversion 2>/dev/null)
package=libgccjit-${gcc_version%%.*}-dev
found= way=ABSENT outcome="no: install the package $package"
AS_IF([test "$with_gccjit" = no || test "$enable_all_static" = yes], [outcome="not wanted"],
  [gccjit_CPPFLAGS="-idirafter $(gcc -print-file-name=include 2>/dev/null || echo .)"
   COMBI_LINK([libgccjit.h], [gcc_jit_version_major], [-lgccjit], [$gccjit_CPPFLAGS])])
AS_IF([test -n "$found"], [way=PROGRAM outcome="yes, run on first use"],
  [test "$with_gccjit" = yes], [AC_MSG_ERROR([gccjit is missing: install the package $package])])
AC_MSG_RESULT([$outcome])
AC_SUBST([gccjit_CPPFLAGS])
AM_CONDITIONAL([HAVE_GCCJIT], [test -n "$found"])
module_table="$module_table $way(gccjit, \"$package\")"
module_summary="$module_summary$as_nl  gccjit: $outcome"

AC_DEFINE_UNQUOTED([MODULE_TABLE(LOADED, LINKED, ABSENT, PROGRAM)], [$module_table],
  [Each module's name and package, by how it is reached.])
AC_SUBST([LOADED_MODULES])
AC_SUBST([LINKED_MODULES])
AC_SUBST([LINKED_SYMBOLS])
AC_SUBST([STATIC_LIBS], ["${static_flag:+$linked_libs} $LIBS"])

AC_CHECK_LIB([criterion], [criterion_initialize], [have_criterion=yes],
  [AC_MSG_WARN([make check needs Criterion: install the package libcriterion-dev])])
AM_CONDITIONAL([HAVE_CRITERION], [test "$have_criterion" = yes])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
dnl Constants are enumerators, and many enter estimates, which are doubles.
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[#if !__has_warning("-Wenum-float-conversion")
                                    #error
                                    #endif]])],
  [needless_warnings="$needless_warnings -Wno-enum-float-conversion"])
WARNING_CFLAGS="-Wall -Wextra -Wconversion $needless_warnings"
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([assertions],
  [AS_HELP_STRING([--enable-assertions], [check invariants while running, for tests])])
AS_IF([test "$enable_assertions" != yes], [AC_SUBST([ASSERTION_CPPFLAGS], [-DNDEBUG])])

AC_CONFIG_FILES([Makefile combi.pc:lib/combi.pc.in])
AC_OUTPUT
AC_MSG_NOTICE([optional libraries:$module_summary])
