"""The places between which flights are found, numbered."""

from dataclasses import dataclass

from reach.space.world import World


@dataclass(frozen=True)
class Nodes:
    """A ledge's own number means "at rest on it". The other nodes follow the ledges."""

    ledges: int
    things: int

    @staticmethod
    def of(world: World) -> "Nodes":
        return Nodes(len(world.ledges), len(world.level.things))

    @property
    def first_skid(self) -> int:
        """Add a ledge's number for "landed on it, too fast to stop"."""
        return self.ledges

    @property
    def first_thing(self) -> int:
        """Add a thing's index for "touching it"."""
        return 2 * self.ledges

    @property
    def spawn(self) -> int:
        return self.first_thing + self.things

    @property
    def death(self) -> int:
        return self.spawn + 1

    def __len__(self) -> int:
        return self.death + 1

    def is_ledge(self, node: int) -> bool:
        return node < self.ledges

    def thing(self, node: int) -> int | None:
        return node - self.first_thing if self.first_thing <= node < self.spawn else None
