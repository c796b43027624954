/* report.html, from what a folder holds. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

/* For a command whose result stands even if its report cannot be written. */
void report_write_or_warn(const char *folder);
#endif
