#!/bin/sh
# Prints the manual page, made from the binary's own help. Usage: manual.sh WARPTUNE VERSION
set -eu
export LC_ALL=C.UTF-8
warptune=$1

# Headings become subsections, two-column lines tagged paragraphs, and other indented lines stay as they are.
to_roff() {
  printf '%s\n' "$1" | sed -E '
    /^Help Options:$/,/^$/d
    /^$/d
    s/\\/\\e/g
    s/-/\\-/g
    s/…/.../
    s/^Application //
    t escaped
    :escaped
    s/^([A-Z][A-Za-z ]*):$/.SS \1/; t
    s/^  ([^ ]+( [^ ]+)*)  +(.*)/.TP\n\\fB\1\\fR\n\\\&\3/; t
    s/^  (.*)/.nf\n\\\&\1\n.fi/; t
    s/^/.PP\n\\\&/'
}

overview=$("$warptune" --help)
printf '.TH WARPTUNE 1 "" "warptune %s"\n.nh\n.ad l\n' "$2"
printf '.SH NAME\nwarptune \\- autotuner for CUDA kernels\n.SH DESCRIPTION\n'
to_roff "$overview"
for command in $(printf '%s\n' "$overview" | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\).*/\1/p'); do
  printf '.SH "WARPTUNE %s"\n' "$(printf %s "$command" | tr '[:lower:]' '[:upper:]')"
  help=$("$warptune" "$command" --help)
  to_roff "$help"
done
printf '.SH FILES\nUnder the installation prefix, share/doc/warptune holds the full manual and share/warptune the\n'
printf 'templates and sample sweeps.\n'
