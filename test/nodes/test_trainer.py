import resource
import signal
import subprocess
from array import array
from itertools import count

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from std_msgs.msg import Header, String
from std_srvs.srv import Trigger
from support.cli import COMMAND
from support.recordings import odd_hand, write_odd_dataset
from support.ros import Probe, fresh_namespace

from ispace.files.tracks import read_track
from ispace.files.weights import read_weights
from ispace.graph.layout import full_graph
from ispace.graph.runner import Processes
from ispace.profile import SHIPPED_WEIGHTS, Profile
from ispace.ros.base import LATCHED
from ispace.ros.conversions import write_hands
from ispace.sim.poses import BUILT_IN
from ispace_fuzzy.weights import encode, model_id
from ispace_hand.points import Hand
from ispace_hand.scene import Hands
from ispace_msgs import msg
from ispace_msgs.action import Teach, Train
from ispace_msgs.srv import Record


class Graph:
    """The modeller, identifier and trainer, fed with hands by the test."""

    def __init__(self, probe, processes, specs, profile):
        self.probe, self.processes, self.specs, self.profile = probe, processes, specs, profile
        self.postures = probe.collect(msg.Postures, "ispace/postures")
        self.hands = probe.publisher(msg.Hands, "ispace/hands")
        self.trainer = ActionClient(probe.node, Train, "ispace/train")
        self.rng, self.frames = np.random.default_rng(1), count(1)
        probe.wait_for(
            lambda: self.send("fist") and (probe.spin(0.1) or self.postures), "the graph"
        )
        probe.wait_for(self.trainer.server_is_ready, "the trainer")

    def send(self, posture):
        frame, header = next(self.frames), Header()
        header.stamp.sec, header.stamp.nanosec = divmod(frame * 10**8, 10**9)
        self.hands.publish(write_hands(Hands(0, (Hand(1, odd_hand(posture, self.rng)),)), header))
        return header.stamp

    def answer(self, posture):
        """Sends a frame, and fails if it is lost."""
        stamp = self.send(posture)
        self.probe.wait_for(lambda: self.postures[-1].header.stamp == stamp, "an answer", 20)
        return self.postures[-1]

    def share_named(self, posture):
        return np.mean([self.answer(posture).postures[0].name == posture for _ in range(30)])

    def model(self):
        return self.answer("fist").model_id.partition("-")[0]

    def wait_for_listeners(self, number):
        self.probe.wait_for(lambda: self.hands.get_subscription_count() == number, "listeners")
        self.probe.spin(0.1)

    def train(self, feedback=None, **goal):
        return self.probe.result_of(self.trainer.send_goal_async(Train.Goal(**goal), feedback))


@pytest.fixture
def graph(tmp_path):
    namespace = fresh_namespace()
    specs = {spec.name: spec for spec in full_graph({"namespace": namespace, "profile": tmp_path})}
    wanted = [specs[name] for name in ("modeller", "identifier", "trainer")]
    with Processes(wanted) as processes, Probe(namespace) as probe:
        yield Graph(probe, processes, specs, Profile(tmp_path))


def test_recording_and_training_change_the_running_modeller(graph):
    probe, shipped = graph.probe, graph.model()
    assert graph.share_named("victory") < 0.5
    for posture in BUILT_IN:
        assert probe.call(Record, "ispace/record", label=posture).success
        assert not probe.call(Record, "ispace/record", label=posture).success
        graph.wait_for_listeners(2)
        graph.share_named(posture)
        assert probe.call(Record, "ispace/record").hands > 15
        graph.wait_for_listeners(1)

    feedback = []
    result = graph.train(lambda message: feedback.append(message.feedback)).get_result_async()
    probe.wait_for(lambda: graph.answer("victory") and result.done(), "training", 200)
    outcome = result.result().result
    assert outcome.published, outcome.message
    assert outcome.accuracy_after > outcome.accuracy_before
    assert "training" in {each.stage for each in feedback}
    assert [each.progress for each in feedback] == sorted(each.progress for each in feedback)
    probe.wait_for(lambda: graph.model() == outcome.model_id != shipped, "the new model")
    assert graph.share_named("victory") > 0.7

    graph.processes.running["trainer"].kill()
    assert graph.model() == outcome.model_id == model_id(graph.profile.network())


