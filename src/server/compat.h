/* What differs between PostgreSQL 15 and later versions, and how an entry point is declared. */
#ifndef SUBJGT_SERVER_COMPAT_H
#define SUBJGT_SERVER_COMPAT_H

#include "fmgr.h"
#include "nodes/nodes.h"

#if PG_VERSION_NUM >= 160000
#include "nodes/miscnodes.h"
#include "varatt.h"
#else
/* Version 15 has no soft errors, and leaves it to each extension to mark what it exports. */
#define errsave(context, ...) ereport(ERROR, (void) (context), __VA_ARGS__)
#define ereturn(context, value, ...) errsave(context, __VA_ARGS__)
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))
#endif

#if PG_VERSION_NUM >= 160000
#define COUNT_ROWS_PROCESSED(state, rows)                                                          \
	((state)->es_total_processed = (state)->es_processed += (rows))
#else
#define COUNT_ROWS_PROCESSED(state, rows) ((state)->es_processed += (rows))
#endif

#if PG_VERSION_NUM >= 180000
#define EXECUTOR_RUN_PARAMETERS QueryDesc *query, ScanDirection direction, uint64 count
#define EXECUTOR_RUN_ARGUMENTS query, direction, count
#define HAS_VIRTUAL_COLUMNS(constraints) ((constraints)->has_generated_virtual)
#else
#define EXECUTOR_RUN_PARAMETERS QueryDesc *query, ScanDirection direction, uint64 count, bool once
#define EXECUTOR_RUN_ARGUMENTS query, direction, count, once
#define HAS_VIRTUAL_COLUMNS(constraints) false
#endif

/* Heads the definition of a function that SQL calls by the same name. */
#define SQL_FUNCTION(name)                                                                         \
	extern PGDLLEXPORT Datum name(PG_FUNCTION_ARGS);                                               \
	PG_FUNCTION_INFO_V1(name);                                                                     \
	Datum name(PG_FUNCTION_ARGS)

#endif
