#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "repnet/client_options.hpp"
#include "repnet/log.hpp"
#include "repnet/representation.hpp"

namespace repnet::mirror {

/// A model for an entity type, which need not be a type of the model's own description.
struct Match {
  enum class Kind : std::uint8_t {
    named,     ///< An entity of the type names it by its checksum.
    exact,     ///< A server or a host gives it for the type.
    stand_in,  ///< It is for a similar type.
  };

  Checksum checksum;
  Kind kind = Kind::exact;

  bool operator==(const Match&) const = default;
};

using Rows = std::map<EntityType, Match>;
/// The types that are to have rows, and the matches for each, best first.
using Candidates = std::map<EntityType, std::vector<Match>>;

/// Whether the program is to stop. It is asked from any thread.
using StopCheck = std::function<bool()>;

/// What a mirror follows.
class Source {
 public:
  virtual ~Source() = default;

  /// Never waits for news. `listed` is what the folder lists now.
  [[nodiscard]] virtual Candidates candidates(const Rows& listed, Time now) = 0;

  /// Nothing unless fetch() can be called for it yet.
  [[nodiscard]] virtual std::optional<Root> root_of(Checksum checksum) = 0;
  virtual Result<Representation> fetch(const Root& root) = 0;

  /// Whether the latest candidates are the last.
  [[nodiscard]] virtual bool has_ended() const = 0;
  /// Fails if the latest candidates may lack some, for a reason that has been logged.
  virtual Result<> outcome() const = 0;
};

/// The types of the entities of an exercise, of their stores and of their guises. A type keeps its
/// row after its entities have gone. It ends with the replay, if there is one.
/// @pre The options have a cache.
Result<std::unique_ptr<Source>> follow_exercise(ClientOptions options, Log log);

/// The types that a server or a registry has `dis-` tags for. With no interval it is read once.
Result<std::unique_ptr<Source>> follow_catalogue(const RegistryOptions& server,
                                                 std::optional<Duration> interval,
                                                 const Limits& limits, Log log, StopCheck is_over);

}  // namespace repnet::mirror
