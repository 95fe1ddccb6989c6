#pragma once

#include "import/frame.hpp"
#include "import/joints.hpp"
#include "import/part_kinds.hpp"
#include "import/settings.hpp"
#include "import/view.hpp"

namespace repnet::convert {

struct FoundPart {
  Part part;
  std::string node;    ///< The name of the node that it was first found in.
  std::string origin;  ///< As in PackReport::PartSummary.
  const PartKind* kind = nullptr;
  const PartSetting* setting = nullptr;
  std::optional<std::uint32_t> stated_class;
  Bounds bounds;
  bool pivot_is_guessed = false;
  bool in_pieces = false;        ///< Several nodes side by side make it up.
  bool turns_are_stated = true;  ///< As in Motion.
  bool rates_are_stated = false;
  bool lost_a_rate = false;  ///< The file gives one that no joint can hold.
  std::string doubt;         ///< As in SettledJoints.
  std::string follows;       ///< As in Motion.
  bool is_lopsided_wheel = false;
  bool ignored_a_range = false;  ///< Likewise.
};

/// For each node of a view, the part that moves it.
using PartMap = std::vector<std::optional<PartIndex>>;

/// Finds the parts in every level of every state, and knows one part when it meets it again.
class PartFinder {
 public:
  PartFinder(std::span<const PartSetting> settings, const Frame& frame)
      : settings_{settings}, frame_{frame} {}

  /// The first view must be level 0 of the first state. The map is final only after finish().
  void scan(const View& view, bool is_first_state, PartMap& map);

  /// Gives the parts their classes, joints and order, and corrects the maps to suit.
  /// @pre The maps that view_scan() filled still exist.
  Result<std::vector<FoundPart>> finish();

 private:
  struct ViewScan;
  [[nodiscard]] std::optional<FoundPart> candidate(const ViewScan& view_scan,
                                                   std::size_t node) const;
  void locate(FoundPart& found, const ViewScan& view_scan, std::size_t node) const;
  std::optional<PartIndex> admit(FoundPart found, ViewScan& view_scan);
  void assign_classes();
  Result<> assign_parents();

  std::span<const PartSetting> settings_;
  Frame frame_;
  std::vector<FoundPart> parts_;
  std::vector<PartMap*> maps_;
  Bounds vehicle_;
};

/// The part that a setting refers to. The error suggests the nearest name.
Result<PartIndex> part_named(std::span<const FoundPart> parts, const std::string& name,
                             const std::string& where);

}  // namespace repnet::convert
