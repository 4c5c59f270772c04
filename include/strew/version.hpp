#pragma once

// CMake reads the project's version from these three lines.
#define STREW_VERSION_MAJOR 0
#define STREW_VERSION_MINOR 4
#define STREW_VERSION_PATCH 0