def test_a_cancel_or_a_bad_dataset_changes_nothing_and_weights_roll_back(graph, tmp_path):
    probe, shipped = graph.probe, graph.model()
    dataset = str(write_odd_dataset(tmp_path / "odd.csv", each=60))
    goal = graph.train(datasets=[dataset], optimiser="momentum")
    assert not graph.train(datasets=[dataset]).accepted
    goal.cancel_goal_async()
    assert probe.result_of(goal.get_result_async()).status == GoalStatus.STATUS_CANCELED
    failed = probe.result_of(graph.train(datasets=["missing.csv"]).get_result_async())
    assert failed.status == GoalStatus.STATUS_ABORTED
    assert "missing.csv" in failed.result.message
    assert not graph.profile.weights_file.exists()

    subprocess.run([*COMMAND, "weights", "--use", "paper", "--profile", tmp_path], check=True)
    probe.wait_for(lambda: graph.model() != shipped, "the other weights")
    assert probe.call(Trigger, "ispace/roll_back").message == shipped
    probe.wait_for(lambda: graph.model() == shipped, "the shipped weights")


def test_weights_change_and_roll_back_though_the_trainer_has_died(graph, tmp_path):
    shipped = graph.model()
    graph.processes.running["trainer"].kill()
    subprocess.run([*COMMAND, "weights", "--use", "paper", "--profile", tmp_path], check=True)
    graph.probe.wait_for(lambda: graph.model() != shipped, "the other weights")
    subprocess.run([*COMMAND, "weights", "--roll-back", "--profile", tmp_path], check=True)
    graph.probe.wait_for(lambda: graph.model() == shipped, "the shipped weights")

    sent = read_weights(SHIPPED_WEIGHTS.with_stem("paper"))
    weights = graph.probe.publisher(msg.Weights, "ispace/weights", LATCHED)
    weights.publish(msg.Weights(model_id=model_id(sent), data=array("B", encode(sent))))
    graph.probe.wait_for(lambda: graph.model() == model_id(sent), "the weights on the topic")


def test_a_full_disk_ends_the_recording_and_not_the_trainer(graph):
    assert graph.probe.call(Record, "ispace/record", label="fist").success
    graph.wait_for_listeners(2)
    resource.prlimit(graph.processes.running["trainer"].pid, resource.RLIMIT_FSIZE, (3000, 3000))
    graph.share_named("fist")
    graph.wait_for_listeners(1)
    answer = graph.probe.call(Record, "ispace/record")
    (file,) = graph.profile.recordings.iterdir()
    assert not answer.success
    assert f"The {len(list(read_track(file)))} hands before that are kept" in answer.message


def test_the_modeller_keeps_its_weights_when_sent_broken_ones(graph):
    shipped, sound = graph.model(), encode(graph.profile.network())
    weights = graph.probe.publisher(msg.Weights, "ispace/weights", LATCHED)
    weights.publish(msg.Weights(model_id="broken", data=array("B", sound[:-50])))
    graph.probe.spin(0.5)
    assert graph.model() == shipped


def test_a_killed_recording_keeps_what_it_had(graph, tmp_path):
    output, namespace = tmp_path / "live.csv", graph.specs["trainer"].namespace
    command = [*COMMAND, "record", "fist", "--namespace", namespace, "--output", output]
    with subprocess.Popen(command) as recorder:
        try:
            enough = lambda: output.exists() and output.read_text().count("\n") > 20  # noqa: E731
            graph.probe.wait_for(lambda: graph.answer("fist") and enough(), "recorded rows")
        finally:
            recorder.send_signal(signal.SIGKILL)
    rows = list(read_track(output))
    assert len(rows) >= 20
    assert all(row.label == "fist" and row.skeleton is not None for row in rows)


def test_the_teach_action_takes_effect_at_once_and_asks_for_no_motion(graph):
    probe, labels = graph.probe, graph.probe.collect(String, "ispace/label")
    before, client = graph.answer("rock"), ActionClient(graph.probe.node, Teach, "ispace/teach")
    probe.wait_for(client.server_is_ready, "the teacher")
    results = []
    for name, shown in (("rock", "rock"), ("peace", "point")):
        result = probe.result_of(client.send_goal_async(Teach.Goal(name=name))).get_result_async()
        probe.wait_for(lambda: graph.answer(shown) and result.done(), "teaching")  # noqa: B023
        results.append(result.result().result)
    assert [result.success for result in results] == [True, False]
    assert "too like 'point'" in results[1].message
    probe.wait_for(lambda: graph.answer("rock").postures[0].name == "rock", "the new posture")
    assert before.postures[0].name == "none"
    assert graph.answer("rock").model_id != before.model_id
    assert "rock" in {label.data for label in labels}
