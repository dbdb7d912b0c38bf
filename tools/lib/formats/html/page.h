/* SPDX-License-Identifier: MIT */
#ifndef LIB_EXPORT_PAGE_H
#define LIB_EXPORT_PAGE_H

/* The files in page/, as strings. */
extern const char gp_page_html[], gp_page_css[], gp_page_js[];

#endif /* LIB_EXPORT_PAGE_H */
