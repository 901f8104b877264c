"""The names of the guard's topics, relative so that a namespace holds one robot."""

COMMAND = "ispace/command"
GUARD_STATUS = "ispace/guard"
STOP = "ispace/stop"

CMD_VEL = "cmd_vel"
GOAL_POSE = "goal_pose"
EMERGENCY_STOP = "emergency_stop"

NAVIGATE = "navigate_to_pose"
# Nav2's actions that work by sending goals to NAVIGATE, and take a cancelled one for "next".
MISSIONS = ("follow_waypoints", "follow_gps_waypoints")
THROUGH_POSES = "navigate_through_poses"


def action_name(action: str, navigate_action: str) -> str:
    """Where one of Nav2's actions is: beside the one that the `navigate_action` setting names."""
    if action == NAVIGATE:
        return navigate_action
    return navigate_action[: navigate_action.rfind("/") + 1] + action
