# SPDX-License-Identifier: GPL-2.0-only
# The suites that run beside the real i915 and xe, and the client that gives those work.

client_dir := tools/testing/upstream/drivers
client_objects := $(call objects,obj,$(wildcard $(client_dir)/lib/*.c))

# Debian 12's own headers are older than xe.
$(B)/gen/harness/xe_drm.h:
	$(call show,COPY)
	$(Q)source=$$(scripts/kernel/source) && cp "$$source"/include/uapi/drm/xe_drm.h $@

generated: $(B)/gen/harness/xe_drm.h
$(client_objects): | $(B)/gen/harness/xe_drm.h

$(B)/tests/helpers/submit: $(client_objects) $(B)/obj/libselftest.a

$(B)/tests/upstream/drivers/%: $(B)/obj/$(client_dir)/%.o $(client_objects) $(B)/obj/libselftest.a
	$(call link,obj,-lm)

# A guest can reach no mirror, so Prometheus is unpacked beforehand.
.PHONY: prometheus
prometheus:
	$(Q)tools/testing/cli/promtool --version >/dev/null 2>&1
