# Builds the interfaces against ROS installed from wheels. colcon never reads this file.
set(Python3_EXECUTABLE "${Python_EXECUTABLE}")
execute_process(COMMAND "${Python_EXECUTABLE}" -c
  "import ament_package as a,pathlib;print(pathlib.Path(a.__file__).parents[4],end='')"
  OUTPUT_VARIABLE _ros COMMAND_ERROR_IS_FATAL ANY)
list(PREPEND CMAKE_PREFIX_PATH "${_ros}")
set(ENV{AMENT_PREFIX_PATH} "${_ros}")
set(PYTHON_INSTALL_DIR "../platlib")
set(BUILD_TESTING OFF)

# The wheels export include folders that exist only where they were built.
function(_drop_baked_includes)
  get_directory_property(_t IMPORTED_TARGETS)
  list(FILTER _t INCLUDE REGEX "__rosidl_generator_py$")
  set_property(TARGET ${_t} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
endfunction()
cmake_language(DEFER CALL _drop_baked_includes)
