// SPDX-License-Identifier: MIT
/* The assembler embeds the page's files; rules.mk tells make about them. */

#include "page.h"

#define PART(path) ".incbin \"tools/lib/formats/html/" path "\"\n"

#define EMBED(type, parts) \
	asm(".pushsection .rodata\n.globl gp_page_" #type "\ngp_page_" #type ":\n" parts \
	    ".byte 0\n.popsection")

EMBED(html, PART("page.html"));
EMBED(css, PART("page.css"));

/* They make one script, in which each part uses those before it. */
EMBED(js,	PART("script/data.js") PART("script/numbers.js") PART("script/totals.js")
		PART("script/draw.js") PART("script/readings.js") PART("script/document.js")
		PART("script/answers.js") PART("script/input.js"));
