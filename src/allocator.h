/* GMP's allocator, through which the library gets all its memory. GMP cannot recover from a failed
 * request, so running out ends the process, with a message and status 4. */
#ifndef COMBI_ALLOCATOR_H
#define COMBI_ALLOCATOR_H

/* Call before anything is allocated. */
void allocator_install(void);
void allocator_set_limit(double bytes);
/* Gives freed memory back to the system, before a time of idleness. */
void allocator_trim(void);
/* In bytes, by all threads. */
double allocator_in_use(void);

#endif
