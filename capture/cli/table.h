/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The description of a program's command line. The parser, --help, the OPTIONS section of the man page and
 * the bash completion all come from it. After changing a table, build the target `manuals`.
 *
 * In every text, `backticks` mark what the user types.
 */
#ifndef RDM1_CLI_TABLE_H
#define RDM1_CLI_TABLE_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct cli_option;

/*
 * Stores an option's value in `field`, or sets a usage error. `text` is NULL for a flag. values.h declares
 * the common readers.
 */
typedef bool cli_reader(const struct cli_option *option, const char *text, void *field, GError **error);

/* Names an option's reader, and the member of the command's settings that the reader fills. */
#define CLI_READ(reader, type, member)                                                                       \
    .read = (reader), .offset = offsetof(type, member), .size = sizeof(__typeof__(((type *)0)->member))

struct cli_option {
    const char *name;   /* without the dashes */
    const char *value;  /* the value's placeholder in --help, such as "FILE"; NULL for a flag */
    const char *help;   /* a phrase that starts in lower case and has no full stop */
    const char *more;   /* further sentences, for the man page only; or NULL */
    const char *preset; /* the default, as a user would type it; it is parsed before the command line */

    cli_reader *read; /* without CLI_READ, the reader's `field` is the whole settings struct */
    size_t offset, size;
    uint64_t min, max; /* for cli_number */
    struct cli_amount {
        const char *unit; /* such as "seconds" */
        double min, max;
        double scale; /* the field is an integer in units of 1/scale; if scale is 0, the field is a double */
    } amount;         /* for cli_amount */
    /* The values for cli_choice, and for the completion of any option. NULL ends the list. */
    const char *const *choices;

    /* A shell command that prints the possible values, for the completion. "$1" is the program. */
    const char *completer;
    char letter; /* the short form, or 0 */
    bool names_file;
    bool value_is_optional; /* the value must then be given as --name=VALUE */
};

/* Options that --help lists together. Commands that have the same settings type may share a group. */
struct cli_group {
    const char *title;
    const struct cli_option *options; /* ends with an option that has no name */
};

struct cli_command {
    const char *name;     /* NULL for the default command, which runs when no command is named */
    const char *synopsis; /* the part of the usage line after the name */
    const char *summary;  /* a phrase in the style of cli_option.help */
    const char *notes; /* paragraphs for the end of the command's --help, with their line breaks; or NULL */
    const struct cli_group *const *groups; /* NULL ends the list. --help and --version are added. */
    /* Receives the arguments from the command's name on, and returns the exit status. */
    int (*run)(int argc, char **argv);
    bool takes_operands;       /* the command accepts words that are not options */
    bool takes_child;          /* the command accepts -- COMMAND... */
    bool ignores_empty_values; /* an option whose value is "" counts as not given */
};

struct cli_program {
    const char *name;
    const char *summary;                       /* a paragraph, with its line breaks */
    const char *notes;                         /* like cli_command.notes */
    const struct cli_command *const *commands; /* NULL ends the list */
    void (*print_version)(void);
    int failure_status; /* the exit status when the work fails */
};

/* --help and --version. */
extern const struct cli_group cli_common_options;

#define CLI_EACH(type, item, list) for (const struct type *const *(item) = (list); *(item); (item)++)
#define CLI_EACH_OPTION(option, group)                                                                       \
    for (const struct cli_option *(option) = (group)->options; (option)->name; (option)++)

/*
 * Returns the command with this name, or the default command for NULL. Returns NULL if there is no such
 * command.
 */
const struct cli_command *cli_command_named(const struct cli_program *program, const char *name);
/*
 * Returns the option groups of one command, or for NULL those of all commands, without duplicates.
 * cli_common_options comes last.
 */
GPtrArray *cli_groups_of(const struct cli_program *program, const struct cli_command *command);
/* Returns the options of the groups that cli_groups_of returns. */
GPtrArray *cli_options_of(const struct cli_program *program, const struct cli_command *command);
/* Returns a new string such as "from 1 to 1024" for a numeric option, and otherwise NULL. */
char *cli_range_of(const struct cli_option *option);

#endif
