from glob import glob

from setuptools import find_packages, setup

setup(
    name="ispace",
    version="0.1.0",
    packages=find_packages(include=["ispace*"], exclude=["ispace_msgs*"]),
    package_data={"": ["*.yaml", "*.npz", "weights/*.npz", "*.xml", "page/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/ispace"]),
        ("share/ispace", ["package.xml"]),
        ("share/ispace/launch", [*glob("launch/*.py"), *glob("ispace_guard/launch/*.py")]),
        ("share/ispace/rviz", glob("rviz/*.rviz")),
    ],
    entry_points={
        "console_scripts": ["ispace=ispace.cli:main", "ispace_node=ispace.nodes.main:main"]
    },
)
