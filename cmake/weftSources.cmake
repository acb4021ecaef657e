# weft_target_sources(<target> SOURCES <file>... [INSTRUCTION_SETS <name>...] [HEADER <name>] [OPTIONS <option>...])
# compiles ISPC files in one run of weft, and adds the objects and the header to <target>.

cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

# Sets <result> to the suffixes, such as "_avx2", of the files that weft writes for each of several instruction sets.
# It learns them from the headers that weft writes for an empty source.
function(_weft_find_suffixes result instruction_sets folder)
    get_target_property(weft weft::weft LOCATION)
    file(MAKE_DIRECTORY "${folder}")
    execute_process(COMMAND "${weft}" "--target=${instruction_sets}" /dev/null -h probe.h
        WORKING_DIRECTORY "${folder}" RESULT_VARIABLE status ERROR_VARIABLE errors)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "weft_target_sources: ${errors}")
    endif()
    file(GLOB suffixes RELATIVE "${folder}" "${folder}/probe_*.h")
    file(REMOVE_RECURSE "${folder}")
    list(TRANSFORM suffixes REPLACE "^probe(.*)\\.h$" "\\1")
    set(${result} ${suffixes} PARENT_SCOPE)
endfunction()

function(weft_target_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "SOURCES;INSTRUCTION_SETS;OPTIONS")
    if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "weft_target_sources: the target's name must be followed by SOURCES and the ISPC files")
    endif()
    # CMake gives a custom command only to targets of its own folder, and an object library drops objects it is given.
    get_target_property(type ${target} TYPE)
    get_target_property(target_folder ${target} BINARY_DIR)
    if(NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE)_LIBRARY)$"
       OR NOT target_folder STREQUAL CMAKE_CURRENT_BINARY_DIR)
        message(FATAL_ERROR
            "weft_target_sources: '${target}' must be an executable, or a static, shared or module library, of this folder")
    endif()
    if(NOT arg_HEADER)
        set(arg_HEADER ${target}_ispc.h)
    endif()
    if(NOT arg_INSTRUCTION_SETS)
        get_property(arg_INSTRUCTION_SETS TARGET ${target} PROPERTY ISPC_INSTRUCTION_SETS)
    endif()

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.weft")
    list(JOIN arg_INSTRUCTION_SETS "," instruction_sets)
    set(suffixes "")
    if(instruction_sets MATCHES ",")
        _weft_find_suffixes(suffixes "${instruction_sets}" "${folder}/probe")
    endif()
    get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(is_multi_config)
        string(APPEND folder "/$<CONFIG>")
    endif()

    set(stem "${folder}/${target}_ispc")
    set(outputs "${stem}.o" "${folder}/${arg_HEADER}")
    cmake_path(GET arg_HEADER STEM LAST_ONLY header_stem)
    cmake_path(GET arg_HEADER EXTENSION LAST_ONLY header_extension)
    foreach(suffix IN LISTS suffixes)
        list(APPEND outputs "${stem}${suffix}.o" "${folder}/${header_stem}${suffix}${header_extension}")
    endforeach()
    set(sources "")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        list(APPEND sources "${source}")
    endforeach()

    if(instruction_sets)
        list(PREPEND arg_OPTIONS "--target=${instruction_sets}")
    endif()
    # The Makefile generators add a custom command's depfile to their cache of the earlier ones, so a header that has
    # been deleted would cause a compilation in every build. Without the cache, they read the depfiles afresh.
    set(drop_cache "")
    if(CMAKE_GENERATOR MATCHES "Makefiles")
        set(drop_cache COMMAND "${CMAKE_COMMAND}" -E rm -f "CMakeFiles/${target}.dir/compiler_depend.internal")
    endif()
    set(includes "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    set(definitions "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,INCLUDE,.>")
    add_custom_command(OUTPUT ${outputs}
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND weft::weft ${sources} -o "${stem}.o" -h "${folder}/${arg_HEADER}" -MF "${stem}.d"
                "-I$<JOIN:${includes},;-I>"
                "$<$<NOT:$<STREQUAL:${definitions},>>:-D$<JOIN:${definitions},;-D>>"
                "$<$<CONFIG:Debug>:-O0;-g>" "$<$<CONFIG:Release>:-O3;-DNDEBUG>"
                "$<$<CONFIG:RelWithDebInfo>:-O2;-g;-DNDEBUG>" "$<$<CONFIG:MinSizeRel>:-O1;-DNDEBUG>"
                ${arg_OPTIONS}
        ${drop_cache}
        DEPENDS ${sources} weft::weft
        DEPFILE "${stem}.d"
        COMMENT "Compiling the ISPC sources of ${target}"
        COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE ${outputs})
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")

    # CMake cannot tell how to archive a library that has only objects. Any language's archiver will do.
    get_target_property(linker_language ${target} LINKER_LANGUAGE)
    if(type STREQUAL "STATIC_LIBRARY" AND NOT linker_language)
        set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
        if(NOT CMAKE_CXX_COMPILER_LOADED)
            set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
        endif()
    endif()
endfunction()

cmake_policy(POP)
