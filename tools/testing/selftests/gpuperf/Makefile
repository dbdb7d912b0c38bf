# SPDX-License-Identifier: GPL-2.0-only
#
# In a kernel tree: make -C tools/testing/selftests TARGETS=gpuperf
# In gpuperf's own tree, "make selftests" calls this, and sets:
#
#   KSELFTEST    the folder that holds lib.mk and the harness
#   LIBGPUPERF   the library's archive. Without it, the tests that use it are left out
#   SELFTESTS    optional: the tests to build and install

KSELFTEST ?= ..
CFLAGS ?= -O2 -g

library_tests := intel_sets library_%
all_tests := $(filter-out $(if $(LIBGPUPERF),,$(library_tests)),$(basename $(wildcard *.c)))
TEST_GEN_PROGS := $(or $(SELFTESTS),$(sort $(all_tests)))

helpers = $(patsubst lib/%.c,$(OUTPUT)/lib-%.o,$(wildcard lib/*.c))
EXTRA_CLEAN = $(OUTPUT)/*.[ado]
OVERRIDE_TARGETS := 1

include $(KSELFTEST)/lib.mk

# The headers in include/gpuperf serve user space too, unlike their neighbours.
compile = $(CC) -std=gnu11 -pthread -Wall -D_GNU_SOURCE= -D_FILE_OFFSET_BITS=64 $(CFLAGS) \
	  $(USERCFLAGS) $(KHDR_INCLUDES) -isystem $(KSELFTEST) -MD -MP \
	  $(addprefix -idirafter ../../../../,include/uapi include)

$(OUTPUT)/lib-%.o: lib/%.c Makefile
	$(call msg,CC,,$@)
	$(Q)$(compile) -c -o $@ $<

$(OUTPUT)/helpers.a: $(helpers)
	$(Q)$(RM) $@ && $(AR) rcs $@ $^

$(TEST_GEN_PROGS:=.o): $(OUTPUT)/%.o: %.c Makefile
	$(call msg,CC,,$@)
	$(Q)$(compile) -c -o $@ $<

$(TEST_GEN_PROGS): %: %.o $(OUTPUT)/helpers.a $(LIBGPUPERF)
	$(Q)$(CC) -pthread $(CFLAGS) $(LDFLAGS) -Wl,--as-needed -o $@ $^ $(LDLIBS) -lm

-include $(wildcard $(OUTPUT)/*.d)
