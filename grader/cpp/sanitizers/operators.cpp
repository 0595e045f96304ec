// Linked into a sanitized program that replaces some forms of `new` or `delete`. The standard has
// the other forms call those, but the sanitizer's would use its own heap, and then see a mismatch.
// replacements.py defines OWN_ and the mangled name of each form that the program has.
//
// It is compiled with whatever flags link the program, which may name any standard.
#include <stdlib.h>

#include <new>

#if __cplusplus >= 201103L
#define NOEXCEPT noexcept
#define MAY_THROW
#else
#define NOEXCEPT throw()
#define MAY_THROW throw(std::bad_alloc)
#endif
#ifdef __EXCEPTIONS
#define OR_NULL(call) try { return call; } catch (...) { return 0; }
#define GIVE_UP throw std::bad_alloc()
#else
#define OR_NULL(call) return call;
#define GIVE_UP abort()
#endif

typedef const std::nothrow_t &Nothrow;

#ifndef OWN__Znwm
void *operator new(size_t size) MAY_THROW {
    if (void *block = malloc(size ? size : 1)) return block;
    GIVE_UP;
}
#endif
#ifndef OWN__Znam
void *operator new[](size_t size) MAY_THROW { return operator new(size); }
#endif
#ifndef OWN__ZnwmRKSt9nothrow_t
void *operator new(size_t size, Nothrow) NOEXCEPT { OR_NULL(operator new(size)) }
#endif
#ifndef OWN__ZnamRKSt9nothrow_t
void *operator new[](size_t size, Nothrow) NOEXCEPT { OR_NULL(operator new[](size)) }
#endif

#ifndef OWN__ZdlPv
void operator delete(void *block) NOEXCEPT { free(block); }
#endif
#ifndef OWN__ZdaPv
void operator delete[](void *block) NOEXCEPT { operator delete(block); }
#endif
#ifndef OWN__ZdlPvm
void operator delete(void *block, size_t) NOEXCEPT { operator delete(block); }
#endif
#ifndef OWN__ZdaPvm
void operator delete[](void *block, size_t) NOEXCEPT { operator delete[](block); }
#endif
#ifndef OWN__ZdlPvRKSt9nothrow_t
void operator delete(void *block, Nothrow) NOEXCEPT { operator delete(block); }
#endif
#ifndef OWN__ZdaPvRKSt9nothrow_t
void operator delete[](void *block, Nothrow) NOEXCEPT { operator delete[](block); }
#endif
