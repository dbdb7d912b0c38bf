// SPDX-License-Identifier: MIT
/* From postfix text to nodes. */

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include <gpuperf/intel_formats.h>

#include "program.h"

/* In gp_program.compiled, in place of a node. */
#define NOT_COMPILED	(-1)
#define COMPILING	(-2)

struct parser {
	struct gp_program *program;
	unsigned long line;
	const char *rest;
	char token[GP_MAX_TOKEN_SIZE];
	unsigned int tokens;
	int stack[GP_MAX_STACK];
	unsigned int depth;
};

#define refuse_line(p, error, ...) ({ \
	const struct parser *p_ = (p); \
	gp_fail_at(p_->program->def, p_->line, error, __VA_ARGS__); \
})

static void forget_counters(struct gp_program *program, unsigned int instance)
{
	program->instance = instance;
	for (size_t i = 0; i < program->def->nr_counters; i++)
		program->compiled[i] = NOT_COMPILED;
}

int gp_program_init(struct gp_program *program, const struct gp_definition *def,
		    const struct gp_target *target)
{
	*program = (struct gp_program){ .def = def, .target = *target };
	program->compiled = calloc(def->nr_counters + 1, sizeof(*program->compiled));
	if (!program->compiled)
		return gp_no_memory();

	forget_counters(program, GPUPERF_ALL_INSTANCES);
	return 0;
}

void gp_program_release(struct gp_program *program)
{
	free(program->compiled);
	free(program->nodes);
	free(program->inputs);
	tdestroy(program->input_nodes, free);
}

/* Returns 1, 0 at the end, or a negative errno. */
static int next_word(struct parser *p)
{
	size_t length = gp_next_token(&p->rest, p->token);

	if (length >= GP_MAX_TOKEN_SIZE)
		return refuse_line(p, E2BIG, "a word of the equation is longer than %d bytes",
				   GP_MAX_TOKEN_SIZE - 1);
	if (!length)
		return 0;
	if (++p->tokens > GP_MAX_EQUATION_TOKENS)
		return refuse_line(p, E2BIG, "the equation has more than %d words",
				   GP_MAX_EQUATION_TOKENS);
	if (++p->program->tokens > GP_MAX_PROGRAM_TOKENS)
		return refuse_line(p, E2BIG, "the set's equations have more than %d words in all",
				   GP_MAX_PROGRAM_TOKENS);
	return 1;
}

/* Not by strtod(), whose decimal point follows the program's locale. */
static int compile_literal(struct parser *p)
{
	size_t whole = strspn(p->token, "0123456789");
	const char *fraction = p->token + whole + 1;
	char digits[GP_MAX_TOKEN_SIZE];
	double divisor = 1;
	uint64_t value;

	if (gp_parse_number(p->token, &value))
		return gp_node_integer(p->program, value);

	if (p->token[whole] == '.') {
		*(char *)mempcpy(mempcpy(digits, p->token, whole), fraction,
				 strlen(fraction)) = '\0';
		for (size_t i = 0; fraction[i]; i++)
			divisor *= 10;
		if (!strpbrk(digits, "xX") && gp_parse_number(digits, &value))
			return gp_node_real(p->program, (double)value / divisor);
	}
	return refuse_line(p, EINVAL, "'%s' is not a number of up to 64 bits", p->token);
}

static int compile_reference(struct parser *p)
{
	struct gp_program *program = p->program;
	const char *name = p->token + 1;
	int counter = gp_definition_find(program->def, name, strlen(name));
	uint64_t value;
	int err;

	if (counter >= 0)
		return gp_compile_counter(program, counter, program->instance);

	err = gp_variable(&program->target, name, &value);
	if (!err)
		return gp_node_integer(program, value);
	if (err == -ENODATA || program->def->mdapi)
		return GP_ABSENT;
	return refuse_line(p, EINVAL, "'%s' is neither a device variable nor a metric of set %s",
			   p->token, program->def->symbol);
}

/* "A", "GL2C" or "GL2C[3]". */
static bool parse_source(const struct parser *p, struct gp_read *input)
{
	size_t length = strcspn(p->token, "[");
	const char *index = p->token + length;
	unsigned long instance;
	char *end;

	if (p->program->def->format != GPUPERF_FORMAT_SPM || !strcmp(p->token, "GPU_TIME")) {
		for (input->kind = 1; input->kind <= GPUPERF_FIELD_PEC; input->kind++)
			if (!strcmp(gp_source_name(input->kind) ?: "", p->token))
				return true;
		return false;
	}

	input->block = gp_find_block(p->token, length);
	input->instance = p->program->instance;
	if (!*index)
		return input->block;

	instance = strtoul(index + 1, &end, 10);
	input->instance = instance;
	return input->block && end > index + 1 && !strcmp(end, "]") &&
	       instance < GPUPERF_ALL_INSTANCES;
}

