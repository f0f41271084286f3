/* The solver's passes over the nodes, a band at a time. */
#include "core/propagation/passes.h"

#include <string.h>

#include "core/propagation/product.h"

/* A step that reads no edges is over before a thread has started, unless it has this many cells. */
#define THREADED_CELLS 100000

static inline double
backward_error_at(const Solver *solver, int32_t node, int group)
{
	const LinearSystem *system = solver->system;
	size_t cell = cell_at(system, node, group);
	int first = group * system->columns;
	double diagonal = diagonal_at(system, node, cell);
	double size = system->is_judged_by_source ? system->source[cell]
											  : diagonal * group_total(system, node, group);
	double residual = 0;

	for (int i = 0; i < system->columns; i++)
		residual += system->importance[first + i] * solver->scale[first + i] *
					fabs(solver->residual[cell + i]);
	return residual / (size + diagonal * system->negligible);
}

static const Band *
band_of(const Solver *solver, const Chunk *chunk)
{
	return &solver->system->bands.list[chunk - solver->chunks];
}

static void
multiply_chunk(const Solver *solver, const Chunk *chunk, const double *matrix, double *product)
{
	multiply_band(solver->context, solver->system, band_of(solver, chunk), matrix, false, product);
}

/* Steps on the solution itself. */

void
start_eliminated(const Solver *solver, Chunk *chunk)
{
	const LinearSystem *system = solver->system;

	for (int32_t node = chunk->first; node < chunk->end; node++)
	{
		size_t row = cell_at(system, node, 0);

		for (size_t cell = row; cell < row + system->width; cell++)
		{
			system->solution[cell] = system->source[cell] / diagonal_at(system, node, cell);
			chunk->worst = worse_of(chunk->worst, system->solution[cell]);
		}
	}
}

void
clear_negatives(const Solver *solver, Chunk *chunk)
{
	const LinearSystem *system = solver->system;
	size_t end = cell_at(system, chunk->end, 0);

	for (size_t cell = cell_at(system, chunk->first, 0); cell < end; cell++)
		system->solution[cell] = worse_of(system->solution[cell], 0);
}

void
settle_eliminated(const Solver *solver, Chunk *chunk)
{
	const LinearSystem *system = solver->system;

	multiply_chunk(solver, chunk, system->solution, solver->work);
	for (int32_t node = chunk->first; node < chunk->end; node++)
	{
		size_t row = cell_at(system, node, 0);

		for (size_t cell = row; cell < row + system->width; cell++)
			system->solution[cell] +=
				(system->source[cell] - solver->work[cell]) / diagonal_at(system, node, cell);
	}
	clear_negatives(solver, chunk);
}

void
find_residual(const Solver *solver, Chunk *chunk)
{
	const LinearSystem *system = solver->system;
	double worst = 0;

	if (!solver->is_all_zero)
		multiply_chunk(solver, chunk, system->solution, solver->residual);
	for (int32_t node = chunk->first; node < chunk->end; node++)
	{
		size_t row = cell_at(system, node, 0);
		double *residual = solver->residual + row;

		for (int i = 0; i < system->width; i++)
			residual[i] = system->source[row + i] - residual[i];
		for (int group = 0; group < system->groups; group++)
		{
			double error = backward_error_at(solver, node, group);
			double root = sqrt(diagonal_at(system, node, cell_at(system, node, group)));

			worst = worse_of(worst, error);
			for (int i = group * system->columns; i < (group + 1) * system->columns; i++)
			{
				residual[i] = error <= solver->target / 4 ? 0 : residual[i];
				chunk->sums[i] = worse_of(chunk->sums[i], fabs(residual[i]) / root);
			}
		}
	}
	chunk->worst = worst;
}

/* Steps of conjugate gradient. */

void
scale_residual(const Solver *solver, Chunk *chunk)
{
	const LinearSystem *system = solver->system;

	for (int32_t node = chunk->first; node < chunk->end; node++)
	{
		size_t row = cell_at(system, node, 0);

#pragma omp simd
		for (int i = 0; i < system->width; i++)
		{
			solver->residual[row + i] /= solver->scale[i];
			solver->direction[row + i] =
				solver->residual[row + i] / diagonal_at(system, node, row + i);
			chunk->sums[i] += solver->residual[row + i] * solver->direction[row + i];
		}
	}
}

