/* Building and reading label_dist values. */
#include "postgres.h"

#include <math.h>

#include "port/pg_bitutils.h"
#include "utils/float.h"

#include "core/numeric/statistics.h"
#include "types/label_dist.h"

/* Enough for three short labels. More room spreads a million groups over more cache and pages. */
#define FIRST_STATE_BYTES 64

bool
check_label_count(int count, Node *escontext)
{
	if (count > MAX_LABELS)
		ereturn(escontext, false, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a label_dist cannot have more than %d labels", MAX_LABELS),
				errhint("Merge or round the labels, or check that this is the right column."));
	return true;
}

bool
check_weight(Label label, double weight, Node *escontext)
{
	if (!isfinite(weight) || weight < 0)
		ereturn(escontext, false, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid weight for label %s: %s", quote_label(label),
					   float8out_internal(weight)),
				errhint("Each weight must be finite and not negative."));
	return true;
}

static Size
dist_size(int count, Size label_bytes)
{
	return sizeof(LabelDist) + (sizeof(double) + sizeof(uint32)) * count + label_bytes;
}

static LabelDist *
allocate_dist(int count, Size label_bytes)
{
	Size size = dist_size(count, label_bytes);

	check_label_count(count, NULL);

	LabelDist *dist = palloc(size);

	SET_VARSIZE(dist, size);
	dist->version = FORMAT_VERSION;
	dist->count = (uint16) count;
	return dist;
}

LabelDist *
dist_from_sorted(const DistEntry *entries, int count)
{
	int kept = 0;
	uint32 end = 0;
	Size label_bytes = 0;

	for (int i = 0; i < count; i++)
	{
		if (isinf(entries[i].weight))
			float_overflow_error();
		kept += entries[i].weight > 0;
		label_bytes += entries[i].weight > 0 ? entries[i].label.length : 0;
	}

	LabelDist *dist = allocate_dist(kept, label_bytes);
	uint32 *ends = (uint32 *) (dist->weights + kept);
	char *bytes = (char *) (ends + kept);

	for (int i = 0, position = 0; i < count; i++)
	{
		if (!(entries[i].weight > 0))
			continue;
		memcpy(bytes + end, entries[i].label.data, entries[i].label.length);
		end += entries[i].label.length;
		ends[position] = end;
		dist->weights[position++] = entries[i].weight;
	}
	return dist;
}

LabelDist *
dist_from_weights(const LabelList *labels, const double *weights)
{
	DistEntry *entries = palloc(sizeof(DistEntry) * labels->count);

	for (int rank = 0; rank < labels->count; rank++)
	{
		int position = position_by_bytes(labels, rank);

		entries[rank] = (DistEntry){labels->labels[position], weights[position]};
	}
	return dist_from_sorted(entries, labels->count);
}

static int
compare_entries(const void *a, const void *b, void *argument pg_attribute_unused())
{
	return compare_labels(((const DistEntry *) a)->label, ((const DistEntry *) b)->label);
}

/* The codes rise, as an item's do in Counts. */
LabelDist *
dist_from_cells(const LabelList *labels, const int32 *codes, const double *weights, int count)
{
	check_label_count(count, NULL);

	DistEntry *entries = palloc(sizeof(DistEntry) * count);

	for (int i = 0; i < count; i++)
		entries[i] = (DistEntry){labels->labels[codes[i]], weights[i]};
	if (labels->by_bytes)
		qsort_arg(entries, count, sizeof(DistEntry), compare_entries, NULL);
	return dist_from_sorted(entries, count);
}

static Size
label_bytes_of(const LabelDist *dist)
{
	return dist->count > 0 ? dist_label_ends(dist)[dist->count - 1] : 0;
}

LabelDist *
copy_dist(const LabelDist *dist, Size least_size)
{
	Size used = dist_size(dist->count, label_bytes_of(dist));
	LabelDist *copy = memcpy(least_size > used ? palloc0(least_size) : palloc(used), dist, used);

	SET_VARSIZE(copy, Max(used, least_size));
	return copy;
}

static Size
state_size(Size used)
{
	return Max(pg_nextpower2_size_t(used), FIRST_STATE_BYTES);
}

LabelDist *
first_state(Label label, double weight)
{
	Size size = state_size(dist_size(1, label.length));
	LabelDist *dist = palloc0(size);
	uint32 *end = (uint32 *) (dist->weights + 1);

	SET_VARSIZE(dist, size);
	dist->version = FORMAT_VERSION;
	dist->count = 1;
	dist->weights[0] = weight;
	*end = label.length;
	memcpy(end + 1, label.data, label.length);
	return dist;
}

