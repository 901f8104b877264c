"""Every fault stops a robot that has no timeout of its own, and nothing resumes by itself."""

import signal
import time
from dataclasses import replace

import pytest
from std_msgs.msg import Bool, String
from support.acting import acted
from support.ros import Probe, fresh_namespace
from support.stage import FAR_PLACEMENT, Stage

from ispace.graph.layout import full_graph
from ispace.graph.runner import Processes
from ispace.ros.conversions import write_hands
from ispace.sim.performance import Cue
from ispace_msgs.msg import Command, Hands

BEFORE_THE_GUARD = ("vision", "tracker", "modeller", "identifier", "gestures")
LIMIT = 0.5  # seconds
NAN = float("nan")


class Rig:
    def __init__(self, stage, processes, specs):
        self.stage, self.processes, self.specs = stage, processes, specs
        self.hands = stage.probe.publisher(Hands, "ispace/hands")
        self.commands = stage.probe.publisher(Command, "ispace/command")
        self.emergency = stage.probe.publisher(Bool, "emergency_stop")
        self._ended = []

    def signal(self, kind, *names):
        self._ended = names if kind != signal.SIGSTOP else []
        for name in names:
            self.processes.running[name].send_signal(kind)

    def nan_hand(self):
        frame = acted([Cue("point")])[0]
        broken = replace(
            frame, hands=(replace(frame.hands[0], skeleton=frame.hands[0].skeleton * NAN),)
        )
        self.hands.publish(write_hands(broken, self.stage.postures[-1].header))

    def nan_command(self):
        command = self.stage.commands[-1]
        command.linear = NAN
        self.commands.publish(command)

    def heal(self):
        self.stage.heal()
        self.emergency.publish(Bool(data=False))
        for name in self._ended:
            self.processes.running[name].wait(20)
            self.processes.start(self.specs[name])
        self._ended = []
        for process in self.processes.running.values():
            process.send_signal(signal.SIGCONT)
        self.stage.wait_until_ready()


def set_stage(**changes):
    return lambda rig: vars(rig.stage).update(changes)


FAULTS = {
    **{
        f"{kind.name} {name}": lambda rig, kind=kind, name=name: rig.signal(kind, name)
        for kind in (signal.SIGKILL, signal.SIGSTOP)
        for name in BEFORE_THE_GUARD
    },
    "Ctrl-C": lambda rig: rig.signal(signal.SIGINT, *BEFORE_THE_GUARD, "guard"),
    "Ctrl-C of the guard": lambda rig: rig.signal(signal.SIGINT, "guard"),
    "a camera stops": set_stage(filming=False),
    "a camera repeats a frame": set_stage(frozen=True),
    "old stamps": set_stage(stamp_offset=-2.0),
    "future stamps": set_stage(stamp_offset=2.0),
    "a paused clock": lambda rig: set_stage(time=lambda now=time.time(): now)(rig),  # noqa: B008
    "a looping clock": set_stage(time=lambda: time.time() - 30),
    "NaN in a hand": Rig.nan_hand,
    "NaN in a command": Rig.nan_command,
    "the emergency stop": lambda rig: rig.emergency.publish(Bool(data=True)),
}


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    folder, namespace = tmp_path_factory.mktemp("rig"), fresh_namespace()
    (folder / "placement.yaml").write_text(FAR_PLACEMENT)
    graph = full_graph({"namespace": namespace, "calibration": folder, "use_sim_time": True})
    specs = {spec.name: spec for spec in graph if spec.name in (*BEFORE_THE_GUARD, "guard")}
    # The robot takes TwistStamped, which the guard has to find out for itself.
    robot = replace(specs["guard"], name="sim_robot", parameters={"cmd_vel_type": "twist_stamped"})
    with Processes([*specs.values(), robot]) as processes, Probe(namespace) as probe:
        stage = Stage(probe)
        stage.wait_until_ready()
        yield Rig(stage, processes, specs)


@pytest.mark.parametrize(
    "navigating", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["driving", "navigating"]
)
@pytest.mark.parametrize("fault", FAULTS)
def test_the_robot_stops_and_stays_stopped(rig, fault, navigating):
    stage = rig.stage
    for _ in range(3):
        stage.set_off(navigating)
        began = time.time()
        try:
            FAULTS[fault](rig)
            seconds, paused = stage.seconds_to_stop(began), stage.longest_pause > 0.1
        finally:
            stage.show("point")
            rig.heal()
        stage.probe.spin(0.5)
        assert stage.moved_at == pytest.approx(began + seconds, abs=1e-3)
        assert stage.state == "disarmed"
        if seconds <= LIMIT or not paused:  # a time is void if the whole machine stood still
            break
    print(f"stopped in {seconds:.2f} s")
    assert seconds <= LIMIT


def test_recording_or_teaching_disarms(rig):
    rig.stage.set_off()
    rig.stage.probe.publisher(String, "ispace/label").publish(String(data="point"))
    rig.stage.probe.wait_for(lambda: rig.stage.state == "disarmed")
    assert "recorded or taught" in rig.stage.states[-1].reason
