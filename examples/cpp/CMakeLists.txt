cmake_minimum_required(VERSION 3.20)
project(cold_hearth CXX)

set(MM2_DATA "${PROJECT_SOURCE_DIR}/../../samples/mm2" CACHE PATH "The game's folder, or its event.dat")

find_program(EVRECOMP_PROGRAM evrecomp REQUIRED)
execute_process(COMMAND "${EVRECOMP_PROGRAM}" cmake OUTPUT_FILE "${PROJECT_BINARY_DIR}/evrecomp.cmake"
    COMMAND_ERROR_IS_FATAL ANY)
include("${PROJECT_BINARY_DIR}/evrecomp.cmake")

evrecomp_add_library(mm2 INPUT "${MM2_DATA}")

add_executable(cold-hearth main.cpp)
target_compile_features(cold-hearth PRIVATE cxx_std_11)
target_link_libraries(cold-hearth PRIVATE mm2)

enable_testing()
add_test(NAME play COMMAND "${CMAKE_COMMAND}" "-DPORT=$<TARGET_FILE:cold-hearth>" -P "${PROJECT_SOURCE_DIR}/play.cmake")
