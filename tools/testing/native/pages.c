// SPDX-License-Identifier: GPL-2.0-only
/* Pages and their mappings, out of one sparse memory file. */

#include <sys/mman.h>
#include <unistd.h>

#include "native.h"

#define NR_PAGES	(SZ_1G / PAGE_SIZE)
#define MAX_AREAS	256

struct page {
	int references;
};

struct area {
	char *address;
	struct page **pages;
	unsigned int count;
};

static struct page all_pages[NR_PAGES];
static struct area areas[MAX_AREAS];
static size_t first_free, nr_in_use;
static char *memory;
static int memory_fd;

static size_t offset_of(const struct page *page)
{
	return (page - all_pages) * PAGE_SIZE;
}

void *page_address(const struct page *page)
{
	return memory + offset_of(page);
}

struct page *native_alloc_page(void)
{
	struct page *page;

	if (!memory) {
		memory_fd = memfd_create("pages", MFD_CLOEXEC);
		if (ftruncate(memory_fd, NR_PAGES * PAGE_SIZE))
			abort();
		memory = mmap(NULL, NR_PAGES * PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
			      memory_fd, 0);
		assert(memory != MAP_FAILED);
	}

	while (first_free < NR_PAGES && all_pages[first_free].references)
		first_free++;
	if (first_free == NR_PAGES)
		return NULL;

	page = &all_pages[first_free];
	page->references = 1;
	nr_in_use++;
	memset(page_address(page), 0, PAGE_SIZE);
	return page;
}

void get_page(struct page *page)
{
	page->references++;
}

void put_page(struct page *page)
{
	assert(page->references > 0);
	if (--page->references)
		return;
	first_free = min_t(size_t, first_free, page - all_pages);
	nr_in_use--;
}

/* The area that holds @address; for NULL, an unused one. */
static struct area *find_area(const char *address)
{
	for (struct area *area = areas; area < areas + MAX_AREAS; area++)
		if ((uintptr_t)address - (uintptr_t)area->address <= area->count * PAGE_SIZE)
			return area;
	abort();
}

/* A page on either side stays inaccessible, so that an overrun faults. */
void *native_vmap(struct page **pages, unsigned int count)
{
	struct area *area = find_area(NULL);
	char *room = mmap(NULL, (count + 2) * PAGE_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);

	assert(room != MAP_FAILED);
	*area = (struct area){ room + PAGE_SIZE, kmemdup(pages, count * sizeof(*pages), 0), count };

	for (unsigned int first = 0, end = 1; first < count; first = end++) {
		while (end < count && pages[end] == pages[end - 1] + 1)
			end++;
		room = mmap(area->address + first * PAGE_SIZE, (end - first) * PAGE_SIZE,
			    PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED | MAP_POPULATE,
			    memory_fd, offset_of(pages[first]));
		assert(room != MAP_FAILED);
	}
	return area->address;
}

void vunmap(const void *address)
{
	struct area *area = find_area(address);

	if (!address)
		return;
	munmap(area->address - PAGE_SIZE, (area->count + 2) * PAGE_SIZE);
	free(area->pages);
	*area = (struct area){};
}

void *vzalloc(size_t size)
{
	unsigned int count = PAGE_ALIGN(size) / PAGE_SIZE;
	struct page **pages = calloc(count, sizeof(*pages));
	void *address;

	for (unsigned int i = 0; i < count; i++)
		pages[i] = native_alloc_page();
	address = native_vmap(pages, count);
	free(pages);
	return address;
}

void vfree(const void *address)
{
	struct area *area = find_area(address);

	for (unsigned int i = 0; i < area->count; i++)
		put_page(area->pages[i]);
	vunmap(address);
}

struct page *vmalloc_to_page(const void *address)
{
	struct area *area = find_area(address);

	return area->pages[((const char *)address - area->address) / PAGE_SIZE];
}

size_t native_pages_in_use(void)
{
	return nr_in_use;
}
