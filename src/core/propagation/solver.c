/*
 * Conjugate gradient with a Jacobi preconditioner, inside iterative refinement.
 *
 * Nodes that share no edge, as voters do, are eliminated: each follows from its neighbours, and the
 * iteration runs on the kept nodes alone, in half the steps. Tails and chains are eliminated too
 * (forest.h), and an iteration that still proves slow gains a coarse correction (regions.h).
 *
 * A norm would stop while far nodes, whose values are tiny, still hold noise. So every node's
 * residual is held against that node's own value. Each round starts from the true residual, less
 * what is already small enough, and rescales it, so later rounds work on ever fainter nodes.
 */
#include "core/propagation/solver.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/vector.h"
#include "core/numeric/conjugate_gradient.h"
#include "core/propagation/passes.h"
#include "core/propagation/product.h"
#include "core/propagation/regions.h"

#define MAX_ITERATIONS 20000
#define MAX_ROUNDS 40

/* A round is slow if a few iterations, past its first few, do not cut the energy to this part. */
#define WATCHED_ITERATIONS 4
#define SLOW_FALL 0.005

/* Rounding the exact solution to doubles already leaves a backward error of about DBL_EPSILON. */
#define LEAST_TARGET (4 * DBL_EPSILON)
/* Below this backward error, a round that gains nothing has run into rounding. */
#define ROUNDING_RANGE 1e-10

/* Keeps two threads' sums off one cache line. */
#define SUMS_PADDING 16

/* Returns the memory to release. Rows that straddle cache lines make a product a sixth slower. */
static void *
new_matrices(Context *context, const LinearSystem *system, double **first, double **second,
			 double **third)
{
	size_t line = CACHE_LINE / sizeof(double);
	size_t cells = (cell_at(system, system->graph->nodes, 0) + line - 1) / line * line;
	double *memory = new_array(context, double, 3 * cells + line);

	*first = align_to_cache_line(memory);
	*second = *first + cells;
	*third = *second + cells;
	return memory;
}

LinearSystem
new_system(Context *context, const Graph *graph, double damping, int groups, int columns)
{
	int width = product_width(groups * columns);
	LinearSystem system = {.graph = graph,
						   .damping = damping,
						   .groups = groups,
						   .columns = columns,
						   .width = width,
						   .importance = new_array(context, double, width)};
	double least_degree = 1;

	system.memory = new_matrices(context, &system, &system.leak, &system.source, &system.solution);
	for (int column = 0; column < width; column++)
		system.importance[column] = 1;
	for (int32_t node = 0; node < graph->nodes; node++)
	{
		check_cancel(context);
		memcpy(system.leak + cell_at(&system, node, 0), system.importance, sizeof(double) * width);
		if (graph->degree[node] > 0 && graph->degree[node] < least_degree)
			least_degree = graph->degree[node];
	}
	system.negligible = DBL_MIN / (DBL_EPSILON * DBL_EPSILON) / least_degree;
	return system;
}

void
release_system(Context *context, LinearSystem *system)
{
	release(context, system->memory);
	release(context, system->importance);
	release_bands(context, &system->bands);
	release_regions(context, system->regions);
}

/* Brings the eliminated nodes into line with the kept ones. */
static void
settle(Solver *solver)
{
	const LinearSystem *system = solver->system;

	on_kept_cells(solver, clear_negatives);
	on_eliminated(solver, settle_eliminated);
	solve_forest(solver->context, system, &solver->forest, system->source, system->solution);
}

/* Finds the true residual and the scale for the next round, and returns the backward error. */
static double
measure(Solver *solver)
{
	const LinearSystem *system = solver->system;
	double worst = 0;

	for (int i = 0; i < system->width; i++)
		solver->scale[i] = 1;
	if (system->iterations == 0 && solver->forest.count == 0)
		solver->is_all_zero = on_eliminated(solver, start_eliminated) == 0;
	else
	{
		settle(solver);
		worst = on_eliminated(solver, find_residual);
	}
	worst = worse_of(worst, on_kept(solver, find_residual));
	solver->is_all_zero = false;
	clear_forest(system, &solver->forest, solver->residual);
	for (int i = 0; i < system->width; i++)
		solver->scale[i] = solver->total[i] > 0 ? solver->total[i] : 1;
	return worst;
}

/* A round of conjugate gradient, in which each column's energy starts near 1. */

