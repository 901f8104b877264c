from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ispace_gestures.engagement import Engagement, Event, State

EXPECTED = {
    State.DISARMED: {Event.ARM: State.ARMED},
    State.ARMED: {
        Event.GOAL_ACCEPTED: State.NAVIGATING,
        **dict.fromkeys([Event.FAULT, Event.STOP, Event.OPERATOR_LOST, Event.IDLE], State.DISARMED),
    },
    State.NAVIGATING: dict.fromkeys([Event.FAULT, Event.STOP, Event.GOAL_ENDED], State.DISARMED),
}


@pytest.mark.parametrize(("state", "event"), list(product(State, Event)))
def test_every_state_and_event(state, event):
    engagement = Engagement()
    engagement.state = state
    engagement.step({event: "why"})
    assert engagement.state is EXPECTED[state].get(event, state)
    assert (engagement.reason == "why") == (engagement.state is not state)


@given(st.lists(st.sets(st.sampled_from(Event))))
def test_stop_and_faults_always_win_and_only_arm_arms(moments):
    engagement = Engagement()
    for events in moments:
        before = engagement.state
        engagement.step(dict.fromkeys(events, ""))
        if events & {Event.STOP, Event.FAULT} or (
            before is State.DISARMED and Event.ARM not in events
        ):
            assert engagement.state is State.DISARMED
