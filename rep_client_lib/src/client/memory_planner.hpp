#pragma once

#include "client/memory_plan.hpp"

namespace repnet::client {

/// Gathers what entities want as they are reviewed, and plans again when that has changed enough.
class MemoryPlanner {
 public:
  struct Grant {
    std::size_t level = 0;
    std::uint32_t image_side = 0;
    bool is_nearest = false;
  };
  struct Changes {
    std::vector<Checksum> regranted;
    /// Each model that has less than shows, the first time, with the bytes that all of it takes.
    std::vector<std::pair<Checksum, std::uint64_t>> short_of_room;
  };

  MemoryPlanner(const SizeTable& sizes, bool images_by_range)
      : sizes_{sizes}, images_by_range_{images_by_range} {}

  /// Nothing until the next plan, if no entity has wanted this before.
  std::optional<Grant> ask(const Root& root, const DrawableKey& wanted, double pixel_m);
  /// What is not asked for between these two is no longer wanted.
  void begin_review(Checksum checksum);
  void end_review(Checksum checksum);
  void forget(Checksum checksum);

  /// When plan() should next be called.
  [[nodiscard]] Time due(std::uint64_t budget_bytes) const;
  Changes plan(std::uint64_t budget_bytes, Time now);

  [[nodiscard]] bool is_ungranted(Checksum checksum) const;
  /// Whether something that has been asked for has no grant yet, or one that may not hold. Each
  /// decode corrects a size, and with room to spare the next need not wait for a plan.
  [[nodiscard]] bool is_behind() const {
    return has_newcomer_ || (!has_room_to_spare_ && sizes_.revision() != planned_revision_);
  }

 private:
  struct Record {
    ModelDemand demand;
    std::map<DrawableKey, double> asked;  ///< The least pixel since the review began.
    bool has_lacked_room = false;
  };

  [[nodiscard]] std::uint64_t shortfall_bytes(const ModelDemand& demand) const;

  const SizeTable& sizes_;
  bool images_by_range_;
  std::map<Checksum, Record> records_;
  bool has_newcomer_ = false;
  bool has_changed_ = false;
  bool has_room_to_spare_ = false;
  std::uint64_t planned_revision_ = 0;
  std::uint64_t planned_budget_ = 0;
  Time rest_until_ = long_ago;
};

}  // namespace repnet::client
