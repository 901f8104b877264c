"""Records hands, trains and teaches, and publishes the profile's weights."""

import os
from array import array
from pathlib import Path
from typing import Any

from std_srvs.srv import Trigger

from ispace import topics
from ispace.profile import Profile
from ispace.ros.base import LATCHED, IspaceNode
from ispace.ros.jobs import JobServer, Progress
from ispace.ros.recorder import Recorder
from ispace.ros.reloading import Reloader
from ispace.ros.teacher import Teacher
from ispace.sources import SourceOptions
from ispace.training.versions import roll_back
from ispace_fuzzy.optimisers import DEFAULT_OPTIMISER
from ispace_fuzzy.weights import encode, model_id
from ispace_hand.errors import InputError
from ispace_msgs.action import Train
from ispace_msgs.msg import Weights


class TrainerNode(IspaceNode):
    """Publishes what is on disk, so a restart changes nothing and `ispace train` counts too."""

    def __init__(self) -> None:
        super().__init__("trainer")
        os.nice(10)  # training must never starve the nodes that drive
        self._profile = Profile(self.settings["profile"])
        self._weights = self.create_publisher(Weights, topics.WEIGHTS, LATCHED)
        self._recorder = Recorder(self, self._profile)
        self._jobs = [
            JobServer(self, Train, topics.TRAIN, self._train),
            Teacher(self, self._profile).server,
        ]
        self.create_service(Trigger, topics.ROLL_BACK, self._on_roll_back)
        Reloader(self, [self._profile.weights_file], self._publish)

    def close(self) -> None:
        """Keeps what was recorded, and drops what was half learned."""
        self._recorder.stop()
        for job in self._jobs:
            job.close()

    def _publish(self) -> None:
        network = self._profile.network()
        self._weights.publish(Weights(model_id=model_id(network), data=array("B", encode(network))))

    def _train(self, goal: Any, progress: Progress) -> Any:
        from ispace.training.jobs import train_and_keep  # SciPy costs memory until it is needed

        outcome, message = train_and_keep(
            self._profile,
            [Path(path) for path in goal.datasets],
            SourceOptions(finder=self.settings["finder"]),
            None if goal.distance < 0 else goal.distance,
            goal.optimiser or DEFAULT_OPTIMISER,
            progress,
        )
        return Train.Result(
            published=not outcome.shortfall,
            message=message,
            model_id=model_id(self._profile.network()),
            accuracy_before=outcome.before.accuracy,
            accuracy_after=outcome.after.accuracy,
        )

    def _on_roll_back(self, _: Any, response: Any) -> Any:
        try:
            roll_back(self._profile)
            response.success, response.message = True, model_id(self._profile.network())
        except InputError as error:
            response.message = str(error)
        return response
