"""These tables give the header and the first standard of the library names that beginners use."""

from __future__ import annotations

_SINCE = {
    1998: {
        "algorithm": "copy count count_if fill find for_each max max_element min min_element "
        "next_permutation reverse sort swap",
        "cassert": "assert",
        "climits": "INT_MAX INT_MIN",
        "cmath": "ceil fabs floor pow sqrt",
        "cstdio": "fflush getchar printf putchar puts scanf",
        "cstdlib": "EXIT_FAILURE EXIT_SUCCESS abs atoi exit free malloc rand srand system",
        "cstring": "memcpy memset strcmp strcpy strlen",
        "ctime": "clock time",
        "fstream": "fstream ifstream ofstream",
        "iomanip": "setfill setprecision setw",
        "iostream": "cerr cin cout endl flush ostream",
        "numeric": "accumulate",
        "sstream": "istringstream ostringstream stringstream",
        "string": "getline string",
        "utility": "make_pair pair",
        **{name: name for name in ("bitset", "deque", "list", "map", "queue", "set", "stack")},
        "vector": "vector",
    },
    2011: {
        "algorithm": "all_of any_of none_of",
        "cstdint": "int64_t uint8_t uint32_t uint64_t",
        "functional": "function",
        "memory": "make_shared shared_ptr unique_ptr",
        "numeric": "iota",
        "string": "stoi to_string",
        **{name: name for name in ("array", "tuple", "unordered_map", "unordered_set")},
    },
    2014: {
        "chrono": "chrono_literals",
        "iomanip": "quoted",
        "iterator": "cbegin cend crbegin crend rbegin rend",
        "memory": "make_unique",
        "string": "literals string_literals",
        "type_traits": "conditional_t decay_t enable_if_t remove_reference_t underlying_type_t",
        "utility": "exchange index_sequence make_index_sequence",
    },
    2017: {
        "algorithm": "clamp for_each_n sample",
        "any": "any any_cast make_any",
        "charconv": "from_chars to_chars",
        "cstddef": "byte",
        "execution": "execution",
        "filesystem": "filesystem",
        "functional": "invoke not_fn",
        "iterator": "data empty size",
        "mutex": "scoped_lock",
        "numeric": "exclusive_scan gcd inclusive_scan lcm reduce transform_reduce",
        "optional": "make_optional nullopt optional",
        "shared_mutex": "shared_mutex",
        "string_view": "string_view string_view_literals",
        "tuple": "apply",
        "type_traits": "is_arithmetic_v is_floating_point_v is_integral_v is_same_v",
        "utility": "as_const",
        "variant": "get_if holds_alternative monostate variant visit",
    },
    2020: {
        "array": "to_array",
        "bit": "bit_cast bit_width countl_zero countr_zero has_single_bit popcount",
        "cmath": "lerp",
        "compare": "partial_ordering strong_ordering weak_ordering",
        "concepts": "convertible_to floating_point integral same_as totally_ordered",
        "format": "format format_to",
        "iterator": "ssize",
        "numbers": "numbers",
        "numeric": "midpoint",
        "ranges": "ranges views",
        "source_location": "source_location",
        "span": "span",
        "thread": "jthread",
        "vector": "erase erase_if",
    },
    2023: {
        "print": "print println",
        "utility": "to_underlying unreachable",
        **{name: name for name in ("expected", "flat_map", "flat_set", "generator", "mdspan")},
    },
}
_ALL = [
    (name, header, year)
    for year, headers in _SINCE.items()
    for header, names in headers.items()
    for name in names.split()
]
HEADER_OF = {name: header for name, header, _ in _ALL}
NAME_SINCE = {name: year for name, _, year in _ALL}
HEADER_SINCE = {header: year for _, header, year in reversed(_ALL)}

_RARER = {
    "algorithm": "binary_search copy_if equal equal_range fill_n find_if lower_bound "
    "prev_permutation remove_if replace rotate shuffle stable_sort transform unique upper_bound",
    "cctype": "isalnum isalpha isdigit islower ispunct isspace isupper tolower toupper",
    "cfloat": "DBL_EPSILON DBL_MAX DBL_MIN FLT_EPSILON FLT_MAX FLT_MIN",
    "climits": "LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN UINT_MAX",
    "cmath": "acos asin atan atan2 cbrt cos exp fmod hypot log log10 log2 round sin tan trunc",
    "cstdio": "fclose fgets fopen fprintf freopen fscanf getc sprintf sscanf",
    "cstdlib": "atof atol calloc qsort realloc strtod strtol",
    "cstring": "memcmp memmove strcat strchr strncmp strncpy strstr strtok",
    "limits": "numeric_limits",
    "map": "multimap",
    "queue": "priority_queue",
    "set": "multiset",
    "string": "stod stof stol stoll",
}
LIKELY_HEADER = HEADER_OF | {
    name: header for header, names in _RARER.items() for name in names.split()
}
"""This adds the names that are taken for the library's only if the student declares no such one."""

ARGUMENTS = {
    name: counts
    for counts, names in (
        ((0,), "clock rand"),
        ((1,), "abs ceil empty exit exp floor free log round size sqrt system time"),
        ((2,), "gcd lcm pow reverse swap"),
        ((1, 2, 3), "max min"),
        ((2, 3), "sort unique"),
        ((3,), "copy count fill find rotate"),
        ((3, 4), "accumulate binary_search equal"),
        ((4,), "replace"),
        ((4, 5), "transform"),
    )
    for name in names.split()
}
"""The library's functions with everyday names take these numbers of arguments."""

MEMBERS_SINCE = (
    (2017, "map", "extract insert_or_assign merge try_emplace"),
    (2017, "set", "extract merge"),
    (2020, "map|set", "contains"),
    (2020, "string", "ends_with starts_with"),
    (2023, "string", "contains"),
)
"""Each row has a standard's year, how the classes' names end, and the members that it added."""

INSTEAD = {
    "clamp": "use `std::min` and `std::max`",
    "contains": "use `find`",
    "ends_with": "use `substr` or `compare`",
    "filesystem": "open files with <fstream>",
    "format": "print the parts with `<<`",
    "gcd": "write that function yourself",
    "lcm": "write that function yourself",
    "make_unique": "write `std::unique_ptr<T>(new T(...))`",
    "optional": "keep a `bool` beside the value",
    "print": "use `std::cout`",
    "println": "use `std::cout`",
    "ranges": "use a loop, or an algorithm with `begin()` and `end()`",
    "reduce": "use `std::accumulate`",
    "size": "use `.size()`, or a constant for an array's length",
    "span": "pass a reference to the container, or a pointer and a length",
    "starts_with": "use `substr` or `compare`",
    "string_view": "use `const std::string&`",
}
