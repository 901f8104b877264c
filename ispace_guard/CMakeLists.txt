# This folder is both an ament package and a Python package, which `ispace` installs too.
cmake_minimum_required(VERSION 3.20)
project(ispace_guard NONE)
find_package(ament_cmake_core REQUIRED)
find_package(ament_cmake_python REQUIRED)
ament_python_install_package(${PROJECT_NAME} PACKAGE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
install(DIRECTORY launch DESTINATION share/${PROJECT_NAME})
ament_package()
