# The runtime: what we prepare once per toolchain. Student code can read it but never write to it.
# Only the two lists are essential. `grader doctor` says what is lost without the rest.

# The standards to precompile <iostream> for. At 20 MB or more apiece, the whole list is for the
# Docker image; the local sandbox asks for the one it needs.
PRECOMPILED = c++11 c++14 c++17 c++20

# The sanitized build takes each of the second line's flags only if this compiler knows it.
SANITIZE := -pipe -g1 -gdwarf-4 -fno-pie -no-pie -fsanitize=address,undefined -fno-sanitize-recover=all \
	$(shell for flag in -fsanitize=bounds-strict -ftrivial-auto-var-init=zero; do \
		g++ -Werror $$flag -fsyntax-only -x c++ /dev/null 2> /dev/null && echo $$flag; done)
# What builds get on other processors: `levelling_flags` in ../toolchain.py.
LEVEL := $(if $(filter x86_64% i686%,$(shell g++ -dumpmachine)),,-fsigned-char -ffp-contract=off)

all: toolchain.txt inputs.txt probe.so preload.so reads.so leaks.so token.so intercept.so locales \
	printing.so line.so counting.so launcher.so \
	$(PRECOMPILED:%=%.h.gch) $(PRECOMPILED:%=sanitized-%.h.gch)

toolchain.txt:
	g++ --version | sed 1q > $@
	g++ -dumpfullversion -dumpversion >> $@
	g++ -dumpmachine >> $@
	{ locale -a 2> /dev/null | grep -iE '^(C|en_US)\.utf-?8$$'; echo C; } | sed 1q >> $@
	echo $(SANITIZE) >> $@

# For LOCPATH. Programs often ask for en_US.UTF-8 by name, and few servers have it.
locales:
	for found in /usr/lib/locale/C.utf8 /usr/lib/locale/C.UTF-8; do \
		if [ -d $$found ]; then mkdir $@ && cp -RL $$found $@/en_US.utf8; break; fi; done

# The files whose change makes this runtime, and evidence gathered with it, out of date.
inputs.txt:
	echo '#include <iostream>' | g++ -M -x c++ - > $@
	for part in cc1plus as ld; do command -v `g++ -print-prog-name=$$part` || true; done >> $@
	for part in libstdc++.so libc.so.6; do g++ -print-file-name=$$part; done >> $@

COMPILE = g++ -std=c++11 -O2 -Wall -fPIC -fno-exceptions -fno-threadsafe-statics -fvisibility=hidden
# Nothing in a library may reach a student's symbol. binding.cpp sees to its own imports, so it
# carries the unwinder and the demangler, whose imports would otherwise be out of its reach.
SELF_CONTAINED = binding.o -Wl,-Bsymbolic,-z,now,-z,norelro,--exclude-libs,ALL -static-libgcc \
	$(wildcard $(shell g++ -print-file-name=libsupc++.a))

line.so: SELF_CONTAINED += -Wl,-z,initfirst
# A program is linked to this one, and finds it where `Build.libraries` puts it.
counting.so: SELF_CONTAINED += -Wl,-soname,./.counting.so

launcher.so: launcher.cpp
	-$(COMPILE) -shared -Wl,--as-needed,-z,now -s $< -o $@

binding.o: binding.cpp
	-$(COMPILE) -c $<

%.so: %.cpp binding.o
	-$(COMPILE) -shared -Wl,--as-needed,-z,defs -s $< $(SELF_CONTAINED) -ldl -o $@
	@# A cross compiler's library cannot be preloaded into this machine's make.
	@[ $* != intercept ] || [ -z "`LD_PRELOAD=./$@ sh -c : 2>&1`" ] || rm -f $@

# The local sandbox adds headers to a runtime that is in use, so each appears whole or not at all.
PRECOMPILE = echo '\#include <iostream>' > $@.$$$$ && mv $@.$$$$ $(@:.gch=) && \
	g++ -std=$* $(LEVEL) $(1) -x c++-header $(@:.gch=) -o $@.$$$$ && mv $@.$$$$ $@

sanitized-%.h.gch:
	-$(call PRECOMPILE,$(SANITIZE) -D_GLIBCXX_DEBUG)

# Given `-include c++11.h`, g++ takes c++11.h.gch if it suits the flags, and else the header.
%.h.gch:
	-$(call PRECOMPILE)
