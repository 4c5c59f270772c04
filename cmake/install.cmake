# What `cmake --install` and CPack deliver. No file holds an absolute path, so the result can move.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/strew/version.hpp)

install(DIRECTORY include/strew TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

set(config_dir ${CMAKE_INSTALL_DATADIR}/cmake/strew)
configure_package_config_file(cmake/strewConfig.cmake.in strewConfig.cmake
  INSTALL_DESTINATION ${config_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(strewConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/strewTargets.cmake ${PROJECT_BINARY_DIR}/strewConfig.cmake
  ${PROJECT_BINARY_DIR}/strewConfigVersion.cmake DESTINATION ${config_dir})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig OUTPUT_VARIABLE pkgconfig_to_include)
configure_file(cmake/strew.pc.in strew.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/strew.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME strew-${PROJECT_VERSION})
include(CPack)
