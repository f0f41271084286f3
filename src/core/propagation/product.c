/*
 * The sparse product. It sums differences between neighbours, not their values, so that a small
 * leak is not lost beside a large degree, nor a hub's residual in the rounding of a million terms.
 */
#include "core/propagation/product.h"

#include <string.h>

#include "core/base/vector.h"

/* The sums of a strip of columns stay in registers while a row's neighbours go by. */
#define STRIP_QUADS 6

/* The random reads crowd out the processor's own fetching of the lists of neighbours. */
#define LOOKAHEAD 256

#define TILE_PARTS 4

typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));

typedef struct Neighbours
{
	int64_t count;
	const int32_t *node;
	const double *weight;
} Neighbours;

/* Two labels are the usual case. Four sums keep the additions from waiting for each other. */
KERNEL_INLINE void
sum_pairs(Neighbours row, const Pair *matrix, int32_t node, Pair *flow)
{
	Pair own = matrix[node];
	Pair sums[4] = {0};
	int64_t arc = 0;

	for (; arc + 4 <= row.count; arc += 4)
	{
		__builtin_prefetch(row.node + arc + LOOKAHEAD);
		for (int i = 0; i < 4; i++)
			sums[i] += (own - matrix[row.node[arc + i]]) * (row.weight ? row.weight[arc + i] : 1);
	}
	for (; arc < row.count; arc++)
		sums[0] += (own - matrix[row.node[arc]]) * (row.weight ? row.weight[arc] : 1);
	*flow = (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

KERNEL_INLINE void
sum_strip(Neighbours row, const Lanes *matrix, size_t stride, int32_t node, int quads, Lanes *flow)
{
	const Lanes *own = matrix + node * stride;
	Lanes sums[STRIP_QUADS] = {0};

	for (int64_t arc = 0; arc < row.count; arc++)
	{
		const Lanes *other = matrix + row.node[arc] * stride;
		double weight = row.weight ? row.weight[arc] : 1;

		/* Into the second cache, which can have more reads under way than the first. */
		for (int i = 0; i < quads; i += CACHE_LINE / sizeof(Lanes))
			__builtin_prefetch(matrix + row.node[arc + NEIGHBOUR_LOOKAHEAD] * stride + i, 0, 2);
		for (int i = 0; i < quads; i++)
			sums[i] += (own[i] - other[i]) * weight;
	}
	for (int i = 0; i < quads; i++)
		flow[i] = sums[i];
}

/* Each branch passes a constant, for which the compiler unrolls the strip. */
KERNEL_INLINE void
sum_quads(Context *context, Neighbours row, const Lanes *matrix, int quads, int32_t node,
		  Lanes *flow)
{
	int left = quads;

	for (; left >= STRIP_QUADS; left -= STRIP_QUADS, matrix += STRIP_QUADS, flow += STRIP_QUADS)
	{
		check_cancel(context);
		sum_strip(row, matrix, quads, node, STRIP_QUADS, flow);
	}
	if (left == 1)
		sum_strip(row, matrix, quads, node, 1, flow);
	else if (left == 2)
		sum_strip(row, matrix, quads, node, 2, flow);
	else if (left == 3)
		sum_strip(row, matrix, quads, node, 3, flow);
	else if (left == 4)
		sum_strip(row, matrix, quads, node, 4, flow);
	else if (left == 5)
		sum_strip(row, matrix, quads, node, 5, flow);
}

VECTOR_KERNEL static void
sum_rows(Context *context, const Graph *graph, const Band *band, const double *matrix, int width,
		 double *flows)
{
	for (int32_t node = band->first; node < band->end; node++)
	{
		int64_t first = graph->start[node];
		Neighbours row = {graph->start[node + 1] - first, graph->neighbour + first,
						  graph->weight ? graph->weight + first : NULL};
		double *flow = flows + (size_t) node * width;

		if (width == 2)
			sum_pairs(row, (const Pair *) matrix, node, (Pair *) flow);
		else
			sum_quads(context, row, (const Lanes *) matrix, width / LANES, node, (Lanes *) flow);
	}
}

/* A band's product by tiles. The matrices have this many pairs a row, and start at a tile's corner.
 */
typedef struct Tiling
{
	const TiledArc *arcs;
	const double *weight;
	size_t pairs;
	bool is_own_zero;
	const Pair *own;
	const Pair *other;
	Pair *flow;
} Tiling;

KERNEL_INLINE void
add_arc(Tiling tiling, int64_t arc)
{
	size_t row = tiling.arcs[arc].row * tiling.pairs;
	size_t column = tiling.arcs[arc].column * tiling.pairs;
	double weight = tiling.weight ? tiling.weight[arc] : 1;

	for (size_t i = 0; i < tiling.pairs; i++)
	{
		Pair other = tiling.other[column + i];

		if (tiling.is_own_zero)
			tiling.flow[row + i] -= other * weight;
		else
			tiling.flow[row + i] += (tiling.own[row + i] - other) * weight;
	}
}

/* Arcs that follow each other often add to one row, and would wait. So parts go side by side. */
KERNEL_INLINE void
add_tile(Tiling tiling, int64_t first, int64_t end)
{
	int64_t part = (end - first) / TILE_PARTS;

	for (int64_t arc = first; arc < first + part; arc++)
	{
		for (int i = 0; i < TILE_PARTS; i++)
		{
			int64_t at = arc + i * part;

			__builtin_prefetch(tiling.other +
							   tiling.arcs[at + TILE_LOOKAHEAD].column * tiling.pairs);
			add_arc(tiling, at);
		}
	}
	for (int64_t arc = first + TILE_PARTS * part; arc < end; arc++)
		add_arc(tiling, arc);
}

KERNEL_INLINE void
add_tiles(const Bands *bands, const Band *band, const double *matrix, double *flows, Tiling tiling)
{
	int64_t first = bands->graph->start[band->first];

	tiling.arcs = bands->arcs;
	tiling.own = (const Pair *) matrix + band->first * tiling.pairs;
	tiling.flow = (Pair *) flows + band->first * tiling.pairs;
	memset(tiling.flow, 0, sizeof(Pair) * tiling.pairs * (band->end - band->first));
	for (int block = 0; block < bands->blocks; block++)
	{
		tiling.other = (const Pair *) matrix + tiling.pairs * TILE_NODES * block;
		add_tile(tiling, first, band->tile_end[block]);
		first = band->tile_end[block];
	}
}

/* Each branch passes constants, which take the tests out of the usual cases' loops. */
VECTOR_KERNEL static void
sum_tiles(const Bands *bands, const Band *band, const double *matrix, int width,
		  bool is_zero_in_band, double *flows)
{
	if (width > 2)
		add_tiles(bands, band, matrix, flows,
				  (Tiling){.pairs = WIDEST_TILED / 2,
						   .weight = bands->weight,
						   .is_own_zero = is_zero_in_band});
	else if (bands->weight)
		add_tiles(bands, band, matrix, flows, (Tiling){.pairs = 1, .weight = bands->weight});
	else if (is_zero_in_band)
		add_tiles(bands, band, matrix, flows, (Tiling){.pairs = 1, .is_own_zero = true});
	else
		add_tiles(bands, band, matrix, flows, (Tiling){.pairs = 1});
}

void
multiply_band(Context *context, const LinearSystem *system, const Band *band, const double *matrix,
			  bool is_zero_in_band, double *product)
{
	size_t end = cell_at(system, band->end, 0);

	if (system->bands.blocks > 0)
		sum_tiles(&system->bands, band, matrix, system->width, is_zero_in_band, product);
	else
		sum_rows(context, system->graph, band, matrix, system->width, product);
#pragma omp simd
	for (size_t cell = cell_at(system, band->first, 0); cell < end; cell++)
		product[cell] = system->leak[cell] * matrix[cell] + system->damping * product[cell];
}
