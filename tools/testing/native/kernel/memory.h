/* SPDX-License-Identifier: GPL-2.0-only */
/* Allocation, pages and user memory. */

#define PAGE_SHIFT		12
#define PAGE_SIZE		BIT(PAGE_SHIFT)
#define PAGE_ALIGN(x)		roundup(x, PAGE_SIZE)

#define GFP_KERNEL		0
#define GFP_KERNEL_ACCOUNT	0
#define __GFP_NOWARN		0
#define __GFP_RETRY_MAYFAIL	0
#define __GFP_ZERO		0

#define kcalloc(n, size, gfp)	calloc((n) ?: 1, size)
#define kzalloc(size, gfp)	calloc(1, size)
#define kvcalloc		kcalloc
#define kvzalloc		kzalloc
#define kvmalloc_array(n, size, gfp) reallocarray(NULL, (n) ?: 1, size)
#define kmemdup(p, size, gfp)	memcpy(malloc(size), p, size)
#define kfree(p)		free((void *)(p))
#define kvfree			kfree
#define free_page		kfree

typedef u64 dma_addr_t;
typedef unsigned int gfp_t;

/* Pages are pieces of one memory file, so that they can be mapped twice. */
struct page;
struct page *native_alloc_page(void);
void *page_address(const struct page *page);
void get_page(struct page *page);
void put_page(struct page *page);
void *native_vmap(struct page **pages, unsigned int count);
void vunmap(const void *address);
void *vzalloc(size_t size);
void vfree(const void *address);
struct page *vmalloc_to_page(const void *address);

#define alloc_page(gfp)			native_alloc_page()
#define vmap(pages, count, flags, prot)	native_vmap(pages, count)
#define __vmalloc(size, gfp)		vzalloc(size)

/* The kernel copies with "rep movsb" where that is fast, and never with vectors. */
static inline unsigned long native_copy(void *to, const void *from, unsigned long size)
{
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
	asm volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
#else
	if (size)
		memcpy(to, from, size);
#endif
	return 0;
}

#define u64_to_user_ptr(x)		((void *)(uintptr_t)(x))
#define copy_to_user			native_copy
#define copy_from_user			native_copy
#define clear_user(to, size)		(!memset(to, 0, size))
#define get_user(x, from)		((x) = *(from), 0)
#define user_write_access_begin(to, size) true
#define user_write_access_end()		((void)0)
#define unsafe_put_user(x, to, label)	({ WRITE_ONCE(*(to), x); if (0) goto label; })
#define copy_struct_from_user(to, size, from, user_size) \
	((size) == (user_size) ? (int)native_copy(to, from, size) : -E2BIG)
