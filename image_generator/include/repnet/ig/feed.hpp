#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "repnet/client.hpp"
#include "repnet/representation.hpp"

namespace repnet::ig {

/// What there is to draw in one frame. Its views last until the next poll().
struct Situation {
  std::span<const Entity> entities;
  std::span<const Fetch> fetches;
  std::string heading;   ///< One line on where the entities come from.
  double speed = 1;      ///< The entities' seconds in each of ours.
  bool is_over = false;  ///< No more news will come.
  std::span<const Event> events;
};

/// Where a viewer gets its entities.
class Feed {
 public:
  virtual ~Feed() = default;

  /// `viewpoint` is the last frame's, if that showed anything.
  virtual Situation poll(const std::optional<Viewpoint>& viewpoint, Time now) = 0;

  /// Gets the keys that the viewer has no use for.
  virtual void on_key(char /*key*/) {}
  [[nodiscard]] virtual std::string key_help() const { return {}; }
};

/// Is told of trouble that does not stop the viewer.
using Warn = std::function<void(const Error&)>;

/// A live exercise, or a replayed one.
Result<std::unique_ptr<Feed>> open_exercise(const ClientOptions& options, Warn warn);

inline constexpr dis::EntityId showroom_entity{1, 1, 1};

/// One vehicle standing still, with keys that step through its states, levels and appearances and
/// move its parts. It opens no socket.
Result<std::unique_ptr<Feed>> open_showroom(Representation representation, const Limits& limits,
                                            Warn warn);

}  // namespace repnet::ig
