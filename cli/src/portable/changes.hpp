#pragma once

#include <string>
#include <vector>

#include "portable/json.hpp"
#include "repnet/representation.hpp"

namespace repnet::cli {

/// One difference between two revisions of a vehicle.
struct Change {
  std::string item;   ///< "part turret", "state intact, level 0"; empty for the vehicle itself.
  std::string field;  ///< As docs/format.md names it. Empty if the whole item came or went.
  Json before;        ///< Null if it was absent. A blob is its digest, and a part its name.
  Json after;

  /// "added", "removed" or "changed".
  [[nodiscard]] std::string_view verb() const;
};

/// Compares the descriptions as they are stored, so fields of a later version count too. Items are
/// matched by name, and a blob or a part that has only moved in its list has not changed.
[[nodiscard]] std::vector<Change> changes_between(const Root& before, const Root& after);

}  // namespace repnet::cli
