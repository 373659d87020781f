// Reads the nodes of a SelectionDAG from what llc prints.
#pragma once

// Returns the node that "Cannot select" names, followed by an indented line for each operand, or
// NULL. A release build names nodes by their addresses, which become t1, t2 and so on.
char *dag_dump_failing_node(const char *printed);
// Returns the first stage in the dumps of -debug-only=isel whose DAG has the node, such as
// "Legalized selection DAG". Returns NULL if none has it. `last` gets the last stage that was
// dumped, or NULL.
char *dag_dump_first_stage(const char *printed, const char *node, char **last);
