// SPDX-License-Identifier: MIT
/* What gpuperf top draws: for each unit a heading, a bar for each metric, and its processes. */

#include <inttypes.h>
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include <curses.h>

#include "top.h"

#define NAME_WIDTH 26
#define BAR_WIDTH 16
#define LEVELS 8

enum colour { PLAIN, GOOD, BAD, QUIET };

static const char * const blocks[LEVELS] = {
	"\u2581", "\u2582", "\u2583", "\u2584", "\u2585", "\u2586", "\u2587", "\u2588",
};

static const char * const letters[LEVELS] = { "_", ".", ",", ":", "-", "=", "*", "#" };

static const char *const *levels;
static SCREEN *screen;

bool screen_open(void)
{
	setlocale(LC_CTYPE, "");
	levels = strcmp(nl_langinfo(CODESET), "UTF-8") ? letters : blocks;
	screen = newterm(NULL, stdout, stdin);
	if (!screen)
		return false;

	cbreak();
	noecho();
	nodelay(stdscr, true);
	keypad(stdscr, true);
	curs_set(0);
	start_color();
	use_default_colors();
	init_pair(GOOD, COLOR_GREEN, -1);
	init_pair(BAD, COLOR_RED, -1);
	init_pair(QUIET, COLOR_CYAN, -1);
	return true;
}

void screen_close(void)
{
	endwin();
	delscreen(screen);
}

bool screen_keys(struct top *top)
{
	for (int key; (key = getch()) != ERR; top->changed = true) {
		size_t step = key == KEY_NPAGE || key == KEY_PPAGE ? 10 : 1;

		if (key == 'q' || key == 'Q')
			return false;
		if (key == KEY_DOWN || key == KEY_NPAGE || key == 'j')
			top->scroll += step;
		if (key == KEY_UP || key == KEY_PPAGE || key == 'k')
			top->scroll -= MIN(top->scroll, step);
		if (key == KEY_HOME)
			top->scroll = 0;
	}
	return true;
}

static int columns_left(void)
{
	return MAX(0, COLS - 1 - getcurx(stdscr));
}

/* Draw at the cursor, as far as the line goes. */
__attribute__((format(__printf__, 2, 3)))
static void draw_text(attr_t style, const char *format, ...)
{
	char text[1024], safe[sizeof(text)];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	name_options(text);
	attrset(style);
	addstr(gpuperf_printable(safe, MIN(sizeof(safe), columns_left() + 1UL), text));
}

static void draw_level(enum colour colour, const char *glyph)
{
	attrset(COLOR_PAIR(colour));
	if (columns_left())
		addstr(glyph);
}

static bool may_be_low(const struct gauge *gauge)
{
	return gauge->metric->flags & GPUPERF_METRIC_MAY_BE_LOW;
}

static void draw_value(const struct gauge *gauge, double value)
{
	int mark = gauge->state == GPUPERF_VALUE_SATURATED ? '*' :
		   gauge->state == GPUPERF_VALUE_AT_LEAST ? '>' :
		   gauge->state == GPUPERF_VALUE_AT_MOST ? '<' : ' ';
	struct gpuperf_text shown = { "-" };
	int digits;

	/* A percentage keeps its point in one place, which is easier to watch. */
	if (!isnan(value) && !strcmp(gauge->metric->units, "percent"))
		snprintf(shown.text, sizeof(shown.text), "%.1f %%", value);
	else if (!isnan(value))
		shown = gpuperf_quantity_text(value, gpuperf_rate_units(gauge->metric) ?:
						     gauge->metric->units);
	if (value == 0 && mark != '*')
		mark = ' ';
	/* A 0 is marked too: that is what work on a compute queue looks like. */
	if (mark == ' ' && !isnan(value) && may_be_low(gauge))
		mark = '?';
	digits = (int)strcspn(shown.text, " /");
	draw_text(isnan(value) ? A_NORMAL : A_BOLD, "%c%7.*s ", mark, digits, shown.text);
	draw_text(A_NORMAL, "%-10.10s", shown.text + digits + (shown.text[digits] == ' '));
}