static int read_input(struct parser *p)
{
	const struct gpuperf_format *format = gpuperf_intel_format(p->program->def->format);
	struct gp_read input = { 0 };
	uint64_t number;
	int err;

	if (!parse_source(p, &input))
		return refuse_line(p, EINVAL, "unknown word '%s' in the equation", p->token);

	err = next_word(p);
	if (err < 0)
		return err;
	if (!gp_parse_number(p->token, &number) || number > UINT16_MAX)
		return refuse_line(p, EINVAL, "expected a counter's number, not '%s'", p->token);
	input.number = number;

	err = next_word(p);
	if (err < 0)
		return err;
	input.largest = input.block && !strcmp(p->token, "READ_MAX");
	if (!input.largest && strcmp(p->token, "READ") != 0)
		return refuse_line(p, EINVAL, "expected READ, not '%s'", p->token);

	if (format && !gp_format_field(format, input.kind, input.number))
		return refuse_line(p, EINVAL, "format %s has no counter %s %u", format->name,
				   gp_source_name(input.kind), input.number);
	if (p->program->def->other_events && gp_is_programmable(input.kind, input.number))
		return GP_ABSENT;
	return gp_node_input(p->program, &input);
}

static int compile_word(struct parser *p)
{
	enum gp_op op;

	if (p->token[0] == '$')
		return compile_reference(p);
	if (p->token[0] >= '0' && p->token[0] <= '9')
		return compile_literal(p);
	if (!strcmp(p->token, "true"))
		return gp_node_integer(p->program, 1);

	op = gp_find_operator(p->token);
	if (op == GP_CONSTANT)
		return read_input(p);
	if (p->depth < 2)
		return refuse_line(p, EINVAL, "%s needs two operands before it", p->token);

	p->depth -= 2;
	return gp_node_operator(p->program, op, p->stack[p->depth], p->stack[p->depth + 1]);
}

int gp_compile_equation(struct gp_program *program, const char *equation, unsigned long line)
{
	struct parser p = { .program = program, .line = line, .rest = equation };
	int ret;

	while ((ret = next_word(&p)) > 0) {
		int node = compile_word(&p);

		if (node < 0)
			return node;
		if (p.depth == GP_MAX_STACK)
			return refuse_line(&p, E2BIG, "the equation is more than %d operands deep",
					   GP_MAX_STACK);
		p.stack[p.depth++] = node;
	}
	if (ret)
		return ret;
	if (p.depth != 1)
		return refuse_line(&p, EINVAL, "the equation leaves %u values, not one", p.depth);
	return p.stack[0];
}

int gp_compile_condition(struct gp_program *program, const char *equation, unsigned long line)
{
	int node;

	if (!*equation)
		return 1;

	node = gp_node_convert(program, gp_compile_equation(program, equation, line), false);
	if (node < 0 || node == GP_ABSENT)
		return node;
	if (program->nodes[node].op != GP_CONSTANT)
		return gp_fail_at(program->def, line, EINVAL,
				  "availability may depend on device variables only");
	return program->nodes[node].constant.integer != 0;
}

static int compile_available(struct gp_program *program, const struct gp_counter *counter)
{
	int ret = gp_compile_condition(program, counter->text[GP_AVAILABILITY], counter->line);

	if (ret != 1 || counter->unsupported)
		return ret < 0 ? ret : GP_ABSENT;

	ret = gp_compile_equation(program, counter->text[GP_EQUATION], counter->line);
	return gp_node_convert(program, ret, counter->real);
}

int gp_compile_counter(struct gp_program *program, size_t index, unsigned int instance)
{
	const struct gp_counter *counter = &program->def->counters[index];
	int *node = &program->compiled[index];

	if (instance != program->instance)
		forget_counters(program, instance);

	if (*node >= 0)
		return *node;
	if (*node == COMPILING)
		return gp_fail_at(program->def, counter->line, ELOOP, "metric %s depends on itself",
				  counter->text[GP_SYMBOL]);
	if (program->depth >= GP_MAX_REFERENCE_DEPTH)
		return gp_fail_at(program->def, counter->line, E2BIG,
				  "metrics refer to later ones more than %d deep",
				  GP_MAX_REFERENCE_DEPTH);

	*node = COMPILING;
	program->depth++;
	*node = compile_available(program, counter);
	program->depth--;
	return *node;
}
