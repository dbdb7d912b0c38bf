// SPDX-License-Identifier: MIT
/* The assembler embeds the page's files; rules.mk tells make about them. */

#include "page.h"

#define EMBED(type) \
	asm(".pushsection .rodata\n.globl gp_page_" #type "\ngp_page_" #type ":\n" \
	    ".incbin \"tools/lib/formats/html/page." #type "\"\n.byte 0\n.popsection")

EMBED(html);
EMBED(css);
EMBED(js);
