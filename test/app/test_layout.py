import pytest

from ispace.graph.layout import full_graph
from ispace_guard.layout import OnExit, robot_graph
from ispace_guard.parameters import SettingError
from ispace_hand.errors import InputError

CHAIN = ["vision", "tracker", "modeller", "identifier", "gestures", "guard"]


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
            key: str(value)
            for key, value in graph[name].parameters.items()
            if key not in ("room", "bag")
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
        ({"simulator": True, "finder": "contour"}, "needs a near hand before a plain wall"),
        ({"right_camera": "1"}, "needs a left_camera"),
    ],
)
def test_a_bad_setting_is_refused(settings, cause):
    with pytest.raises((InputError, SettingError), match=cause):
        full_graph(settings)


def test_only_what_was_given_reaches_a_node_so_that_no_default_overrides_a_file():
    assert [spec.parameters for spec in full_graph({"max_angular": 1})][-2:] == [
        {},
        {"max_angular": 1},
    ]


def test_the_guard_is_restarted_in_both_graphs():
    assert by_name()["guard"].on_exit is robot_graph({})[0].on_exit is OnExit.RESTART


@pytest.mark.parametrize("graph", [full_graph, robot_graph])
@pytest.mark.parametrize(
    "text",
    [
        "max_linear: 0.1",
        "\ufeffmax_linear: '0.1'\r\n",
        "/**: {ros__parameters: {max_linear: 0.1}}",
        "guard: {ros__parameters: {max_linear: 0.1}}",
        "/**/guard: {ros__parameters: {max_linear: 1e-1}}",
        "hall: {guard: {ros__parameters: {max_linear: 0.1}}}",
        "/**: {ros__parameters: {max_linear: 0.1, odd: 1}}\namcl: {ros__parameters: {a: [1]}}",
    ],
)
def test_a_parameter_file_takes_effect_and_an_argument_wins(tmp_path, graph, text):
    (tmp_path / "p.yaml").write_text(text)
    given = {"params_file": tmp_path / "p.yaml", "namespace": "hall"}
    assert graph(given)[-1].parameters == {"max_linear": 0.1}
    assert graph(given | {"max_linear": "0.22"})[-1].parameters == {"max_linear": 0.22}


def test_a_parameter_file_shapes_the_graph_and_cannot_lead_out_of_the_sandbox(tmp_path):
    (tmp_path / "p.yaml").write_text("simulator: true\ncmd_vel: /cmd_vel\nprofile: mine")
    graph = by_name(params_file=tmp_path / "p.yaml")
    assert (graph["guard"].namespace, graph["guard"].parameters["cmd_vel"]) == ("/sim", "cmd_vel")
    assert graph["gestures"].parameters["profile"] == str(tmp_path / "mine")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("max_liner: 0.1", "no setting 'max_liner'. Write max_linear"),
        ("Max_Linear: 0.1", "Write max_linear"),
        ("/**: {ros__parameters: {top_speed: 0.1}}", "no setting 'top_speed'"),
        ("gaurd: {ros__parameters: {max_linear: 0.1}}", "no node 'gaurd'. Write guard"),
        ("ispace: {ros__parameters: {max_linear: 0.1}}", "no node 'ispace'"),
        ("robot: {ros__parameters: {max_linear: 0.1}}", "no node 'robot'"),
        ("guard: {ros_parameters: {max_linear: 0.1}}", "Write ros__parameters"),
        ("/tb4/guard: {ros__parameters: {max_linear: 0.1}}", "not in the namespace"),
        ("max_linear: 0.1\nmax_linear: 0.2", "repeats 'max_linear'"),
        ("max_linear: 0.1\nguard: {ros__parameters: {max_linear: 0.2}}", "both 0.1 and 0.2"),
        ("max_linear: 0,1", "cannot be '0,1'"),
        ("max_linear:", "cannot be ''"),
        ("max_linear: [0.1]", "one value"),
        ("max_linear 0.1", "`name: value` lines"),
        ("", "it is empty"),
        ("a: [", "not valid YAML"),
        ("a: &a {b: *a}", "not valid YAML"),
    ],
)
def test_a_parameter_file_that_would_not_take_effect_is_refused_by_name(tmp_path, text, cause):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(SettingError, match=f"p.yaml: .*{cause}"):
        full_graph({"params_file": tmp_path / "p.yaml"})
