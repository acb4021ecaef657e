# Writes to OUTPUT a digest of the name, size and time of each file under FOLDERS. An unchanged OUTPUT keeps its time.

execute_process(COMMAND find -L ${FOLDERS} -type f -printf "%p %s %T@\n" OUTPUT_VARIABLE listing ERROR_QUIET)
string(SHA256 digest "${listing}")
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "${digest}\n")
