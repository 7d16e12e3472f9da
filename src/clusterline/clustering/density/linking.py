"""Join core points that lie within eps of each other, comparing whole subtrees where it can.

`member[node]` is one of the node's cores once all of them are known to share a cluster. Two such
nodes in one cluster need no comparing, which is what keeps dense data cheap.
"""

from itertools import combinations

import numpy as np

from clusterline.clustering.density.union_find import absorb, find, unite
from clusterline.compiled import helper, kernel
from clusterline.distances.tree import Tree, box_gap, box_span, lowest_per_node, scan
from clusterline.machine import on_threads, thread_count

NO_CORES, SPLIT = -2, -1


def link_cores(tree: Tree, limit: float, core: np.ndarray) -> np.ndarray:
    """Per tree position, the root of the point's set. Points that are not cores stay alone."""
    parent = np.arange(len(core))
    member = np.where(lowest_per_node(tree, ~core) == 0, SPLIT, NO_CORES)
    threads = thread_count(tree.work())
    tops = _subtrees(tree, 1 if threads == 1 else 4 * threads)

    def link(pairs: np.ndarray, parent: np.ndarray, member: np.ndarray) -> np.ndarray:
        _link(
            tree,
            pairs,
            limit,
            core,
            parent,
            member,
            np.empty((len(member) + 2, 2), np.int64),
            tree.leaf_buffer(),
        )
        return parent

    def within(top: int) -> None:
        nodes = np.arange(tree.skip[top] - 1, top - 1, -1)  # children before their parents
        link(np.column_stack([nodes, nodes]), parent, member)

    # Subtrees share no points, so they can share the arrays. Pairs of subtrees each need a copy.
    on_threads(within, tops, tree.work())
    across = np.array(list(combinations(tops, 2)), np.int64).reshape(-1, 2)
    copies = min(threads, 4)
    shares = [across[share::copies].copy() for share in range(copies)]
    for other in on_threads(lambda pairs: link(pairs, parent.copy(), member.copy()), shares, tree.work()):
        absorb(parent, other)
    return parent


def _subtrees(tree: Tree, count: int) -> list[int]:
    tops = [0]
    while len(tops) < count:
        largest = max(tops, key=lambda node: tree.skip[node] - node)
        if tree.skip[largest] == largest + 1:
            break
        tops.remove(largest)
        tops += [largest + 1, int(tree.skip[largest + 1])]
    return tops


@helper
def _common_member(tree: Tree, node: int, core: np.ndarray, parent: np.ndarray, member: np.ndarray) -> int:
    if member[node] != SPLIT:
        return member[node]
    if tree.skip[node] != node + 1:
        left, right = member[node + 1], member[tree.skip[node + 1]]
        if min(left, right) == NO_CORES:
            return max(left, right)
        return left if min(left, right) >= 0 and find(parent, left) == find(parent, right) else SPLIT
    root = SPLIT
    for p in range(tree.start[node], tree.stop[node]):
        if core[p]:
            if root != SPLIT and find(parent, p) != root:
                return SPLIT
            root = find(parent, p)
    return root


@helper
def _link_leaves(
    tree: Tree,
    a: int,
    b: int,
    limit: float,
    core: np.ndarray,
    parent: np.ndarray,
    member: np.ndarray,
    sums: np.ndarray,
) -> None:
    for p in range(tree.start[a], tree.stop[a]):
        if not core[p] or (member[b] >= 0 and find(parent, p) == find(parent, member[b])):
            continue
        count, near = scan(tree, p, b, limit, sums), 0
        cores = core[tree.start[b] :]
        for i in range(count):
            near += (sums[i] < limit) & cores[i]
        if near == 0:
            continue
        for i in range(count):
            if sums[i] < limit and cores[i]:
                unite(parent, p, tree.start[b] + i)
                if member[b] >= 0:
                    break
        member[b] = _common_member(tree, b, core, parent, member)
        if member[a] >= 0 and member[b] >= 0:
            return


@kernel
def _link(
    tree: Tree,
    pairs: np.ndarray,
    limit: float,
    core: np.ndarray,
    parent: np.ndarray,
    member: np.ndarray,
    stack: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Link across each pair of nodes. A node paired with itself links its two children, or its own points."""
    for pair in range(len(pairs)):
        a, b, depth = pairs[pair, 0], pairs[pair, 1], 1
        if a == b and tree.skip[a] != a + 1:
            a, b = a + 1, tree.skip[a + 1]
        stack[0, 0], stack[0, 1] = a, b
        while depth:
            depth -= 1
            a, b = stack[depth, 0], stack[depth, 1]
            if member[a] == NO_CORES or member[b] == NO_CORES or box_gap(tree, a, b) >= limit:
                continue
            for node in (a, b):
                member[node] = _common_member(tree, node, core, parent, member)
            if member[a] >= 0 and member[b] >= 0:
                if box_span(tree, a, b) < limit:
                    unite(parent, member[a], member[b])
                if find(parent, member[a]) == find(parent, member[b]):
                    continue
            if tree.skip[a] - a < tree.skip[b] - b:
                a, b = b, a
            if tree.skip[a] == a + 1:
                _link_leaves(tree, a, b, limit, core, parent, member, sums)
                continue
            near, far = a + 1, tree.skip[a + 1]
            if box_gap(tree, far, b) < box_gap(tree, near, b):
                near, far = far, near
            stack[depth, 0], stack[depth + 1, 0] = far, near
            stack[depth, 1] = stack[depth + 1, 1] = b
            depth += 2
        member[pairs[pair, 0]] = _common_member(tree, pairs[pair, 0], core, parent, member)
