# The C interface as C programs use it, with all three samples in one library. scripts/check-c runs this.
cmake_minimum_required(VERSION 3.20)
project(evrecomp_c_tests C)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)
get_filename_component(samples ../../samples ABSOLUTE)

include(../../cmake/evrecomp.cmake)
evrecomp_add_library(games
    NAME mm2 INPUT "${samples}/mm2"
    NAME evd INPUT "${samples}/evd" data/9_01.evasm CONFIG data/evd.toml
    NAME sky INPUT "${samples}/sky")

foreach(mod IN ITEMS evd mm2)
    add_custom_command(OUTPUT ${mod}.mod DEPENDS data/${mod}_mod.evasm VERBATIM
        COMMAND "${EVRECOMP_PROGRAM}" asm --force "${PROJECT_SOURCE_DIR}/data/${mod}_mod.evasm" -o ${mod}.mod)
endforeach()
add_custom_target(mods ALL DEPENDS evd.mod mm2.mod)

foreach(program IN ITEMS evd_play evd_guards mm2_play mm2_guards sky_play sky_guards cost/hosts)
    get_filename_component(name ${program} NAME)
    add_executable(${name} ${program}.c)
    target_link_libraries(${name} PRIVATE games)
endforeach()
target_compile_definitions(sky_guards PRIVATE "SKY_MODULE=\"${samples}/sky/60400.bin\"")

# The same hosts in Rust, on the same crates.
configure_file(cost/Cargo.toml.in rust/Cargo.toml)
add_custom_target(rust_hosts ALL VERBATIM COMMAND "${EVRECOMP_CARGO}" build --quiet --release
    --manifest-path rust/Cargo.toml --target-dir "${EVRECOMP_CARGO_TARGET_DIR}")
add_dependencies(rust_hosts games_recompile)
set(rust_hosts "${EVRECOMP_CARGO_TARGET_DIR}/release/rust-hosts")
add_custom_target(cost VERBATIM COMMAND python3 "${PROJECT_SOURCE_DIR}/cost/measure.py" $<TARGET_FILE:hosts> "${rust_hosts}")
add_dependencies(cost hosts rust_hosts)

enable_testing()
function(add_hash_test name found expected)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" "-DFOUND=${found}" "-DEXPECTED=${expected}"
        -P "${PROJECT_SOURCE_DIR}/same_hash.cmake")
endfunction()
foreach(game IN ITEMS evd mm2)
    set(movie "${samples}/${game}/demo.movie")
    add_hash_test(${game}_play "./${game}_play;${movie}"
        "${EVRECOMP_PROGRAM};replay;--engine;interpreter;${samples}/${game};${movie}")
endforeach()
# Steel Sky has no stand-in engine, and so no movie.
add_hash_test(sky_play "./sky_play;100" "${rust_hosts};sky;100")
foreach(game IN ITEMS evd mm2 sky)
    add_test(NAME ${game}_guards COMMAND ${game}_guards)
    add_hash_test(${game}_hosts "./hosts;${game};100" "${rust_hosts};${game};100")
endforeach()
