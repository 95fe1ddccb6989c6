#pragma once

#include <memory>
#include <span>
#include <vector>

#include "repnet/client_options.hpp"
#include "repnet/events.hpp"
#include "repnet/rpr/interactions.hpp"
#include "repnet/traffic.hpp"

namespace repnet {

/// A representation that is on its way.
struct Fetch {
  Checksum checksum;
  std::string name;  ///< Empty, and the sizes 0, until its first picture comes.
  std::uint64_t held_bytes = 0;
  std::uint64_t wanted_bytes = 0;
};

/// For a loading screen. It covers every model that an entity, a prefetch or a load wants.
struct Loading {
  std::uint32_t pending = 0;  ///< Still being looked for, fetched or decoded.
  std::uint32_t ready = 0;
  std::uint32_t unavailable = 0;
  /// Of the models whose first picture has come. More is wanted as more become known.
  std::uint64_t held_bytes = 0;
  std::uint64_t wanted_bytes = 0;
  /// From 0 to 1, with each model counting equally. It is 1 only when nothing is pending.
  double fraction = 1;
};

/// A model to show with no entity: in a menu or a hangar, or as one's own vehicle.
struct ModelRequest {
  std::optional<Checksum> checksum;  ///< Without one, it is found by its type.
  EntityType type;                   ///< It gives the bits their meaning. By default, the model's.
  std::uint32_t appearance = 0;      ///< Chooses its state, switches and livery.
  double range_m = 0;                ///< It gets the level that shows from this far.
  Optics optics;
  bool with_infrared = false;  ///< Fetch its infrared skin and masks too.
};

struct ClientStatus {
  Traffic traffic;
  std::vector<Fetch> fetches;       ///< Of those with no first picture yet, at most 64.
  std::uint64_t decoded_bytes = 0;  ///< What counts against ClientOptions::memory_bytes.
  bool hears_server = false;
  /// In use from memory, because the cache's disk has refused them. Each has had a Warning.
  std::vector<Checksum> unwritten;
  std::uint64_t decodes = 0;         ///< Of levels other than first pictures.
  std::uint64_t unused_decodes = 0;  ///< Those of them that no entity wanted once they were done.
  Loading loading;                   ///< See Client::loading().
  std::uint64_t calls_counted = 0;   ///< The calls of prefetch() and load() that `loading` covers.
};

/// An image generator's view of an exercise: the entities, and the best model for each. The
/// network, the disk and decoding are on threads of its own. Use it from one thread at a time.
///
///     auto client = repnet::Client::open({.cache = "models"});
///     while (drawing) {
///       client->poll();
///       for (const repnet::Entity& entity : client->entities()) draw(entity);
///     }
class Client {
 public:
  static Result<Client> open(const ClientOptions& options);
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  /// Finishes the writes to the cache.
  ~Client();

  /// Brings entities() and status() up to date, and returns what has happened since the last
  /// call. It never waits. Nothing else changes what they return, so views of all three are
  /// valid until the next call.
  std::span<const Event> poll();

  /// Sleeps until poll() would have an event, or for `timeout`. For programs with no frame loop.
  void wait(Duration timeout) const;

  [[nodiscard]] std::span<const Entity> entities() const noexcept;
  [[nodiscard]] const Entity* find(const dis::EntityId& id) const noexcept;
  [[nodiscard]] const ClientStatus& status() const noexcept;
  /// The options, with the default addresses filled in.
  [[nodiscard]] const NetworkOptions& network() const noexcept;

  /// Each entity gets the finest level that any viewpoint can resolve. With none, as at first,
  /// each gets its finest visual level. Cheap enough to call every frame.
  void set_viewpoints(std::span<const Viewpoint> viewpoints);

  /// Replaces ClientOptions::trust. Models that the new keys did not sign stop being drawn, each
  /// with a Warning, and those that were refused are asked for again. If a key cannot be read, the
  /// old ones stay. No paths means that anyone is trusted. This reads files.
  Result<> set_trust(std::span<const std::filesystem::path> keys);

  /// The drawable as a glTF binary, for an engine's own importer: see to_webp_glb(). Its images are
  /// at their stored size. This reads the cache, so call it off the frame thread; any will do.
  [[nodiscard]] Result<Bytes> glb(const Drawable& drawable) const;

  /// Fetches the whole representation for a type now, and keeps it while the client lives. Each
  /// call ends in exactly one RepresentationComplete or Unavailable whose `prefetched` is `type`.
  void prefetch(const EntityType& type);

  /// Fetches and decodes a model as if for an entity that stands at the origin. find() gives that
  /// entity, and DrawableChanged names it, by the ID that this returns, which no host can have. It
  /// is not among entities(), and it stays until remove(). Fails if 65,533 are loaded.
  Result<dis::EntityId> load(const ModelRequest& request);

  /// As of the last poll(), and up to a tenth of a second old. A call of prefetch() or load()
  /// counts as pending at once.
  [[nodiscard]] Loading loading() const noexcept;

  /// For a program with its own DIS, HLA or TENA middleware: adds or updates an entity, which
  /// then stays until remove() or until it is reported as deactivated. A report whose position,
  /// orientation or velocity is not finite is dropped with a Warning. Set NetworkOptions::use_dis
  /// to false.
  void report(EntityReport entity);
  void remove(const dis::EntityId& id);
  /// Each becomes an Event, or a Warning if its position or velocity is not finite.
  void report_fire(const dis::Fire& fire);
  void report_detonation(const dis::Detonation& detonation);

  /// For HLA with the RPR FOM, in place of report(): merges a reflection into what is known of the
  /// object instance of this name. That becomes an entity once its type, its ID and its Spatial
  /// have come. `valid` is when the values held: see rpr::time_of(). The error is of the first
  /// value that was bad, and the others have been taken.
  Result<> reflect_object(const std::string& name, const rpr::Values& attributes, ByteView tag,
                          Time valid = Clock::now());
  void remove_object(const std::string& name);
  /// Nothing until the object has become an entity. Ask its owner again if that lasts.
  [[nodiscard]] std::optional<dis::EntityId> id_of_object(const std::string& name) const;
  /// Takes a WeaponFire or a MunitionDetonation, by the whole name of its class.
  Result<> receive_interaction(std::string_view class_name, const rpr::Values& parameters);

 private:
  struct State;
  explicit Client(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace repnet