void
extend_direction(const Solver *solver, Chunk *chunk)
{
	const LinearSystem *system = solver->system;

	memset(solver->direction + cell_at(system, chunk->first, 0), 0,
		   sizeof(double) * cell_at(system, chunk->end - chunk->first, 0));
	multiply_band(solver->context, system, band_of(solver, chunk), solver->direction, true,
				  solver->work);
	for (int32_t node = chunk->first; node < chunk->end; node++)
	{
		size_t row = cell_at(system, node, 0);

#pragma omp simd
		for (int i = 0; i < system->width; i++)
			solver->direction[row + i] =
				-solver->work[row + i] / diagonal_at(system, node, row + i);
	}
}

void
multiply_direction(const Solver *solver, Chunk *chunk)
{
	const LinearSystem *system = solver->system;

	multiply_chunk(solver, chunk, solver->direction, solver->work);
	for (int32_t node = chunk->first; node < chunk->end; node++)
	{
		size_t row = cell_at(system, node, 0);

#pragma omp simd
		for (int i = 0; i < system->width; i++)
			chunk->sums[i] += solver->direction[row + i] * solver->work[row + i];
	}
}

void
advance_solution(const Solver *solver, Chunk *chunk)
{
	const LinearSystem *system = solver->system;
	double worst = 0;

	for (int32_t node = chunk->first; node < chunk->end; node++)
	{
		size_t row = cell_at(system, node, 0);

#pragma omp simd
		for (int i = 0; i < system->width; i++)
		{
			size_t cell = row + i;

			system->solution[cell] +=
				solver->stride[i] * solver->direction[cell] * solver->scale[i];
			solver->residual[cell] -= solver->stride[i] * solver->work[cell];
			solver->work[cell] = solver->residual[cell] / diagonal_at(system, node, cell);
			chunk->sums[i] += solver->residual[cell] * solver->work[cell];
		}
		/* One node that misses the goal is enough to call for another iteration. */
		for (int group = 0; group < system->groups && worst <= solver->target / 2; group++)
			worst = worse_of(worst, backward_error_at(solver, node, group));
	}
	chunk->worst = worst;
}

void
turn_direction(const Solver *solver, Chunk *chunk)
{
	const LinearSystem *system = solver->system;

	for (int32_t node = chunk->first; node < chunk->end; node++)
	{
		size_t row = cell_at(system, node, 0);

#pragma omp simd
		for (int i = 0; i < system->width; i++)
			solver->direction[row + i] =
				solver->work[row + i] + solver->inertia[i] * solver->direction[row + i];
	}
}

/* Running steps over chunks. */

static void
run_chunk(void *argument, int64_t index, int worker)
{
	const Solver *solver = argument;
	Chunk *chunk = &solver->step_chunks[index];

	chunk->worst = 0;
	memset(chunk->sums, 0, sizeof(double) * solver->system->width);
	solver->step(solver, chunk);
}

/* Returns the chunks' worst backward error, and adds up their sums in total. */
static double
run_step(Solver *solver, ChunkStep step, int first, int end, bool is_threaded)
{
	double worst = 0;

	solver->step = step;
	solver->step_chunks = solver->chunks + first;
	if (is_threaded)
		parallel_for(solver->context, end - first, run_chunk, solver);
	for (int index = 0; index < end - first && !is_threaded; index++)
		run_chunk(solver, index, 0);
	memset(solver->total, 0, sizeof(double) * solver->system->width);
	for (const Chunk *chunk = solver->step_chunks; chunk < solver->chunks + end; chunk++)
	{
		worst = worse_of(worst, chunk->worst);
		for (int i = 0; i < solver->system->width; i++)
			solver->total[i] += chunk->sums[i];
	}
	return worst;
}

double
on_eliminated(Solver *solver, ChunkStep step)
{
	return run_step(solver, step, 0, solver->system->bands.first_kept, true);
}

double
on_kept(Solver *solver, ChunkStep step)
{
	return run_step(solver, step, solver->system->bands.first_kept, solver->system->bands.count,
					true);
}

double
on_kept_cells(Solver *solver, ChunkStep step)
{
	const LinearSystem *system = solver->system;
	size_t cells = cell_at(system, system->graph->nodes - system->graph->independent, 0);

	return run_step(solver, step, system->bands.first_kept, system->bands.count,
					cells >= THREADED_CELLS);
}
