"""Simplified fuzzy ARTMAP, with the three orders of presentation."""

import numpy as np

from ispace_fuzzy.artmap import learn_boxes
from ispace_fuzzy.learners.base import Learner, check_choice
from ispace_fuzzy.orderings import genetic_order, min_max_order
from ispace_hand.points import Array


class Sfam(Learner):
    """`order` is "given", "random" (with `voters` networks that vote), "min_max" or "genetic"."""

    def __init__(
        self,
        vigilance: float = 0.0,
        order: str = "given",
        voters: int = 9,
        population: int = 20,
        generations: int = 50,
        random_state: int | None = 0,
    ) -> None:
        self.vigilance, self.order, self.voters = vigilance, order, voters
        self.population, self.generations, self.random_state = population, generations, random_state

    def _learn(self, samples: Array, indices: Array) -> None:
        check_choice("order", self.order, ("given", "random", "min_max", "genetic"))
        orders = [np.arange(len(samples))]
        if self.order == "min_max":
            orders = [min_max_order(samples, indices)]
        elif self.order != "given":
            rng = np.random.default_rng(self.random_state)
            if self.order == "random":
                orders = [rng.permutation(len(samples)) for _ in range(self.voters)]
            else:
                orders = [
                    genetic_order(
                        samples, indices, self.vigilance, rng, self.population, self.generations
                    )
                ]
        self.boxes_ = [learn_boxes(samples[each], indices[each], self.vigilance) for each in orders]

    def _answer(self, samples: Array) -> Array:
        votes = np.sum([self._signs(boxes.classify(samples)) for boxes in self.boxes_], axis=0)
        return np.asarray(votes.argmax(axis=1))
