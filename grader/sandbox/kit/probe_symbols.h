// Finding the student's own functions in the running program's symbol table.
#pragma once
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <vector>

struct Symbol {
    unsigned char *address;
    const char *name;  // mangled
};

static bool starts_with_any(const char *text, std::initializer_list<const char *> prefixes) {
    for (const char *prefix : prefixes)
        if (strncmp(text, prefix, strlen(prefix)) == 0) return true;
    return false;
}

// Library templates are compiled into the program too; their mangled names give them away.
static bool is_students(const char *name) {
    if (strncmp(name, "_Z", 2) != 0)
        return name[0] != '_' &&
               !starts_with_any(name, {"frame_dummy", "register_tm_", "deregister_tm_", "atexit",
                                       "call_weak_fn", "at_quick_exit"});
    name += 2;
    if (starts_with_any(name, {"T", "G", "nw", "na", "dl", "da"})) return false;  // thunks, new
    name += strspn(name, "ZNLrVKRO");
    if (name[0] == 'S') return false;  // std::
    const char *word = name + strspn(name, "0123456789");
    return !starts_with_any(word, {"__gnu_", "__cxx", "__gthread", "__pstl", "__static_init"});
}

// Where the program itself lies in memory.
struct Image {
    uintptr_t base, end;

    bool holds(void *address) const {
        return reinterpret_cast<uintptr_t>(address) - base < end - base;
    }
};

static int note_image(dl_phdr_info *program, size_t, void *result) {
    Image &image = *static_cast<Image *>(result);
    image.base = image.end = program->dlpi_addr;
    for (auto part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++)
        image.end = std::max<uintptr_t>(image.end, image.base + part->p_vaddr + part->p_memsz);
    return 1;  // the program itself comes first
}

static Image loaded_program() {
    Image image = {};
    dl_iterate_phdr(note_image, &image);
    return image;
}

// Sorted by address. Empty if the program is stripped.
static std::vector<Symbol> students_functions(const Image &program) {
    std::vector<Symbol> found;
    struct stat details;
    int file = open("/proc/self/exe", O_RDONLY);
    if (file < 0 || fstat(file, &details) != 0) return found;
    void *mapped = mmap(nullptr, details.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (mapped == MAP_FAILED) return found;

    const char *image = static_cast<const char *>(mapped);
    auto header = reinterpret_cast<const ElfW(Ehdr) *>(image);
    auto sections = reinterpret_cast<const ElfW(Shdr) *>(image + header->e_shoff);
    for (auto section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type != SHT_SYMTAB) continue;
        const char *names = image + sections[section->sh_link].sh_offset;
        auto first = reinterpret_cast<const ElfW(Sym) *>(image + section->sh_offset);
        for (auto symbol = first; symbol < first + section->sh_size / sizeof *first; symbol++)
            if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF &&
                is_students(names + symbol->st_name))
                found.push_back({reinterpret_cast<unsigned char *>(program.base + symbol->st_value),
                                 names + symbol->st_name});
    }
    std::stable_sort(found.begin(), found.end(),
                     [](const Symbol &a, const Symbol &b) { return a.address < b.address; });
    auto aliases = [](const Symbol &a, const Symbol &b) { return a.address == b.address; };
    found.erase(std::unique(found.begin(), found.end(), aliases), found.end());
    return found;
}
