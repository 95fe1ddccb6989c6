#pragma once

// The words of a scenario file, for its reader and its writer.

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "repnet/appearance.hpp"

namespace repnet::host {

template <class T>
using Names = std::initializer_list<std::pair<std::string_view, T>>;

inline const Names<std::uint32_t> damage_names{{"none", 0},
                                               {"slight", appearance::slight_damage},
                                               {"moderate", appearance::moderate_damage},
                                               {"destroyed", appearance::destroyed}};

inline const Names<std::uint8_t> force_names{
    {"other", 0}, {"friendly", 1}, {"opposing", 2}, {"neutral", 3}};

}  // namespace repnet::host
