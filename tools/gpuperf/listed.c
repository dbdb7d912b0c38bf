// SPDX-License-Identifier: MIT
/* The file that names the GPUs to attach at boot. */

#include <string.h>
#include <strings.h>

#include "cli.h"

#define MAX_FILE_SIZE	65536
#define BYTE_ORDER_MARK	"\xef\xbb\xbf"
#define SEPARATORS	" \t\r\n,"

int read_listed_names(const char *path, int (*take)(const char *name, void *data), void *data)
{
	static char text[MAX_FILE_SIZE + 2];
	FILE *file = fopen(path, "re");
	size_t size = file ? fread(text, 1, MAX_FILE_SIZE + 1, file) : 0;
	int status = !file || ferror(file) ? fail("cannot read %s: %m", path) : EXIT_SUCCESS;
	char *rest = text, *line, *name;

	if (file)
		fclose(file);
	if (status)
		return status;
	if (size > MAX_FILE_SIZE || memchr(text, '\0', size))
		return fail("%s is not a list of GPUs; save it as UTF-8 text, within 64 KiB", path);

	text[size] = '\0';
	if (!strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		rest += strlen(BYTE_ORDER_MARK);
	while ((line = strsep(&rest, "\r\n"))) {
		int refused = 0;

		line[strcspn(line, "#")] = '\0';
		/* The rest of a line that goes wrong may be prose, such as "; not all". */
		while (!refused && (name = strsep(&line, SEPARATORS)))
			refused = *name ? take(name, data) : 0;
		status |= refused;
	}
	return status;
}
