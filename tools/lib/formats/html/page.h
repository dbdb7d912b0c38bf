/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMATS_HTML_PAGE_H
#define LIB_FORMATS_HTML_PAGE_H

/* page.html, page.css and page.js, as strings. */
extern const char gp_page_html[], gp_page_css[], gp_page_js[];

#endif /* LIB_FORMATS_HTML_PAGE_H */
