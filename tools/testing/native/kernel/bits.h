/* SPDX-License-Identifier: GPL-2.0-only */
/* Bits, bitmaps, sizes and byte order. */

#define BITS_PER_BYTE		8
#define BITS_PER_LONG		64
#define BITS_PER_TYPE(type)	(sizeof(type) * BITS_PER_BYTE)
#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK(high, low)	(~0UL << (low) & ~0UL >> (63 - (high)))
#define GENMASK_ULL(high, low)	((u64)GENMASK(high, low))
#define FIELD_GET(mask, x)	((typeof(mask))(((x) & (mask)) >> __builtin_ctzll(mask)))
#define FIELD_PREP(mask, x)	((typeof(mask))(x) << __builtin_ctzll(mask) & (mask))
#define lower_32_bits(x)	((u32)(x))
#define upper_32_bits(x)	((u32)((u64)(x) >> 32))
#define sign_extend64(x, bit)	((s64)((u64)(x) << (63 - (bit))) >> (63 - (bit)))

#define __ffs(x)		((unsigned long)__builtin_ctzl(x))
#define __fls(x)		(63UL - __builtin_clzl(x))
#define ilog2(x)		((int)__fls(x))
#define hweight32(x)		((unsigned int)__builtin_popcount(x))
#define hweight_long(x)		((unsigned int)__builtin_popcountl(x))
#define is_power_of_2(x)	(hweight_long(x) == 1)
#define rounddown_pow_of_two(x)	BIT(__fls(x))
#define roundup_pow_of_two(x)	rounddown_pow_of_two(2UL * (x) - 1)

#define le32_to_cpu		le32toh
#define le64_to_cpu		le64toh
#define le64_to_cpup(p)		le64toh(*(const u64 *)(p))
#define cpu_to_le32		htole32
#define cpu_to_le64		htole64

#define SZ_64			64
#define SZ_1K			(1 << 10)
#define SZ_4K			(4 << 10)
#define SZ_8K			(8 << 10)
#define SZ_64K			(64 << 10)
#define SZ_128K			(128 << 10)
#define SZ_256K			(256 << 10)
#define SZ_512K			(512 << 10)
#define SZ_1M			(1 << 20)
#define SZ_2M			(2 << 20)
#define SZ_4M			(4 << 20)
#define SZ_8M			(8 << 20)
#define SZ_16M			(16 << 20)
#define SZ_128M			(128 << 20)
#define SZ_1G			(1 << 30)
#define SZ_4G			(4ULL << 30)

#define DECLARE_BITMAP(name, bits) unsigned long name[DIV_ROUND_UP(bits, BITS_PER_LONG)]

static inline bool test_bit(unsigned long bit, const unsigned long *map)
{
	return map[bit / BITS_PER_LONG] & BIT(bit % BITS_PER_LONG);
}

static inline unsigned long find_next_bit(const unsigned long *map, unsigned long size,
					  unsigned long bit)
{
	while (bit < size && !test_bit(bit, map))
		bit++;
	return min(bit, size);
}

#define find_first_bit(map, size)	find_next_bit(map, size, 0)
#define bitmap_empty(map, size)		(find_first_bit(map, size) == (size))
#define bitmap_from_arr32(map, words, bits) memcpy(map, words, (bits) / BITS_PER_BYTE)
#define for_each_set_bit(bit, map, size) \
	for ((bit) = 0; (bit) = find_next_bit(map, size, bit), (bit) < (size); (bit)++)

static inline unsigned long find_nth_bit(const unsigned long *map, unsigned long size,
					 unsigned long n)
{
	unsigned long bit;

	for_each_set_bit(bit, map, size)
		if (!n--)
			break;
	return bit;
}

static inline unsigned int bitmap_weight(const unsigned long *map, unsigned long size)
{
	unsigned int weight = 0;
	unsigned long bit;

	for_each_set_bit(bit, map, size)
		weight++;
	return weight;
}

static inline unsigned long find_last_bit(const unsigned long *map, unsigned long size)
{
	return find_nth_bit(map, size, bitmap_weight(map, size) - 1UL);
}
