/* The solver on long, thin and large graphs: its true residual, and how few iterations it takes. */
#include <stdio.h>

#include "check.h"
#include "core/numeric/random.h"
#include "core/propagation/solver.h"
#include "test_context.h"

#define TARGET 1e-11
#define SEEDS 6

typedef struct Shape
{
	const char *name;
	int32_t voters; /* and as many items */
	int votes_each;
	int32_t (*item_of)(int32_t voter, int vote, int32_t items, Random *random);
	double restart;
	int most_iterations;
} Shape;

static int32_t
in_ring(int32_t voter, int vote, int32_t items, Random *random)
{
	return (voter + vote) % items;
}

static int32_t
in_chain_with_repeats(int32_t voter, int vote, int32_t items, Random *random)
{
	return voter + 1 < items ? voter + vote % 2 : voter;
}

static int32_t
in_tree(int32_t voter, int vote, int32_t items, Random *random)
{
	return vote == 0 || voter < 5 ? voter : voter - 1 - (int32_t) random_below(random, 5);
}

static int32_t
anywhere(int32_t voter, int vote, int32_t items, Random *random)
{
	return (int32_t) random_below(random, items);
}

/* A dense half, and a chain that leaves it and comes back. */
static int32_t
in_loop_on_core(int32_t voter, int vote, int32_t items, Random *random)
{
	return voter < items / 2 - 1 ? anywhere(voter, vote, items / 2, random)
								 : (voter + vote % 2) % items;
}

/* The last tenth is a component apart, which has no seed. */
static int32_t
in_window(int32_t voter, int vote, int32_t items, Random *random)
{
	int32_t border = items / 10 * 9;
	int32_t item = voter + (int32_t) random_below(random, 30);

	return voter < border ? (item < border ? item : item - 30) : (item < items ? item : item - 30);
}

static Graph
draw_graph(Context *context, const Shape *shape, bool is_weighted)
{
	Random random = random_stream(1, 0);
	int64_t count = (int64_t) shape->voters * shape->votes_each;
	Edges votes = {count, new_array(context, int32_t, count), new_array(context, int32_t, count),
				   is_weighted ? new_array(context, double, count) : NULL};

	for (int64_t i = 0; i < count; i++)
	{
		votes.from[i] = (int32_t) (i / shape->votes_each);
		votes.to[i] = shape->item_of(votes.from[i], i % shape->votes_each, shape->voters, &random);
		if (is_weighted)
			votes.weight[i] = 0.5 + random_uniform(&random);
	}
	return build_graph(
		context, &(GraphEdges){.nodes = 2 * shape->voters, .voters = shape->voters, .votes = votes},
		1);
}

/* Computed apart from the solver's own product. */
static double
backward_error(const LinearSystem *system, int32_t node, int group)
{
	const Graph *graph = system->graph;
	size_t cell = cell_at(system, node, group);
	long double residual = system->source[cell] -
						   (long double) diagonal_at(system, node, cell) * system->solution[cell];

	for (int64_t arc = graph->start[node]; arc < graph->start[node + 1]; arc++)
		residual += (long double) system->damping * arc_weight(graph, arc) *
					system->solution[cell_at(system, graph->neighbour[arc], group)];
	return (double) fabsl(residual) / diagonal_at(system, node, cell) /
		   (system->solution[cell] + system->negligible);
}

static void
check_shape(const Shape *shape, int groups, bool is_weighted)
{
	Context context = test_context(1);
	Graph graph = draw_graph(&context, shape, is_weighted);
	LinearSystem system = new_system(&context, &graph, 1 - shape->restart, groups, 1);
	double worst = 0;
	char what[200];

	system.is_level = shape->restart == 0;
	for (int group = 0; group < groups; group++)
	{
		for (int32_t node = 0; node < graph.nodes; node++)
		{
			size_t cell = cell_at(&system, node, group);
			bool is_seed =
				node < shape->voters / 2 && (node + 7 * group) % (shape->voters / 2 / SEEDS) == 0;

			system.source[cell] = is_seed * (1 + node % 7);
			if (graph.degree[node] > 0)
				system.leak[cell] = is_seed + shape->restart * graph.degree[node];
		}
	}

	double claimed = improve_solution(&context, &system, TARGET);

	for (int64_t i = 0; i < (int64_t) graph.nodes * groups; i++)
		worst = fmax(worst, backward_error(&system, (int32_t) (i / groups), (int) (i % groups)));
	snprintf(what, sizeof(what), "%s, %d groups: error %.2g in %d iterations", shape->name, groups,
			 worst, system.iterations);
	check(what, claimed <= 1.01 * TARGET && worst <= 1.01 * TARGET &&
					system.iterations <= shape->most_iterations);
	if (shape->item_of == in_window)
		check("no value reaches the other component",
			  group_total(&system, graph.nodes - 1, 0) == 0);
}

int
main(void)
{
	static const Shape shapes[] = {
		{"a chain", 5000, 4, in_chain_with_repeats, 0, 0},
		{"a chain with restarts", 5000, 4, in_chain_with_repeats, 0.3, 0},
		{"trees, some too small to eliminate", 5000, 2, in_tree, 0, 10},
		{"a ring", 5000, 2, in_ring, 0, 3},
		{"a loop on a core", 2000, 6, in_loop_on_core, 0, 100},
		{"a time window", 3000, 10, in_window, 0, 150},
		{"a graph large enough for tiles", 132000, 2, anywhere, 0.9, 30},
	};

	for (size_t i = 0; i < sizeof(shapes) / sizeof(shapes[0]); i++)
	{
		check_shape(&shapes[i], 2, false);
		check_shape(&shapes[i], 2, true);
		check_shape(&shapes[i], 3, true);
	}
	return check_done();
}
