/* The solver's state, and the passes over the nodes of which its work is made. */
#ifndef SUBJGT_CORE_PROPAGATION_PASSES_H
#define SUBJGT_CORE_PROPAGATION_PASSES_H

#include <math.h>

#include "core/propagation/forest.h"

/* A band's nodes, with what a step leaves for them. */
typedef struct Chunk
{
	int32_t first;
	int32_t end;
	double worst; /* backward error */
	double *sums; /* one for each column */
} Chunk;

typedef struct Solver Solver;
typedef void (*ChunkStep)(const Solver *solver, Chunk *chunk);

struct Solver
{
	Context *context;
	LinearSystem *system;
	double target;
	Forest forest;
	bool is_all_zero; /* the solution, as at the start where only kept nodes have a source */

	int round_iterations;
	double watched_energy;
	bool is_slow;
	bool is_on_target;

	Chunk *chunks; /* by band */
	ChunkStep step;
	Chunk *step_chunks;

	/* By node and column. */
	double *residual; /* divided by scale */
	double *direction;
	double *work;

	/* By column. */
	double *scale;
	const double *stride;  /* how far to go along the direction */
	const double *inertia; /* how much of the last direction to keep */
	double *total;
};

/* Unlike fmax(), keeps a NaN, so that an overflow cannot pass for convergence. */
static inline double
worse_of(double a, double b)
{
	return a > b || isnan(a) ? a : b;
}

/* Leaves the largest value in worst. */
extern void start_eliminated(const Solver *solver, Chunk *chunk);
extern void clear_negatives(const Solver *solver, Chunk *chunk);
extern void settle_eliminated(const Solver *solver, Chunk *chunk);
/* Leaves in sums each column's largest residual, as the preconditioner weighs it. */
extern void find_residual(const Solver *solver, Chunk *chunk);
extern void scale_residual(const Solver *solver, Chunk *chunk);
/* Gives each eliminated node the direction that keeps its own equation satisfied. */
extern void extend_direction(const Solver *solver, Chunk *chunk);
extern void multiply_direction(const Solver *solver, Chunk *chunk);
/* Leaves the preconditioned residual in work. */
extern void advance_solution(const Solver *solver, Chunk *chunk);
extern void turn_direction(const Solver *solver, Chunk *chunk);

/* Each runs a step, leaves the sum of its chunks' sums in total, and returns their worst. */
extern double on_eliminated(Solver *solver, ChunkStep step);
extern double on_kept(Solver *solver, ChunkStep step);
extern double on_kept_cells(Solver *solver, ChunkStep step);

#endif