static void
copy_total(const Solver *solver, double *to)
{
	memcpy(to, solver->total, sizeof(double) * solver->system->width);
}

/* Completes a preconditioned residual and its energy, and returns the largest column's. */
static double
finish_preconditioning(const Solver *solver, double *step, double *energy)
{
	const LinearSystem *system = solver->system;
	double most = 0;

	copy_total(solver, energy);
	if (system->regions)
		correct_by_regions(solver->context, system, system->regions, solver->residual, step,
						   energy);
	for (int i = 0; i < system->width; i++)
		most = fmax(most, energy[i]);
	return most;
}

static void
start_round(void *state, double *energy)
{
	Solver *solver = state;

	on_kept_cells(solver, scale_residual);
	solver->watched_energy = finish_preconditioning(solver, solver->direction, energy);
	solver->round_iterations = 0;
}

static void
multiply_round(void *state, double *curvature)
{
	Solver *solver = state;

	on_eliminated(solver, extend_direction);
	solve_forest(solver->context, solver->system, &solver->forest, NULL, solver->direction);
	on_kept(solver, multiply_direction);
	clear_forest(solver->system, &solver->forest, solver->work);
	copy_total(solver, curvature);
}

static bool
advance_round(void *state, const double *stride, double *energy)
{
	Solver *solver = state;

	solver->stride = stride;

	double worst = on_kept_cells(solver, advance_solution);
	double most = finish_preconditioning(solver, solver->work, energy);

	if (++solver->round_iterations % WATCHED_ITERATIONS == 0 && solver->system->is_level &&
		!solver->system->regions)
	{
		solver->is_slow = solver->round_iterations > WATCHED_ITERATIONS &&
						  most > SLOW_FALL * solver->watched_energy;
		solver->watched_energy = most;
	}
	report_progress(solver->context, "propagating", log(most) / (2 * log(solver->target)));
	solver->is_on_target = worst <= solver->target / 2;
	return worst > solver->target / 2 && !solver->is_slow;
}

static void
turn_round(void *state, const double *inertia)
{
	Solver *solver = state;

	solver->inertia = inertia;
	on_kept_cells(solver, turn_direction);
}

static void
run_round(Solver *solver)
{
	static const ConjugateSteps steps = {start_round, multiply_round, advance_round, turn_round};
	LinearSystem *system = solver->system;

	system->iterations += run_conjugate_gradient(solver->context, &steps, solver, system->width,
												 MAX_ITERATIONS - system->iterations);
}

/* Returns the block that holds the chunks' sums and the numbers by column. */
static double *
prepare(Solver *solver)
{
	Context *context = solver->context;
	Bands *bands = &solver->system->bands;
	size_t stride = solver->system->width + SUMS_PADDING;

	if (!bands->list)
		*bands = cut_bands(context, solver->system->graph, solver->system->width);
	solver->chunks = new_array(context, Chunk, bands->count);

	double *block = new_matrix(context, double, 2 + bands->count, stride);

	solver->scale = block;
	solver->total = block + stride;
	for (int i = 0; i < bands->count; i++)
		solver->chunks[i] = (Chunk){.first = bands->list[i].first,
									.end = bands->list[i].end,
									.sums = block + (2 + i) * stride};
	return block;
}

double
improve_solution(Context *context, LinearSystem *system, double target)
{
	Solver solver = {.context = context, .system = system, .target = fmax(target, LEAST_TARGET)};
	void *matrices =
		new_matrices(context, system, &solver.residual, &solver.direction, &solver.work);
	double *block = prepare(&solver);

	solver.forest = find_forest(context, system);

	double error = measure(&solver);

	for (int round = 0; round < MAX_ROUNDS && error > solver.target; round++)
	{
		double before = error;

		run_round(&solver);
		if (system->is_rough && solver.is_on_target)
		{
			settle(&solver);
			error = solver.target / 2;
			break;
		}
		error = measure(&solver);
		if (system->iterations >= MAX_ITERATIONS)
			break;
		if (solver.is_slow)
			system->regions = find_regions(context, system);
		else if (error < ROUNDING_RANGE && error > before / 2)
			break;
		solver.is_slow = false;
	}
	release_forest(context, &solver.forest);
	release(context, matrices);
	release(context, solver.chunks);
	release(context, block);
	return isnan(error) ? INFINITY : error + DBL_EPSILON;
}
