# A script that fills in the man page's TEMPLATE with what `WEFT --help` prints.

execute_process(COMMAND ${WEFT} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "USAGE:[^\n]*\n(.*)\nTargets:\n(.*)\n" ignored "${help}")
set(options "${CMAKE_MATCH_1}")
set(targets "${CMAKE_MATCH_2}")

# A long option has its text on the next line; give it the two spaces that end the others.
string(REGEX REPLACE "\n    +" "  " options "${options}")
string(REGEX REPLACE "\n([A-Z][^\n]*):" "\n.SS \\1" options "${options}")
string(REGEX REPLACE "\n  (-[^ \n]*( <[a-z]+>[^ \n]*)?) +" "\n.TP\n.B \\1\n" options "${options}")
string(REPLACE "\n\n" "\n" options "${options}")
string(REPLACE "-" "\\-" options "${options}")
string(STRIP "${options}" options)

string(STRIP "${targets}" targets)
string(REPLACE "\n  " "\n.br\n" targets "${targets}")
string(REPLACE "-" "\\-" targets "${targets}")

configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
