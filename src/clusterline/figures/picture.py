"""A finished figure, as it passes from the drawing step to the report."""

from clusterline.records import Record

# Up to this many k are each plotted and listed. A longer sweep shows its recommended k, and its scores as curves.
SHORT_SWEEP = 3
# Besides these, a run has the figures that its method lists.
KINDS = ("clusters", "classes", "sweep")


class Picture(Record):
    clustering: str
    kind: str
    caption: str
    svg: str

    @property
    def path(self) -> str:
        """Its place in the results folder."""
        return f"runs/{self.clustering}/{self.kind}.svg"