LabelDist *
insert_label(LabelDist *dist, int position, Label label, double weight)
{
	int count = dist->count;
	Size label_bytes = label_bytes_of(dist);
	Size size = dist_size(count + 1, label_bytes + label.length);

	check_label_count(count + 1, NULL);
	if (size > VARSIZE(dist))
		dist = copy_dist(dist, state_size(size));

	uint32 *ends = (uint32 *) (dist->weights + count);
	uint32 *new_ends = (uint32 *) (dist->weights + count + 1);
	char *bytes = (char *) (ends + count);
	char *new_bytes = (char *) (new_ends + count + 1);
	uint32 start = position > 0 ? ends[position - 1] : 0;

	/* Everything moves towards the end, so the last part moves first. */
	memmove(new_bytes + start + label.length, bytes + start, label_bytes - start);
	memcpy(new_bytes + start, label.data, label.length);
	memmove(new_bytes, bytes, start);
	for (int i = count; i > position; i--)
		new_ends[i] = ends[i - 1] + label.length;
	new_ends[position] = start + label.length;
	memmove(new_ends, ends, sizeof(uint32) * position);
	memmove(dist->weights + position + 1, dist->weights + position,
			sizeof(double) * (count - position));
	dist->weights[position] = weight;
	dist->count++;
	return dist;
}

LabelDist *
make_dist(DistEntry *entries, int count, Node *escontext)
{
	int kept = 0;
	int distinct = 0;

	for (int i = 0; i < count; i++)
	{
		DistEntry entry = {trim_label(entries[i].label), entries[i].weight};

		if (!check_label_length(entry.label, escontext) ||
			!check_weight(entry.label, entry.weight, escontext))
			return NULL;
		if (entry.label.length > 0 && entry.weight > 0)
			entries[kept++] = entry;
	}
	qsort_interruptible(entries, kept, sizeof(DistEntry), compare_entries, NULL);
	for (int i = 0; i < kept; i++)
	{
		if (distinct == 0 || compare_labels(entries[distinct - 1].label, entries[i].label) != 0)
			entries[distinct++] = entries[i];
		else if (!check_weight(entries[i].label, entries[distinct - 1].weight += entries[i].weight,
							   escontext))
			return NULL;
	}
	return check_label_count(distinct, escontext) ? dist_from_sorted(entries, distinct) : NULL;
}

LabelList
dist_label_list(const LabelDist *dist)
{
	return (LabelList){dist->count, unpack_labels(dist_label_ends(dist), dist->count), NULL};
}

double *
dist_shares(const LabelDist *dist)
{
	double *shares = palloc(sizeof(double) * dist->count);
	/* Finite weights can have an infinite sum, but not once divided by more than their number. */
	double scale = isinf(sum_of(dist->weights, dist->count)) ? 0x1p-16 : 1;

	for (int i = 0; i < dist->count; i++)
		shares[i] = dist->weights[i] * scale;
	normalize(shares, dist->count);
	return shares;
}

double *
dist_shares_in(const LabelDist *dist, const LabelList *list, const char *owner)
{
	double *own = dist_shares(dist);
	double *shares = palloc0(sizeof(double) * list->count);

	for (int i = 0; i < dist->count; i++)
		shares[require_label(list, dist_label(dist, i), owner)] += own[i];
	pfree(own);
	return shares;
}

DistPair
pair_dists(const LabelDist *first, const double *first_values, const LabelDist *second,
		   const double *second_values)
{
	Size most = (Size) first->count + second->count;
	DistPair pair = {.labels = {.labels = palloc(sizeof(Label) * most)},
					 .first = palloc(sizeof(double) * most),
					 .second = palloc(sizeof(double) * most)};

	for (int i = 0, j = 0; i < first->count || j < second->count;)
	{
		int place = pair.labels.count++;
		int order = i == first->count ? 1 : -1;

		if (i < first->count && j < second->count)
			order = compare_labels(dist_label(first, i), dist_label(second, j));
		pair.labels.labels[place] = order <= 0 ? dist_label(first, i) : dist_label(second, j);
		pair.first[place] = order <= 0 ? first_values[i++] : 0;
		pair.second[place] = order >= 0 ? second_values[j++] : 0;
	}
	return pair;
}
