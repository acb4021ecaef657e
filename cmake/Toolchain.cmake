# Finds LLVM and Clang, and defines weft_library(), which builds one folder of the compiler.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)

# Clang's own CMake package insists that every one of its tools is installed, so find the libraries directly.
set(WEFT_CLANG_LIBRARIES "")
foreach(name IN ITEMS Frontend Driver Options Serialization Parse Sema Analysis AnalysisLifetimeSafety ASTMatchers
                      APINotes Edit AST Support Lex Basic)
    find_library(WEFT_CLANG_${name} libclang${name}.a PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
    list(APPEND WEFT_CLANG_LIBRARIES ${WEFT_CLANG_${name}})
endforeach()

add_library(weft_warnings INTERFACE)
target_compile_options(weft_warnings INTERFACE -Wall -Wextra -Wno-missing-field-initializers -Werror)

add_library(weft_settings INTERFACE)
target_include_directories(weft_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(weft_settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(weft_settings INTERFACE -fno-exceptions -fPIC -fvisibility=hidden -fvisibility-inlines-hidden
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_link_libraries(weft_settings INTERFACE weft_warnings)

# A package's files keep the times that they had when it was made, so an upgraded header can look older than what was
# compiled from it. Each build therefore lists the system's headers, and the precompiled ones depend on that list.
set(WEFT_SYSTEM_HEADERS ${PROJECT_BINARY_DIR}/generated/system-headers.txt)
set(folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} ${LLVM_INCLUDE_DIRS})
add_custom_target(weft_system_headers
    COMMAND ${CMAKE_COMMAND} "-DFOLDERS=${folders}" -DOUTPUT=${WEFT_SYSTEM_HEADERS}
            -P ${CMAKE_CURRENT_LIST_DIR}/ListHeaders.cmake
    BYPRODUCTS ${WEFT_SYSTEM_HEADERS}
    COMMENT "Looking for changed system headers"
    VERBATIM)

# weft_precompiled(<name> <header>...) makes a precompiled header for weft_library() to share.
function(weft_precompiled name)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/generated/${name}.cpp)
    target_link_libraries(${name} PRIVATE weft_settings)
    target_precompile_headers(${name} PRIVATE ${ARGN})
    add_dependencies(${name} weft_system_headers)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/cmake_pch.hxx.cxx
        PROPERTIES OBJECT_DEPENDS ${WEFT_SYSTEM_HEADERS})
endfunction()

set(common_headers <algorithm> <deque> <map> <memory> <optional> <string> <variant> <vector>
    <llvm/ADT/APFloat.h> <llvm/ADT/APSInt.h> <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h>
    <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h> <llvm/ADT/SmallPtrSet.h> <llvm/ADT/StringExtras.h>
    <llvm/ADT/StringMap.h> <llvm/ADT/StringSet.h> <llvm/Support/Casting.h> <llvm/Support/Error.h>
    <llvm/Support/FormatVariadic.h> <llvm/Support/raw_ostream.h> <clang/Basic/SourceLocation.h>)
weft_precompiled(weft_support_headers ${common_headers})
weft_precompiled(weft_ir_headers ${common_headers}
    <llvm/Analysis/AliasAnalysis.h> <llvm/Analysis/AssumptionCache.h> <llvm/Analysis/ConstantFolding.h>
    <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ScalarEvolutionExpressions.h> <llvm/Analysis/TargetTransformInfo.h>
    <llvm/Analysis/ValueTracking.h> <llvm/Analysis/VectorUtils.h> <llvm/IR/DIBuilder.h> <llvm/IR/Dominators.h>
    <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/IntrinsicsX86.h>
    <llvm/IR/MDBuilder.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h> <llvm/IR/PatternMatch.h>
    <llvm/Transforms/Utils/BasicBlockUtils.h> <llvm/Transforms/Utils/Cloning.h> <llvm/Transforms/Utils/Local.h>)

# weft_library(<name> HEADERS support|ir USES <library>...) builds each .cpp file under this folder but main.cpp.
function(weft_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADERS" "USES")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    add_library(${name} STATIC ${sources})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(${name} PUBLIC weft_settings ${arg_USES})
    target_precompile_headers(${name} REUSE_FROM weft_${arg_HEADERS}_headers)
endfunction()
