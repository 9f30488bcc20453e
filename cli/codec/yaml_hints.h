/* Advice for the ways in which hand-written YAML goes wrong. */
#ifndef CLI_CODEC_YAML_HINTS_H
#define CLI_CODEC_YAML_HINTS_H

#include "base/bytes.h"

#include <yaml.h>

/* Turns the parser's complaint about `text`, which is UTF-8, into an error. */
surf_status doc_explain(const yaml_parser_t *parser, surf_bytes text, surf_error *err);

/* Walks the text between values, in step with the parser. */
typedef struct doc_gaps {
    surf_bytes text;
    size_t at, characters;
    uint32_t line, column; /* of `at`, from 0 */
} doc_gaps;

/* Passes over what lies before `mark`. If that is not a value but a gap, and is where a value may
 * stand, a colour without quotes in it is refused, since YAML would drop it as a comment. */
surf_status doc_pass(doc_gaps *gaps, yaml_mark_t mark, bool is_gap, bool in_flow, surf_error *err);

#endif
