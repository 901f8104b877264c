import re
import shutil
import subprocess
import threading
from contextlib import contextmanager

import pytest
import rclpy
from geometry_msgs.msg import Twist
from support.cli import COMMAND

NAME = "<b>rock</b>"


@contextmanager
def demo(folder):
    """Gives the console's address, and a list that grows with what the demo's cmd_vel carries."""
    with subprocess.Popen(
        [*COMMAND, "demo"], cwd=folder, stderr=subprocess.PIPE, text=True
    ) as process:
        context, speeds = rclpy.Context(), []
        try:
            lines = iter(process.stderr)
            domain = int(
                next(found for line in lines if (found := re.search(r"ROS_DOMAIN_ID=(\d+)", line)))[
                    1
                ]
            )
            url = next(found for line in lines if (found := re.search(r"http://\S+", line)))[0]
            context.init(domain_id=domain)
            node = rclpy.create_node("_watch", context=context)
            node.create_subscription(
                Twist, "/sim/cmd_vel", lambda twist: speeds.append(twist.linear.x), 100
            )
            executor = rclpy.executors.SingleThreadedExecutor(context=context)
            executor.add_node(node)
            threading.Thread(target=executor.spin, daemon=True).start()
            yield url, speeds
            executor.shutdown()
        finally:
            process.terminate()
            process.communicate()
            context.try_shutdown()


@pytest.mark.slow
def test_the_page_watches_the_demo_stops_it_and_teaches(tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    playwright = pytest.importorskip("playwright.sync_api")
    if not browser:
        pytest.skip("needs Chromium")
    expect, errors = playwright.expect, []
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=browser).new_page(
            viewport={"width": 1280, "height": 1000}
        )
        page.on("pageerror", lambda error: errors.append(error))
        with demo(tmp_path) as (url, speeds):
            page.goto(url)
            expect(page.locator("#state")).to_have_text("ARMED")
            expect(page.locator("#posture")).to_contain_text("point")
            expect(page.locator("#linear")).to_have_text(re.compile(r"0\.(1[2-9]|20)"))
            expect(page.locator("#view")).to_be_visible()
            page.screenshot(path=tmp_path / "desktop.png", full_page=True)
            assert max(speeds) > 0.1

            page.get_by_role("button", name="STOP").click()
            expect(page.locator("#reason")).to_have_text("STOP was pressed")
            expect(page.locator("#explanation")).to_contain_text("not ")
            assert speeds[-1] == 0

            expect(page.locator("#posture")).to_contain_text("none")  # the posture to be taught
            page.get_by_label("The new posture's name").fill(NAME)
            page.get_by_role("button", name="Teach").click()
            expect(page.locator("#lesson")).to_contain_text(f"Taught {NAME}")
            expect(page.locator("#posture")).to_contain_text(NAME)
            assert page.locator("#posture b, #lesson b").count() == 0
            assert page.locator("#card li").count() == 5

            page.set_viewport_size({"width": 375, "height": 740})
            page.screenshot(path=tmp_path / "phone.png", full_page=True)
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
        expect(page.locator("#state")).to_have_text("OFFLINE")
    assert not errors
