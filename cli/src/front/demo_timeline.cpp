#include "front/demo_timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "portable/figures.hpp"
#include "repnet/text.hpp"

namespace repnet::cli {
namespace {

using namespace std::chrono_literals;

class Timeline {
 public:
  explicit Timeline(std::span<const Representation> models) : models_{models} {}

  void note(const Event& event) {
    if (const auto* entity = event.as<EntityAnnounced>(); entity != nullptr && entity->checksum) {
      if (!met_.emplace(*entity->checksum, event.time).second) return;
      print(event.time, *entity->checksum, "unknown", "type " + to_string(entity->type));
    } else if (const auto* change = event.as<DrawableChanged>()) {
      note_drawable(*change->drawable, event.time);
    } else if (const auto* complete = event.as<RepresentationComplete>()) {
      const Root& root = complete->root;
      complete_.insert(root.checksum());
      print(event.time, root.checksum(), "complete",
            detail(root.total_bytes(), root.description().states.front().levels.front()));
    }
  }

  [[nodiscard]] bool is_finished() const { return complete_.size() == models_.size(); }

 private:
  static std::string detail(std::uint64_t bytes, const Level& level) {
    return fmt::format("{:>8}, {:>5} triangles", format_bytes(bytes), level.triangles);
  }

  [[nodiscard]] const Representation& model(Checksum checksum) const {
    return *std::ranges::find(models_, checksum, &Representation::checksum);
  }

  void note_drawable(const Drawable& drawable, Time time) {
    const Checksum checksum = drawable.root.checksum();
    if (!drawn_.insert(checksum).second) return;
    print(time, checksum, "first picture",
          detail(first_picture_bytes(model(checksum), drawable.state),
                 drawable.description().states[drawable.state].levels[drawable.level]));
  }

  /// Each time counts from the vehicle's first update.
  void print(Time time, Checksum checksum, std::string_view stage, std::string_view words) const {
    fmt::print("  {:7.1f} ms  {:<19}{:<15}{}\n", 1000 * to_seconds(time - met_.at(checksum)),
               model(checksum).description().name, stage, words);
  }

  std::span<const Representation> models_;
  std::map<Checksum, Time> met_;
  std::set<Checksum> drawn_;
  std::set<Checksum> complete_;
};

}  // namespace

Result<> print_timeline(Client& client, std::span<const Representation> models) {
  Timeline timeline{models};
  const Time deadline = Clock::now() + 120s;
  while (!timeline.is_finished() && Clock::now() < deadline) {
    client.wait(100ms);
    for (const Event& event : client.poll()) timeline.note(event);
  }
  if (timeline.is_finished()) return {};
  return Error{Errc::network, to_string(*client.network().dis), "the vehicles did not arrive",
               "check that no firewall drops UDP broadcasts on loopback"};
}

}  // namespace repnet::cli