/* A bar is full at the metric's largest value or, failing that, the largest in view. */
static double full_scale(const struct stream_view *view, const struct gauge *gauge)
{
	double most = strcmp(gauge->metric->units, "percent") ? gauge->metric->max : 100;

	for (size_t i = 0; i < MIN(view->intervals, HISTORY); i++)
		most = fmax(most, gauge->history[i]);
	return most > 0 ? most : 1;
}

static void draw_gauge(const struct stream_view *view, const struct gauge *gauge)
{
	double now = gauge->history[(view->intervals - 1) % HISTORY];
	double full = full_scale(view, gauge);
	size_t shown;

	draw_text(A_NORMAL, " %-*.*s", NAME_WIDTH, NAME_WIDTH, gauge->metric->symbol);
	draw_value(gauge, now);
	draw_text(A_NORMAL, "[");
	for (int i = 0; i < BAR_WIDTH; i++)
		draw_level(GOOD, now / full * BAR_WIDTH >= i + 0.5 ? levels[LEVELS - 1] : " ");
	draw_text(A_NORMAL, "] ");

	shown = MIN(MIN(view->intervals, HISTORY), (size_t)columns_left());
	for (size_t i = view->intervals - shown; i < view->intervals; i++) {
		double value = gauge->history[i % HISTORY];

		if (view->lossy[i % HISTORY])
			draw_level(BAD, "!");
		else if (isnan(value))
			draw_level(PLAIN, " ");
		else
			draw_level(QUIET, levels[lround(fmax(value, 0) / full * (LEVELS - 1))]);
	}
}

static void draw_share(char mark, double percent)
{
	char text[16] = "-";

	if (!isnan(percent))
		snprintf(text, sizeof(text), "%c%.1f", percent > 0 ? mark : ' ', percent);
	draw_text(percent > 0 ? A_BOLD : A_NORMAL, " %7s", text);
}

static void draw_process_heading(const struct stream_view *view)
{
	draw_text(A_UNDERLINE, " %7s  %-*s %7s", "pid", USER_WIDTH, "user", "busy %");
	for (int class = 0; class < GPUPERF_ENGINES; class++)
		if (view->used_engines >> class & 1)
			draw_text(A_UNDERLINE, " %7s", gpuperf_engine_name(class));
	draw_text(A_UNDERLINE, " %9s  %-15s  %s", "memory", "process", "cgroup");
}

static void draw_process(const struct stream_view *view, const struct process_view *process)
{
	draw_text(A_NORMAL, " %7d  %-*s", process->pid, USER_WIDTH, process->user);
	draw_share('>', process->busy);
	for (int class = 0; class < GPUPERF_ENGINES; class++)
		if (view->used_engines >> class & 1)
			draw_share('>', process->engines[class]);
	draw_text(A_NORMAL, " %9s  %-15s", isnan(process->bytes) ? "-" :
		  gpuperf_quantity_text(process->bytes, "bytes").text, process->name);
	draw_text(COLOR_PAIR(QUIET), "  %s", process->cgroup);
}

static void draw_unattributed(const struct stream_view *view)
{
	draw_text(A_NORMAL, " %7s  %-*s", "-", USER_WIDTH, "-");
	draw_share('<', view->unattributed);
	draw_text(A_NORMAL, "%*s  unattributed%s", 8 * __builtin_popcount(view->used_engines) + 10,
		  "", geteuid() ? " (root sees more)" : "");
}

/* Below its heading, a unit has its gauges and then any processes, between two more lines. */
static size_t count_lines(const struct stream_view *view)
{
	size_t count = view->processes ? view->nr_processes + 2 : 0;

	for (size_t i = 0; i < view->nr_gauges; i++)
		count += is_worth_a_gauge(view, &view->gauges[i]);
	return count;
}

static void draw_line(const struct stream_view *view, size_t line)
{
	for (size_t i = 0; i < view->nr_gauges; i++) {
		if (is_worth_a_gauge(view, &view->gauges[i]) && !line--) {
			draw_gauge(view, &view->gauges[i]);
			return;
		}
	}
	if (!line)
		draw_process_heading(view);
	else if (line <= view->nr_processes)
		draw_process(view, &view->processes[line - 1]);
	else
		draw_unattributed(view);
}

