#pragma once

#include "import/part_kinds.hpp"
#include "import/view.hpp"
#include "source/names.hpp"

namespace repnet::convert {

/// Tells parts by their names, in one view.
class PartNames {
 public:
  explicit PartNames(const View& view);

  /// The kind that the node's name says and no more, once the vehicle's own name is taken off the
  /// front: "car_police_wheel_front_left". Where its shape belies the name, the shape decides.
  [[nodiscard]] const PartKind* kind_of(std::size_t node) const;

 private:
  [[nodiscard]] const PartKind* kind_in(std::string_view name) const;

  const View* view_;
  Words own_words_;  ///< Those of the file's name and of the hull's.
};

}  // namespace repnet::convert
