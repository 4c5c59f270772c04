#include "support/common.hpp"

namespace testing {
namespace {} // namespace
} // namespace testing
