import pytest

from ispace.graph.layout import full_graph, robot_graph
from ispace_hand.errors import InputError

CHAIN = ["vision", "modeller", "identifier", "gestures", "guard"]


def by_name(**settings):
    return {spec.name: spec for spec in full_graph(settings)}


def test_the_default_graph_is_the_chain_in_the_root_namespace():
    graph = by_name()
    assert [name for name in graph if name in CHAIN] == CHAIN
    assert {spec.namespace for spec in graph.values()} == {"/"}
    assert "guard" not in by_name(guard="False")


def test_a_webcam_commands_the_real_robot():
    graph = by_name(left_camera="0", namespace="/hall", cmd_vel="/base/cmd_vel")
    assert (graph["guard"].namespace, graph["guard"].parameters["cmd_vel"]) == (
        "/hall",
        "/base/cmd_vel",
    )
    assert graph["vision"].parameters["right_image"] == "none"


@pytest.mark.parametrize("source", ["simulator", "left_camera", "bag"])
def test_a_recording_reaches_the_real_robot_only_when_asked_to(source, short_desk):
    settings = {"cmd_vel": "/cmd_vel", "goal_pose": "/goal_pose", "navigate_action": "/navigate"}
    settings[source] = {"simulator": "true", "left_camera": "clip.mp4", "bag": short_desk}[source]
    graph = by_name(**settings, left_image="/left/image_raw", namespace="hall")
    assert {spec.namespace for spec in graph.values()} == {"/hall/sim"}
    for name in ("vision", "guard"):
        topics = {
            key: str(value) for key, value in graph[name].parameters.items() if key != "calibration"
        }
        assert not any(value.startswith("/") for value in topics.values())
    asked = by_name(**settings, real_robot=True)
    assert (asked["guard"].namespace, asked["guard"].parameters["cmd_vel"]) == ("/", "/cmd_vel")


def test_the_robot_runs_the_guard_alone():
    (guard,) = robot_graph({"max_linear": "0.1"})
    assert (guard.name, guard.parameters["max_linear"]) == ("guard", 0.1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"finder": "magic"}, "finder cannot be 'magic'. It takes learned, contour"),
        ({"max_linear": "50"}, "takes 0 to 2"),
        ({"max_linear": "nan"}, "takes 0 to 2"),
        ({"guard": "maybe"}, "takes true, false"),
        ({"namespace": "my robot"}, "ROS names"),
        ({"simulator": True, "left_camera": "0"}, "Choose one"),
        ({"right_camera": "1"}, "needs a left_camera"),
    ],
)
def test_a_bad_setting_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        full_graph(settings)
