find_package(TBB REQUIRED)

add_library(weft_tasks SHARED tasks.cpp)
add_library(weft::tasks ALIAS weft_tasks)
target_link_libraries(weft_tasks PRIVATE weft_warnings TBB::tbb)
set_target_properties(weft_tasks PROPERTIES
    EXPORT_NAME tasks
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
