#include "client/memory_plan.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <queue>

namespace repnet::client {
namespace {

constexpr std::uint32_t least_image_side = 32;
constexpr double incumbent_advantage = 1.5;
/// How much nearer than the nearest another vehicle must come, to take its place.
constexpr double nearest_advantage = 1.25;
/// Stands in for 0, so that errors can still be compared.
constexpr double least_pixel_m = 1e-6;

/// One model's share, while it is being worked out.
class Share {
 public:
  /// One look a level finer, or else all images twice as large.
  struct Step {
    std::optional<std::size_t> look;
    double error = 0;  ///< In pixels, until it is taken.
  };

  Share(ModelDemand& demand, const SizeTable& sizes, MemoryTally& tally)
      : demand_{&demand}, sizes_{&sizes}, tally_{&tally}, pixel_m_{demand.pixel_m()} {
    looks_.reserve(demand.looks.size());
    for (auto& [wanted, look] : demand.looks)
      looks_.push_back({wanted, &look, wanted.coarsest(description())});
    count();
  }

  [[nodiscard]] double pixel_m() const { return pixel_m_; }
  [[nodiscard]] bool was_nearest() const { return demand_->is_nearest; }

  void grant_all() {
    for (Look& look : looks_) look.level = look.wanted.level;
    side_ = wanted_side();
    count();
  }

  void texture_all(std::uint64_t budget) {
    for (std::size_t i = 0; i < looks_.size(); ++i) {
      if (looks_[i].level > looks_[i].wanted.level) take({i}, budget);
    }
  }

  void double_images_up_to(std::uint32_t side, std::uint64_t budget) {
    if (side_ < std::min(side, wanted_side()) && !is_side_final_) take({}, budget);
  }

  /// The step that would mend the worst error, if one is left.
  [[nodiscard]] std::optional<Step> next_step() const {
    std::optional<Step> worst;
    const auto consider = [&worst](std::optional<std::size_t> look, double error, bool was_taken) {
      if (was_taken) error *= incumbent_advantage;
      if (!worst || error > worst->error) worst = Step{look, error};
    };
    for (std::size_t i = 0; i < looks_.size(); ++i) {
      const Look& look = looks_[i];
      const double pixel_m = std::max(look.demand->pixel_m, least_pixel_m);
      if (look.level > look.wanted.level && !look.is_final) {
        consider(i, look.wanted.levels(description())[look.level].error_m / pixel_m,
                 look.demand->granted_level.value_or(look.level) < look.level);
      }
      if (look.is_reduced && side_ < wanted_side() && !is_side_final_) {
        consider(std::nullopt, image_side_for(description(), pixel_m) / side_,
                 demand_->granted_side > side_);
      }
    }
    return worst;
  }

  /// Whether the step only keeps images that are larger than can show.
  [[nodiscard]] bool is_luxury(const Step& step) const {
    return !step.look && side_ >= demand_->needed_side;
  }

  /// A step that does not fit is not offered again.
  void take(const Step& step, std::uint64_t budget) {
    const std::uint64_t before = tally_->bytes();
    if (step.look) --looks_[*step.look].level;
    if (!step.look) side_ *= 2;
    count();
    if (tally_->bytes() <= std::max(budget, before)) return;
    if (step.look) ++looks_[*step.look].level;
    if (!step.look) side_ /= 2;
    (step.look ? looks_[*step.look].is_final : is_side_final_) = true;
    count();
  }

  void commit(bool is_nearest) const {
    for (const Look& look : looks_) look.demand->granted_level = look.level;
    demand_->granted_side = side_;
    demand_->is_nearest = is_nearest;
  }

 private:
  struct Look {
    DrawableKey wanted;
    ModelDemand::Look* demand;
    std::size_t level;
    Footprint footprint;
    bool is_reduced = false;
    bool is_final = false;
  };

  [[nodiscard]] const Description& description() const { return demand_->root.description(); }

  /// Images that have been decoded are kept while there is room, though the vehicle moves away.
  [[nodiscard]] std::uint32_t wanted_side() const {
    return std::max(demand_->needed_side, demand_->granted_side);
  }

  void count() {
    for (Look& look : looks_) {
      const DrawableKey key =
          sizes_->reduced(demand_->root, look.wanted.at_level(look.level, description()), side_);
      look.is_reduced = key.max_image_side > 0;
      tally_->remove(std::exchange(look.footprint, sizes_->footprint(demand_->root, key)));
      tally_->add(look.footprint);
    }
  }

  ModelDemand* demand_;
  const SizeTable* sizes_;
  MemoryTally* tally_;
  double pixel_m_;
  std::vector<Look> looks_;
  std::uint32_t side_ = least_image_side;
  bool is_side_final_ = false;
};

/// Nearest first.
std::vector<Share> least_shares(std::span<ModelDemand* const> models, const SizeTable& sizes,
                                MemoryTally& tally) {
  std::vector<Share> shares;
  shares.reserve(models.size());
  for (ModelDemand* model : models) shares.emplace_back(*model, sizes, tally);
  std::ranges::stable_sort(shares, {}, [](const Share& share) {
    return share.pixel_m() / (share.was_nearest() ? nearest_advantage : 1);
  });
  return shares;
}

void share_out(std::span<Share> shares, std::uint64_t budget) {
  for (Share& share : shares) share.texture_all(budget);
  for (std::uint32_t side = 2 * least_image_side; side <= modest_image_side; side *= 2) {
    for (Share& share : shares) share.double_images_up_to(side, budget);
  }

  Share& nearest = shares.front();
  while (const auto step = nearest.pixel_m() > 0 ? nearest.next_step() : std::nullopt) {
    if (nearest.is_luxury(*step)) break;
    nearest.take(*step, budget);
  }

  std::priority_queue<std::pair<double, Share*>> worst;
  const auto offer = [&worst](Share& share) {
    if (const auto step = share.next_step()) worst.emplace(step->error, &share);
  };
  std::ranges::for_each(shares, offer);
  while (!worst.empty()) {
    Share& share = *worst.top().second;
    worst.pop();
    if (const auto step = share.next_step()) share.take(*step, budget);
    offer(share);
  }
}

}  // namespace

double ModelDemand::pixel_m() const {
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [wanted, look] : looks) least = std::min(least, look.pixel_m);
  return least;
}

double image_side_for(const Description& description, double pixel_m) {
  // An atlas of a vehicle's whole skin is about twice as wide as the vehicle is long.
  return 2 * glm::length(glm::dvec3{description.bounds.size()}) / std::max(pixel_m, least_pixel_m);
}

double screen_error(const Description& description, const DrawableKey& key, double pixel_m) {
  const double of_shape =
      key.levels(description)[key.level].error_m / std::max(pixel_m, least_pixel_m);
  if (key.max_image_side == 0) return of_shape;
  return std::max(of_shape, image_side_for(description, pixel_m) / key.max_image_side);
}

std::uint64_t plan_memory(std::span<ModelDemand* const> models, const SizeTable& sizes,
                          std::uint64_t budget_bytes) {
  MemoryTally tally;
  std::vector<Share> shares = least_shares(models, sizes, tally);
  std::ranges::for_each(shares, &Share::grant_all);
  const std::uint64_t wanted_bytes = tally.bytes();
  if (wanted_bytes > budget_bytes) {
    tally = {};
    shares = least_shares(models, sizes, tally);
    share_out(shares, budget_bytes);
  }
  for (const Share& share : shares) share.commit(&share == shares.data() && share.pixel_m() > 0);
  return wanted_bytes;
}

}  // namespace repnet::client
