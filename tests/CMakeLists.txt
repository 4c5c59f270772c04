find_package(doctest REQUIRED)

add_subdirectory(conformance)
add_subdirectory(interop)
add_subdirectory(docs)
