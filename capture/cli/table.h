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

/* Stores an option's value in `field`, or sets a usage error. `text` is NULL for a flag. values.h has many.
 */
typedef bool cli_reader(const struct cli_option *option, const char *text, void *field, GError **error);

/* The reader of an option, and the member of the command's settings that it fills. */
#define CLI_READ(reader, type, member)                                                                       \
    .read = (reader), .offset = offsetof(type, member), .size = sizeof(__typeof__(((type *)0)->member))

struct cli_option {
    const char *name;   /* without the dashes */
    const char *value;  /* what --help calls the value, such as "FILE"; NULL for a flag */
    const char *help;   /* a phrase that starts in lower case and has no full stop */
    const char *more;   /* further sentences, for the man page only; or NULL */
    const char *preset; /* the default, as a user would type it; it is read before the command line */

    cli_reader *read; /* without CLI_READ, its field is the whole of the settings */
    size_t offset, size;
    uint64_t min, max; /* for cli_number */
    struct cli_amount {
        const char *unit; /* such as "seconds" */
        double min, max;
        double scale; /* the field is a whole number of 1/scale units; with 0 it is a double */
    } amount;         /* for cli_amount */
    /* For cli_choice, and for the completion of any option. NULL ends the list. */
    const char *const *choices;

    /* A shell command that prints the words to complete a value with. "$1" is the program. */
    const char *completer;
    char letter; /* the short form, or 0 */
    bool names_file;
    bool value_is_optional; /* it is then only taken from --name=VALUE */
};

/* Options that are listed together. Commands whose settings are of one type may share a group. */
struct cli_group {
    const char *title;
    const struct cli_option *options; /* ends with one that has no name */
};

struct cli_command {
    const char *name;     /* NULL for the command that runs when none is named */
    const char *synopsis; /* what follows the name */
    const char *summary;  /* a phrase, as an option's help is */
    const char *notes;    /* paragraphs for the end of its --help, with their line breaks; or NULL */
    const struct cli_group *const *groups; /* NULL ends the list. --help and --version are added. */
    /* Takes the arguments from the command's name on, and returns the exit status. */
    int (*run)(int argc, char **argv);
    bool takes_operands;       /* words that are not options */
    bool takes_child;          /* -- COMMAND... */
    bool ignores_empty_values; /* an option whose value is "" counts as not given */
};

struct cli_program {
    const char *name;
    const char *summary;                       /* a paragraph, with its line breaks */
    const char *notes;                         /* as a command's */
    const struct cli_command *const *commands; /* NULL ends the list */
    void (*print_version)(void);
    int failure_status; /* the exit status when the work fails */
};

/* --help and --version. */
extern const struct cli_group cli_common_options;

#define CLI_EACH(type, item, list) for (const struct type *const *(item) = (list); *(item); (item)++)
#define CLI_EACH_OPTION(option, group)                                                                       \
    for (const struct cli_option *(option) = (group)->options; (option)->name; (option)++)

/* The command with this name, or with none for NULL. NULL if there is no such command. */
const struct cli_command *cli_command_named(const struct cli_program *program, const char *name);
/* The groups of one command, or for NULL of all the program's commands, each once. The common one is last. */
GPtrArray *cli_groups_of(const struct cli_program *program, const struct cli_command *command);
/* The options of those groups. */
GPtrArray *cli_options_of(const struct cli_program *program, const struct cli_command *command);
/* "from 1 to 1024" for a number or an amount, in a new string; otherwise NULL. */
char *cli_range_of(const struct cli_option *option);

#endif