static void draw_heading(const struct stream_view *view)
{
	static const char * const states[] = {
		[GPUPERF_STATE_REVOKED] = "ended",
		[GPUPERF_STATE_STOPPED] = "stopped",
		[GPUPERF_STATE_RUNNING] = "",
		[GPUPERF_STATE_YIELDED] = "yielded to a profiler",
		[GPUPERF_STATE_SUSPENDED] = "suspended",
		[GPUPERF_STATE_ENDED] = "ended",
		[GPUPERF_STATE_FAILED] = "failed",
		[GPUPERF_STATE_GONE] = "removed",
		[GPUPERF_STATE_UNSUBMITTED] = "waiting for amdgpu",
	};
	const struct gpuperf_sampling *sampling = view->sampling;

	draw_text(A_BOLD, "%s %s: %s", gpuperf_gpu_title(sampling->gpu).text, sampling->unit->name,
		  sampling->label);
	if (view->state != GPUPERF_STATE_RUNNING && view->state < ARRAY_SIZE(states))
		draw_text(COLOR_PAIR(BAD), "  %s", states[view->state]);
	else if (view->asleep)
		draw_text(COLOR_PAIR(QUIET), "  asleep");
	else if (view->problems)
		draw_text(COLOR_PAIR(BAD), "  %s",
			  gpuperf_state_name(__builtin_ctzll(view->problems)));
	if (view->processes)
		return;
	draw_text(COLOR_PAIR(view->lost ? BAD : PLAIN), "  %" PRIu64 " lost", view->lost);
	draw_text(A_NORMAL, ", %" PRIu64 " reports", view->reports);
	for (size_t i = 0; i < view->nr_gauges; i++) {
		if (may_be_low(&view->gauges[i])) {
			draw_text(A_NORMAL, ", ? may be low");
			break;
		}
	}
}

/* The most lines that each unit can have, if every unit is to be seen. */
static size_t fair_share(const struct top *top, size_t lines)
{
	for (size_t share = 1;; share++) {
		size_t needed = 0, longer = 0;

		for (size_t i = 0; i < top->nr_views; i++) {
			size_t count = count_lines(&top->views[i]);

			needed += 1 + MIN(share, count);
			longer += count > share;
		}
		if (needed > lines || !longer)
			return share - (needed > lines);
	}
}

static const char *latest_notice(const struct top *top)
{
	const char *notice = NULL;

	for (size_t i = 0; i < top->nr_views; i++)
		if (top->views[i].problems)
			return gpuperf_state_advice(__builtin_ctzll(top->views[i].problems),
						    top->views[i].sampling);
	for (size_t i = 0; gpuperf_source_notice(top->source, i); i++)
		notice = gpuperf_source_notice(top->source, i);
	return notice;
}

void screen_draw(struct top *top)
{
	const char *notice = latest_notice(top);
	int line = 0, last = LINES - !!notice;
	size_t share = fair_share(top, MAX(last - 1, 0)), furthest = 0;

	erase();
	move(line++, 0);
	draw_text(A_REVERSE, "%-*s", COLS, "");
	move(0, 0);
	draw_text(A_REVERSE, " gpuperf top, every %s   q quits, arrows scroll, ! marks loss",
		  gpuperf_duration_text(top->interval_ns).text);

	for (size_t i = 0; i < top->nr_views && line < last; i++) {
		const struct stream_view *view = &top->views[i];
		size_t shown = MIN(share, count_lines(view));
		size_t first = MIN(top->scroll, count_lines(view) - shown);

		furthest = MAX(furthest, first);
		move(line++, 0);
		draw_heading(view);
		for (size_t g = first; g < first + shown; g++) {
			move(line++, 0);
			draw_line(view, g);
		}
	}
	top->scroll = furthest;

	if (notice && move(last, 0) == OK)
		draw_text(COLOR_PAIR(QUIET), "%s", notice);
	refresh();
}
