// Included first in each unit of a build whose steps are counted. It has std::string compiled into
// the program, where its loops count. _GLIBCXX_ASSERTIONS would too, but could abort the program.
#if defined(__cplusplus) && defined(__has_include)
#if __has_include(<bits/c++config.h>)
#include <bits/c++config.h>
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE -1
#endif
#endif
