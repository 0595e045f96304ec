// Linked into each of our libraries. The loader looks for every name in the program first, so our
// call of `write` would reach a student's function or variable of that name. This points each of
// our imports at the library that we were linked against. Until then it can call nothing.
#include "binding.h"

#include <link.h>

#include <cstdint>

namespace {

const ElfW(Half) OLD_VERSION = 0x8000;

bool same(const char *one, const char *other) {
    while (*one && *one == *other) one++, other++;
    return *one == *other;
}

const ElfW(Dyn) *entry(const ElfW(Dyn) *from, ElfW(Sxword) tag) {
    while (from->d_tag != DT_NULL && from->d_tag != tag) from++;
    return from->d_tag == tag ? from : nullptr;
}

template <typename Item>
const Item *table(const link_map &library, ElfW(Sxword) tag) {
    const ElfW(Dyn) *found = entry(library.l_ld, tag);
    if (!found) return nullptr;
    uintptr_t address = found->d_un.d_ptr;  // which the loader has moved on most processors
    return reinterpret_cast<Item *>(address < library.l_addr ? address + library.l_addr : address);
}

bool needs(const link_map &ours, const link_map &library) {
    const ElfW(Dyn) *soname = entry(library.l_ld, DT_SONAME);
    if (!soname) return false;
    const char *name = table<char>(library, DT_STRTAB) + soname->d_un.d_val;
    for (auto each = entry(ours.l_ld, DT_NEEDED); each; each = entry(each + 1, DT_NEEDED))
        if (same(name, table<char>(ours, DT_STRTAB) + each->d_un.d_val)) return true;
    return false;
}

// The address of a library's function, by way of its GNU hash table, or 0.
uintptr_t function_in(const link_map &library, const char *name) {
    auto header = table<uint32_t>(library, DT_GNU_HASH);
    auto versions = table<ElfW(Half)>(library, DT_VERSYM);
    auto symbols = table<ElfW(Sym)>(library, DT_SYMTAB);
    auto names = table<char>(library, DT_STRTAB);
    if (!header || !versions) return 0;
    const uint32_t *buckets = header + 4 + header[2] * sizeof(ElfW(Addr)) / 4;
    const uint32_t *chains = buckets + header[0] - header[1];
    uint32_t hash = 5381;
    for (const char *each = name; *each; each++) hash = hash * 33 + *each;
    for (uint32_t at = buckets[hash % header[0]]; at; at = chains[at] & 1 ? 0 : at + 1) {
        if (versions[at] & OLD_VERSION || !same(name, names + symbols[at].st_name)) continue;
        uintptr_t address = library.l_addr + symbols[at].st_value;
        int type = ELF64_ST_TYPE(symbols[at].st_info);
        // Such as memcpy, which picks a version for the processor. 0 claims no special features.
        if (type == STT_GNU_IFUNC) return reinterpret_cast<uintptr_t (*)(uint64_t)>(address)(0);
        return type == STT_FUNC ? address : 0;  // a variable may have been moved into the program
    }
    return 0;
}

void bind(const link_map &ours, const link_map &library, ElfW(Sxword) start, ElfW(Sxword) size) {
    auto first = table<ElfW(Rela)>(ours, start);
    bool is_known = first && sizeof(void *) == 8;  // as on x86-64 and arm64
    size_t bytes = is_known ? entry(ours.l_ld, size)->d_un.d_val : 0;
    for (auto each = first; each < first + bytes / sizeof *first; each++) {
        const ElfW(Sym) &wanted = table<ElfW(Sym)>(ours, DT_SYMTAB)[ELF64_R_SYM(each->r_info)];
        if (!wanted.st_name || wanted.st_shndx != SHN_UNDEF) continue;
        if (uintptr_t found = function_in(library, table<char>(ours, DT_STRTAB) + wanted.st_name))
            *reinterpret_cast<uintptr_t *>(ours.l_addr + each->r_offset) = found;
    }
}

}  // namespace

void bind_imports() {
    const link_map *ours = _r_debug.r_map;
    while (ours->l_ld != _DYNAMIC) ours = ours->l_next;
    for (const link_map *library = _r_debug.r_map; library; library = library->l_next) {
        if (!needs(*ours, *library)) continue;
        bind(*ours, *library, DT_RELA, DT_RELASZ);
        bind(*ours, *library, DT_JMPREL, DT_PLTRELSZ);
    }
}
