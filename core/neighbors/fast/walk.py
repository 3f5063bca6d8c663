"""The walk through a k-d tree, compiled by Numba. A score is a distance, squared if Euclidean.

A leaf holds `LANES` rows, and a tile holds `LANES` nearby queries that walk together. The innermost loops run
over one or the other without a branch, so they become vector instructions.
`power` is 2 for Euclidean distance, 1 for Manhattan, and 0 for Chebyshev.
"""

from functools import partial
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.cgutils import alloca_once
from numba.cpython.unsafe import numbers

from ...compiled import VECTORISING, compiled, inlined
from ...inputs import Floats, Ints

LANES = 64  # one bit of an integer each
WORK_PER_CALL = 5_000_000  # features of leaves measured, between reports of progress

_compiled: Any = partial(compiled, fastmath=VECTORISING, _nrt=False)
trailing_zeros: Any = numbers.trailing_zeros
_intrinsic: Any = numba.extending.intrinsic
_inlined_early = numba.njit(inline="always")  # so the vectoriser sees that `scores` is on the stack


class Nodes(NamedTuple):
    """Node 1 is the root, node n has children 2n and 2n + 1, and the leaves come last.

    A node's rows lie between `low` and `high`, each (nodes, features), and are split at `feature` = `value`.
    Leaf i has the row numbers `rows[i]`, and feature j of those rows is `points[i * features + j]`.
    """

    low: Floats
    high: Floats
    feature: Ints
    value: Floats
    rows: Ints
    points: Floats


class Nearest(NamedTuple):
    """The `scores`, as bits, and `rows` kept for each query of a tile; how many; and the nodes to visit."""

    scores: Ints
    rows: Ints
    sizes: Ints
    stack: Ints


@_compiled
def search(
    nodes: Nodes,
    tiles: Floats,
    power: int,
    count: int,
    kept: Nearest,
    keys: Ints,
    limits: Floats,
    row_mask: int,
) -> int:
    """Search the first few of `tiles` (tiles, features, LANES), and say how many.

    At least `count` of a query's `keys` (tiles, LANES, width) become the bits of a score, with the row number
    in the last of them. No other row scores below the query's `limits` (tiles, LANES).
    """
    width, work = keys.shape[2], 0
    for tile in range(len(tiles)):
        work += _walk(nodes, tiles[tile], power, count, width, kept, limits[tile])
        for q in range(LANES):
            for i in range(kept.sizes[q]):
                keys[tile, q, i] = kept.scores[q, i] & ~row_mask | kept.rows[q, i]
        if work > WORK_PER_CALL:
            return tile + 1
    return len(tiles)


@_compiled
def score_again(keys: Ints, train: Floats, queries: Floats, power: int, row_mask: int) -> None:
    """Score the rows of `keys` (queries, width) in float64. Here points are rows, not columns."""
    for q in range(len(keys)):
        for i in range(keys.shape[1]):
            row, score = keys[q, i] & row_mask, 0.0
            if row != row_mask:
                for j in range(train.shape[1]):
                    score = _add(score, train[row, j] - queries[q, j], power)
                keys[q, i] = _bits(score) & ~row_mask | row


