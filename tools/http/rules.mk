# SPDX-License-Identifier: MIT
# The server behind "gpuperf serve", which looks for it in ../libexec.

http_libs = $(call dep_libs,$(call deps,tools/http))

$(B)/libexec/gpuperf-http: $(call objects,obj,tools/http/http.c)
	$(call link,obj,$(http_libs))

$(B)/dist/libexec/gpuperf-http: $(call objects,dist,tools/http/http.c)
	$(call link,dist,$(http_libs))

tools: $(B)/libexec/gpuperf-http
dist: $(B)/dist/libexec/gpuperf-http
