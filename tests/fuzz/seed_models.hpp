#pragma once

#include "repnet/representation.hpp"

namespace repnet::fuzz {

/// The sample tank, as the first release packed it.
[[nodiscard]] const Representation& frozen_tank();

/// The toy tank with one of everything that a description can hold, and a signature that is well
/// formed but not valid. It is small, and the same on every run.
[[nodiscard]] const Representation& furnished_tank();

}  // namespace repnet::fuzz
