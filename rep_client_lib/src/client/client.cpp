#include "repnet/client.hpp"

#include "client/client_node.hpp"
#include "client/remote_objects.hpp"
#include "repnet/detail/catching.hpp"
#include "repnet/lan/driver.hpp"
#include "repnet/plain_glb.hpp"
#include "repnet/try.hpp"

namespace repnet {

struct Client::State {
  State(std::unique_ptr<lan::Driver> opened, const ClientOptions& options,
        client::ClientFiles files)
      : upstream{files.sources.upstream},
        driver{std::move(opened)},
        node{*driver, {driver->network(), options.limits}, options, std::move(files), mailbox},
        objects{options.network.numbering, options.limits} {
    constexpr std::uint64_t large_exercise = 1 << 14;
    mailbox.reserve(std::min(large_exercise, options.limits.entities));
    driver->start(node);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    if (upstream) upstream->cancel();
    driver->stop();
  }

  Result<> apply(client::RemoteObjects::Changes changes) {
    driver->post(
        [this, removed = changes.removed, reports = std::move(changes.reports)](Time now) mutable {
          if (removed) node.entities().remove(*removed, false, now);
          for (EntityReport& report : reports) node.entities().on_report(std::move(report), now);
        });
    return std::move(changes.outcome);
  }

  client::Mailbox mailbox;
  std::shared_ptr<Upstream> upstream;
  std::unique_ptr<lan::Driver> driver;
  client::ClientNode node;
  client::RemoteObjects objects;
  std::uint64_t calls = 0;  ///< Of prefetch() and load().
};

Client::Client(std::unique_ptr<State> state) : state_{std::move(state)} {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

Result<Client> Client::open(const ClientOptions& options) {
  return catching([&]() -> Result<Client> {
    REPNET_TRY(std::unique_ptr<lan::Driver> driver, lan::Driver::open(options.network));
    REPNET_TRY(client::ClientFiles files, client::ClientFiles::open(options));
    return Client{std::make_unique<State>(std::move(driver), options, std::move(files))};
  });
}

std::span<const Event> Client::poll() {
  return state_->mailbox.collect();
}

void Client::wait(Duration timeout) const {
  state_->mailbox.wait(timeout);
}

std::span<const Entity> Client::entities() const noexcept {
  return state_->mailbox.entities();
}

const Entity* Client::find(const dis::EntityId& id) const noexcept {
  return state_->mailbox.find(id);
}

const ClientStatus& Client::status() const noexcept {
  return state_->mailbox.status();
}

const NetworkOptions& Client::network() const noexcept {
  return state_->driver->network();
}

void Client::set_viewpoints(std::span<const Viewpoint> viewpoints) {
  state_->driver->post(
      [&node = state_->node, copy = std::vector(viewpoints.begin(), viewpoints.end())](Time) {
        node.model_manager().set_viewpoints(copy);
      });
}

Result<> Client::set_trust(std::span<const std::filesystem::path> keys) {
  REPNET_TRY(const Trust trust, Trust::read(keys));
  if (state_->upstream) state_->upstream->set_trust(trust);
  state_->driver->post(
      [&node = state_->node, trust](Time now) { node.model_manager().set_trust(trust, now); });
  return {};
}

Result<Bytes> Client::glb(const Drawable& drawable) const {
  const Description& description = drawable.description();
  const auto read = [&](const std::vector<BlobIndex>& indices) -> Result<std::vector<Blob>> {
    std::vector<Blob> blobs;
    for (const BlobIndex index : indices) {
      REPNET_TRY(Blob blob, state_->node.blobs().get(description.blobs[at(index)].digest));
      blobs.push_back(std::move(blob));
    }
    return blobs;
  };
  return catching([&]() -> Result<Bytes> {
    const Composition composition = client::DrawableKey::of(drawable).composition(description);
    CodedImages images;
    REPNET_TRY(images.textures, read(composition.textures()));
    if (!drawable.model.maps.empty()) {
      REPNET_TRY(images.maps, read(composition.maps()));
    }
    return to_webp_glb(*drawable.model.mesh, images, description.parts, description.name,
                       {.stations = description.stations});
  });
}

Result<dis::EntityId> Client::load(const ModelRequest& request) {
  if (!(request.range_m >= 0) || (!request.checksum && request.type == EntityType{})) {
    return Error{.cause = "the request names no model, or its range is not a distance",
                 .remedy = "give a checksum or a type, and a range of 0 or more"};
  }
  const std::optional<dis::EntityId> id = state_->mailbox.unused_load_id();
  if (!id) {
    return Error{.code = Errc::limit_exceeded,
                 .cause = "too many models are loaded",
                 .remedy = "remove each one when it is no longer shown"};
  }
  state_->mailbox.add_loaded(client::LoadedModels::entity_for(*id, request));
  ++state_->calls;
  state_->driver->post([&node = state_->node, id, request](Time now) {
    node.loaded_models().load(*id, request, now);
  });
  return *id;
}

Loading Client::loading() const noexcept {
  Loading loading = status().loading;
  const auto uncounted = static_cast<std::uint32_t>(state_->calls - status().calls_counted);
  if (uncounted == 0) return loading;
  const double counted = loading.pending + loading.ready + loading.unavailable;
  loading.pending += uncounted;
  loading.fraction *= counted / (counted + uncounted);
  return loading;
}

void Client::prefetch(const EntityType& type) {
  ++state_->calls;
  state_->driver->post(
      [&node = state_->node, type](Time now) { node.model_manager().prefetch(type, now); });
}

void Client::report(EntityReport entity) {
  state_->driver->post([&node = state_->node, entity = std::move(entity)](Time now) mutable {
    node.entities().on_report(std::move(entity), now);
  });
}

void Client::remove(const dis::EntityId& id) {
  state_->driver->post(
      [&node = state_->node, id, is_loaded = state_->mailbox.remove_loaded(id)](Time now) {
        is_loaded ? node.loaded_models().unload(id, now) : node.entities().remove(id, false, now);
      });
}

void Client::report_fire(const dis::Fire& fire) {
  state_->driver->post(
      [&node = state_->node, fire](Time now) { node.entities().on_shot(fire, now); });
}

void Client::report_detonation(const dis::Detonation& detonation) {
  state_->driver->post(
      [&node = state_->node, detonation](Time now) { node.entities().on_shot(detonation, now); });
}

Result<> Client::reflect_object(const std::string& name, const rpr::Values& attributes,
                                ByteView tag, Time valid) {
  return state_->apply(state_->objects.reflect(name, attributes, tag, valid));
}

void Client::remove_object(const std::string& name) {
  static_cast<void>(state_->apply(state_->objects.remove(name)));
}

std::optional<dis::EntityId> Client::id_of_object(const std::string& name) const {
  return state_->objects.id_of(name);
}

Result<> Client::receive_interaction(std::string_view class_name, const rpr::Values& parameters) {
  const std::string& fire_class = rpr::weapon_fire_class().name;
  const std::string& detonation_class = rpr::munition_detonation_class().name;
  if (class_name == fire_class) {
    REPNET_TRY(const rpr::WeaponFire fire, rpr::decode_fire(parameters));
    report_fire(state_->objects.with_ids(fire));
  } else if (class_name == detonation_class) {
    REPNET_TRY(const rpr::MunitionDetonation detonation, rpr::decode_detonation(parameters));
    report_detonation(state_->objects.with_ids(detonation));
  } else {
    return Error{Errc::unsupported, std::string{class_name}, "repnet takes no such interaction",
                 "give " + fire_class + " or " + detonation_class};
  }
  return {};
}

}  // namespace repnet
