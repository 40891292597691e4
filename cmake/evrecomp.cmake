# Turns a game's data into a library to link. `evrecomp cmake` prints this file.
#
#   evrecomp_add_library(<target> [SHARED] [RUST_TARGET <triple>]
#       [NAME <name>] INPUT <path>... [CONFIG <file>] [OPTIONS <option of `evrecomp build`>...]
#       [NAME <name> INPUT <path>... ...]...)
#
# Each NAME begins another game in the same library. It gives the header, <name>.h, and the prefix
# of all that this declares. The first defaults to <target>. Paths start from the source folder.

include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.25)

function(evrecomp_add_library target)
    find_program(EVRECOMP_PROGRAM evrecomp REQUIRED)
    find_program(EVRECOMP_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin" REQUIRED)
    set(EVRECOMP_CARGO_TARGET_DIR "${CMAKE_BINARY_DIR}/evrecomp/target" CACHE PATH "Where Cargo builds the games")
    cmake_parse_arguments(PARSE_ARGV 1 library "SHARED" "RUST_TARGET" "")
    set(root "${CMAKE_CURRENT_BINARY_DIR}/evrecomp/games/${target}")

    # Splits the other arguments into the lists game_1, game_2 and so on.
    set(count 0)
    foreach(argument IN LISTS library_UNPARSED_ARGUMENTS)
        if(count EQUAL 0 OR argument STREQUAL "NAME")
            math(EXPR count "${count} + 1")
            set(game_${count} "")
        endif()
        list(APPEND game_${count} "${argument}")
    endforeach()
    if(count EQUAL 0)
        message(FATAL_ERROR "evrecomp_add_library(${target}) needs INPUT <path>...")
    endif()

    foreach(list IN ITEMS names commands includes headers dependencies uses)
        set(${list} "")
    endforeach()
    foreach(index RANGE 1 ${count})
        cmake_parse_arguments(game "" "NAME;CONFIG" "INPUT;OPTIONS" ${game_${index}})
        if(NOT DEFINED game_NAME)
            set(game_NAME "${target}")
        endif()
        string(REPLACE "-" "_" name "${game_NAME}")
        if(NOT DEFINED game_INPUT OR DEFINED game_UNPARSED_ARGUMENTS OR DEFINED game_KEYWORDS_MISSING_VALUES)
            message(FATAL_ERROR "evrecomp_add_library(${target}): a game is [NAME <name>] INPUT <path>... "
                "[CONFIG <file>] [OPTIONS <option>...], not: ${game_${index}}")
        elseif(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$" OR name IN_LIST names)
            message(FATAL_ERROR "evrecomp_add_library(${target}): give each game its own NAME of letters, "
                "digits and _, not: ${game_NAME}")
        endif()
        if(DEFINED game_CONFIG)
            list(APPEND game_OPTIONS --config "${game_CONFIG}")
        endif()
        set(folder "${root}/crates/${name}")
        list(APPEND names "${name}")
        list(APPEND commands COMMAND "${EVRECOMP_PROGRAM}" build --c-api --name "${name}" -o "${folder}"
            ${game_OPTIONS} -- ${game_INPUT})
        list(APPEND includes "${folder}/include")
        list(APPEND headers "${folder}/include/${name}.h")
        string(APPEND dependencies "${name}_c = { path = \"../crates/${name}/c\" }\n")
        string(APPEND uses "use ${name}_c as _;\n")
    endforeach()

    if(library_SHARED)
        set(kind SHARED)
        set(crate_type cdylib)
    else()
        set(kind STATIC)
        set(crate_type staticlib)
    endif()

    # One crate joins the games, so that a program gets one copy of Rust's standard library.
    string(MAKE_C_IDENTIFIER "evrecomp_${target}" crate)
    file(CONFIGURE OUTPUT "${root}/library/lib.rs" CONTENT "@uses@" @ONLY)
    file(CONFIGURE OUTPUT "${root}/library/Cargo.toml" @ONLY CONTENT [[
[package]
name = "@crate@"
edition = "2024"

[lib]
path = "lib.rs"
crate-type = ["@crate_type@"]

[dependencies]
@dependencies@
[workspace]
]])
    set(cargo build --quiet --release --manifest-path "${root}/library/Cargo.toml"
        --target-dir "${EVRECOMP_CARGO_TARGET_DIR}")
    set(built "${EVRECOMP_CARGO_TARGET_DIR}/release")
    if(DEFINED library_RUST_TARGET)
        list(APPEND cargo --target "${library_RUST_TARGET}")
        set(built "${EVRECOMP_CARGO_TARGET_DIR}/${library_RUST_TARGET}/release")
    endif()
    set(import_library "")
    if(library_SHARED AND WIN32)
        set(file "${built}/${crate}.dll")
        set(import_library "${built}/${CMAKE_IMPORT_LIBRARY_PREFIX}${crate}.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
    else()
        set(file "${built}/${CMAKE_${kind}_LIBRARY_PREFIX}${crate}${CMAKE_${kind}_LIBRARY_SUFFIX}")
    endif()

    # This runs in every build, since game files have old times and a folder's can come and go.
    # Both tools leave unchanged files alone, so nothing is compiled or linked again without need.
    add_custom_target(${target}_recompile ${commands} COMMAND "${EVRECOMP_CARGO}" ${cargo}
        BYPRODUCTS "${file}" ${import_library} ${headers}
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Recompiling the scripts of ${target}" VERBATIM)

    file(MAKE_DIRECTORY ${includes})
    add_library(${target} ${kind} IMPORTED GLOBAL)
    add_dependencies(${target} ${target}_recompile)
    target_include_directories(${target} INTERFACE ${includes})
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${file}" IMPORTED_IMPLIB "${import_library}"
        IMPORTED_NO_SONAME TRUE)
    # What Rust's standard library needs.
    if(NOT library_SHARED AND WIN32)
        target_link_libraries(${target} INTERFACE ntdll userenv ws2_32 dbghelp)
    elseif(NOT library_SHARED)
        find_package(Threads REQUIRED)
        target_link_libraries(${target} INTERFACE ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS} m)
    endif()
endfunction()
