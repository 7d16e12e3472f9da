"""How clusters split as k grows: a row of blocks for each k, joined by ribbons, with a sentence for each step."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clusterline.evaluation.scores import STAND_INS, Split
from clusterline.report.words import percent

MOST_STEPS, MOST_CLUSTERS, SKETCHED = 10, 30, 2
GAP = 0.8  # between blocks, in percent of the width
THINNEST = 0.004  # share of the rows below which a ribbon is left out
CLEAN_SPLIT = 0.85  # share of the rows that stay with their cluster's main line
KINDRED = 2 / 3  # share of a block's rows that one headline cluster must hold to lend it its colour


@dataclass(frozen=True)
class Block:
    number: int
    left: float
    width: float
    share: float
    description: str
    kin: int  # the headline's cluster that holds most of its rows, or 0


@dataclass(frozen=True)
class Ribbon:
    top: float  # its left edge at the earlier k
    bottom: float
    top_width: float
    bottom_width: float
    kin: int


@dataclass(frozen=True)
class Step:
    k: int
    chosen: bool
    blocks: list[Block]  # from left to right
    ribbons: list[Ribbon]  # from the step before
    change: str


def steps(splits: list[Split], chosen_k: int) -> list[Step]:
    """Empty unless the chosen k has neighbours that can be drawn."""
    splits = [split for split in splits if len(split.sizes) <= MOST_CLUSTERS]
    if len(splits) < 2 or chosen_k not in (ks := [split.k for split in splits]):
        return []
    first = max(0, min(ks.index(chosen_k) - MOST_STEPS // 2, len(splits) - MOST_STEPS))
    splits = splits[first : first + MOST_STEPS]
    blocks = _blocks(splits[0], list(range(len(splits[0].sizes))))
    found = [Step(splits[0].k, splits[0].k == chosen_k, blocks, [], "")]
    for before, split in pairwise(splits):
        above = found[-1].blocks
        blocks = _blocks(split, _order(split, above))
        found.append(Step(split.k, split.k == chosen_k, blocks, _ribbons(split, above, blocks), change(before, split)))
    return found


def change(before: Split, after: Split) -> str:
    """Names the clusters that are new: all but the largest heir of each earlier one."""
    flows = np.array(after.flows)
    heirs = set(flows.argmax(axis=1).tolist())
    sketches = [_sketch(after, place) for place in range(len(after.sizes)) if place not in heirs]
    if len(sketches) > SKETCHED:
        sketches[SKETCHED:] = [f"and {len(sketches) - SKETCHED} more"]
    new = "; ".join(sketches)
    regrouped = flows.max(axis=0).sum() < CLEAN_SPLIT * sum(before.sizes)
    if regrouped:
        return f"Rows regroup. New: {new}." if new else "Rows regroup."
    return f"Splits off: {new}." if new else "Little changes."


def _sketch(split: Split, place: int) -> str:
    share, description = percent(split.sizes[place] / sum(split.sizes)), split.descriptions[place]
    return f"{share} ({description})" if description in STAND_INS else f"{share} with {description}"


def _by_row(counts: np.ndarray) -> np.ndarray:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def _order(split: Split, above: list[Block]) -> list[int]:
    """Each cluster goes under the place where its rows were, so that few ribbons cross."""
    middles = np.array([block.left + block.width / 2 for block in sorted(above, key=lambda block: block.number)])
    return np.argsort(_by_row(np.array(split.flows).T) @ middles, kind="stable").tolist()


def _blocks(split: Split, order: list[int]) -> list[Block]:
    make_up = np.array(split.in_pick) / np.array(split.sizes)[:, None]
    kin = np.where(make_up.max(axis=1) >= KINDRED, make_up.argmax(axis=1) + 1, 0).tolist()
    room, left, blocks = 100 - GAP * (len(order) - 1), 0.0, []
    for place in order:
        share = split.sizes[place] / sum(split.sizes)
        blocks.append(Block(place + 1, left, room * share, share, split.descriptions[place], kin[place]))
        left += room * share + GAP
    return blocks


def _ribbons(split: Split, above: list[Block], below: list[Block]) -> list[Ribbon]:
    flows = np.array(split.flows)
    leaving, arriving = _by_row(flows), _by_row(flows.T).T
    ribbons, bottoms = [], {block.number: block.left for block in below}
    for source in above:
        top = source.left
        for target in below:
            cell = source.number - 1, target.number - 1
            widths = float(source.width * leaving[cell]), float(target.width * arriving[cell])
            if flows[cell] >= THINNEST * flows.sum():
                ribbons.append(Ribbon(top, bottoms[target.number], *widths, source.kin or target.kin))
            top += widths[0]
            bottoms[target.number] += widths[1]
    return ribbons
