/* SPDX-License-Identifier: MIT */
/* Equations, compiled into one list of operations that all of a set's metrics share. */
#ifndef LIB_METRICS_PROGRAM_H
#define LIB_METRICS_PROGRAM_H

#include <gpuperf/metrics.h>

#include "definition.h"
#include "operators.h"
#include "variables.h"

#define GP_MAX_STACK		64
#define GP_MAX_EQUATION_TOKENS	1024
#define GP_MAX_PROGRAM_TOKENS	65536
#define GP_MAX_REFERENCE_DEPTH	32
#define GP_MAX_TOKEN_SIZE	128

/* In place of a node: the metric is not available on this GPU. */
#define GP_ABSENT		INT32_MAX

/* What a READ reads: a &enum gpuperf_field_kind and its number, or an SPM block's event. */
struct gp_read {
	uint16_t kind;
	uint16_t block;
	uint16_t number;
	uint16_t instance;
	/* Take the largest of the instances, not their sum. */
	uint16_t largest;
};

/* A value, and the worst &enum gpuperf_value_state that went into it. */
struct gp_number {
	union {
		__int128_t integer;
		double real;
	};
	uint8_t state;
};

struct gp_node {
	struct gp_number constant;
	enum gp_op op;
	/* Operands, which are earlier nodes. For %GP_INPUT, the input's index. */
	int a, b;
	bool real;
	/* The power of time that it grows with: 1 for a count, 0 for a ratio. */
	int8_t degree;
	/* The SPM block of all its inputs; 0 for none, and -1 for several. */
	int16_t block;
	/* Its inputs' %GPUPERF_COUNTER_FUSED_OFF and %GPUPERF_COUNTER_WINDOWED. */
	uint16_t caveats;
};

struct gp_program {
	const struct gp_definition *def;
	struct gp_target target;
	/* Those of the config that it is compiled for, if that is known. */
	const struct gpuperf_placement *placements;
	size_t nr_placements;
	/* Likewise the shader clocks from one of its samples to the next, or 0. */
	uint64_t sample_clocks;
	struct gp_node *nodes;
	size_t nr_nodes;
	struct gp_read *inputs;
	size_t nr_inputs;
	/* A tsearch() tree that leads from an input to its node. */
	void *input_nodes;
	/* Only while compiling: the node of each counter, for @instance. */
	int *compiled;
	unsigned int instance;
	unsigned int depth;
	size_t tokens;
};

int gp_program_init(struct gp_program *program, const struct gp_definition *def,
		    const struct gp_target *target);
void gp_program_release(struct gp_program *program);

/*
 * Compile a counter, with what it refers to, for one SPM instance or for
 * %GPUPERF_ALL_INSTANCES. Returns its node, %GP_ABSENT or a negative errno.
 */
int gp_compile_counter(struct gp_program *program, size_t counter, unsigned int instance);

/* Likewise for any equation, which messages place on @line. */
int gp_compile_equation(struct gp_program *program, const char *equation, unsigned long line);

/*
 * Whether an availability equation, which may be empty, holds: 1, 0, %GP_ABSENT
 * if it needs a variable that is not known, or a negative errno.
 */
int gp_compile_condition(struct gp_program *program, const char *equation, unsigned long line);

/* Append a node, folded if its operands are constant. Each returns as the above do. */
int gp_node_integer(struct gp_program *program, __int128_t value);
int gp_node_real(struct gp_program *program, double value);
int gp_node_input(struct gp_program *program, const struct gp_read *input);
int gp_node_convert(struct gp_program *program, int node, bool real);
int gp_node_operator(struct gp_program *program, enum gp_op op, int a, int b);

/* The index of an input, or SIZE_MAX if the program does not read it. */
size_t gp_find_input(const struct gp_program *program, const struct gp_read *input);

/* Copy the next word of *@text, and step over it. Returns its length, which may exceed the copy. */
size_t gp_next_token(const char **text, char token[GP_MAX_TOKEN_SIZE]);

/* A decimal or 0x hexadecimal number, and nothing else. */
bool gp_parse_number(const char *text, uint64_t *value);

/* "GL2C" to its &enum gpuperf_block, in any letter case; 0 if it is none. */
unsigned int gp_find_block(const char *name, size_t length);

/* The word that equations use for a &enum gpuperf_field_kind, or NULL. */
const char *gp_source_name(unsigned int kind);

/* The word that equations use for an operator, and a name for any other node. */
const char *gp_operator_name(enum gp_op op);

/* Returns %GP_CONSTANT for a word that is no operator. */
enum gp_op gp_find_operator(const char *token);

/* One operation, at full width. */
struct gp_number gp_evaluate_node(const struct gp_node *node, const struct gp_number *a,
				  const struct gp_number *b);

/* Every node, from a value for each input. */
void gp_evaluate(const struct gp_program *program, const struct gp_number *inputs,
		 struct gp_number *nodes);

/* A node's number as a metric's value. Returns its state. */
uint8_t gp_number_value(const struct gp_number *number, bool real, union gpuperf_value *value);

/*
 * Every node for @count rows, in 64 bits. Node n has the column at
 * @columns + n x @height; those of constants and inputs come filled. A row
 * that needs gp_evaluate() instead gets a non-zero byte in @redo.
 */
void gp_evaluate_batch(const struct gp_program *program, union gpuperf_value *columns,
		       size_t height, size_t count, uint8_t *redo);

#endif /* LIB_METRICS_PROGRAM_H */