@inlined
def _walk(
    nodes: Nodes, queries: Floats, power: int, count: int, width: int, kept: Nearest, limits: Floats
) -> int:
    """Keep from `count` to `width` nearest rows for each query, and give the work done."""
    scores, features, first_leaf = _lanes_like(limits), len(queries), len(nodes.feature)
    for q in range(LANES):
        kept.sizes[q] = 0
    kept.stack[0], waiting, work = 1, 1, 0
    while waiting:
        waiting -= 1
        node = kept.stack[waiting]
        _box_scores(nodes, node, queries, power, scores)
        visitors = np.int64(0)
        for q in range(LANES):
            visitors |= np.int64(scores[q] < limits[q]) << q
        if visitors and node < first_leaf:
            nearer = 2 * node + (queries[nodes.feature[node], LANES // 2] > nodes.value[node])
            kept.stack[waiting], kept.stack[waiting + 1] = nearer ^ 1, nearer
            waiting += 2
            continue
        leaf = node - first_leaf
        while visitors:
            q, visitors = trailing_zeros(visitors), visitors & (visitors - 1)
            _row_scores(nodes.points, leaf, queries, q, power, scores)
            hits, size, limit = np.int64(0), kept.sizes[q], limits[q]
            for i in range(LANES):
                hits |= np.int64(scores[i] < limit) << i
            while hits:
                i, hits = trailing_zeros(hits), hits & (hits - 1)
                kept.scores[q, size], kept.rows[q, size] = _bits(scores[i]), nodes.rows[leaf, i]
                size += 1
            if size > kept.scores.shape[1] - LANES:
                size, limits[q] = _drop_farthest(kept.scores[q], kept.rows[q], size, count, width)
            kept.sizes[q] = size
            work += features + 8
    for q in range(LANES):
        if kept.sizes[q] > width:
            kept.sizes[q], limits[q] = _drop_farthest(
                kept.scores[q], kept.rows[q], kept.sizes[q], count, width
            )
    return work


@_inlined_early
def _box_scores(nodes: Nodes, node: int, queries: Floats, power: int, scores: Floats) -> None:
    """From each query to the nearest point of the node's box."""
    for q in range(LANES):
        scores[q] = 0
    for j in range(len(queries)):
        low, high = nodes.low[node, j], nodes.high[node, j]
        for q in range(LANES):
            scores[q] = _add(scores[q], queries[j, q] - min(max(queries[j, q], low), high), power)


@_inlined_early
def _row_scores(points: Floats, leaf: int, queries: Floats, q: int, power: int, scores: Floats) -> None:
    """From query q to each row of the leaf."""
    for i in range(LANES):
        scores[i] = 0
    for j in range(len(queries)):
        value, line = queries[j, q], np.uint64(leaf * len(queries) + j)
        for i in range(LANES):
            scores[i] = _add(scores[i], points[line, i] - value, power)


@inlined
def _add(score: float, gap: float, power: int) -> float:
    if power == 2:
        return score + gap * gap
    return score + abs(gap) if power == 1 else max(score, abs(gap))


@inlined
def _drop_farthest(scores: Ints, rows: Ints, size: int, count: int, width: int) -> tuple[int, float]:
    """Keep from `count` to `width` of the first `size` rows. Gives how many, and the least score dropped.

    The cut is found by bisection. If it falls on a tie, any of the tied rows make up the number.
    """
    low = high = scores[0]
    for i in range(size):
        low, high = min(low, scores[i]), max(high, scores[i])
    while True:
        limit = min(max(_bits((_number(low) + _number(high)) / 2), low + 1), high)
        below, last_below, first_above = 0, low, high
        for i in range(size):
            below += scores[i] < limit
            last_below = max(last_below, scores[i] if scores[i] < limit else low)
            first_above = min(first_above, high if scores[i] < limit else scores[i])
        if count <= below <= width or low == high:
            break
        low, high = (first_above, high) if below < count else (low, last_below)
    kept, tied = 0, max(count - below, 0)
    for i in range(size):
        score = scores[i]
        scores[np.uint64(kept)], rows[np.uint64(kept)] = score, rows[i]
        kept += score < limit
        if tied and score == limit:
            kept, tied = kept + 1, tied - 1
    return kept, _number(first_above)


@inlined
def _bits(score: float) -> Any:
    """A whole number that sorts as the score does, and is quicker to compare."""
    return np.float64(score).view(np.int64)


@inlined
def _number(bits: int) -> float:
    return np.int64(bits).view(np.float64)


@_intrinsic
def _lanes_like(typing_context: Any, array: Any) -> Any:
    """Room for `LANES` numbers of the array's type. It is on the stack, so sums can stay in registers."""

    def allocate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return alloca_once(builder, context.get_data_type(array.dtype), LANES)

    return numba.types.CPointer(array.dtype)(array), allocate
