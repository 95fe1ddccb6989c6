// An image generator that meets every model in a warm cache, and moves its camera among them. It
// uses only release 1's API where that has one, so that the same source measures both.
//
// It prints the types that were textured and the CPU seconds that took, the moves after which the
// nearest became sharp and the most CPU seconds that took, the peak resident bytes over the idle
// size as a share of the budget, and the decodes that were never shown, after each of two tours.

#include <algorithm>
#include <array>
#include <ctime>
#include <fstream>
#include <glm/geometric.hpp>
#include <iostream>
#include <thread>

#include "repnet/client.hpp"
#include "repnet/store.hpp"

namespace {

using namespace repnet;
using namespace std::chrono_literals;

constexpr std::uint64_t budget_bytes = 512 << 20;
constexpr auto patience = 10s;

struct Move {
  std::size_t vehicle;
  double range_m;
  /// How long it stays once the nearest is sharp. If absent, until no more is being decoded.
  std::optional<Duration> stay;
};
constexpr std::array unhurried_tour{Move{0, 5}, Move{13, 5}, Move{7, 8}};
/// Each of these comes while other vehicles are still being decoded.
constexpr std::array hurried_tour{Move{19, 5, 0s}, Move{6, 5, 300ms}, Move{12, 8, 100ms},
                                  Move{0, 5}};

double cpu_s() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

double status_bytes(const std::string& field) {
  std::ifstream status{"/proc/self/status"};
  for (std::string word; status >> word && word != field;) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return 1024 * kilobytes;
}

/// Rows of five, 14 m apart.
glm::dvec3 place_of(std::size_t vehicle) {
  const glm::dvec3 cell{0, vehicle % 5, vehicle / 5};
  return glm::dvec3{6378137, 0, 0} + 14.0 * cell;
}

dis::EntityId id_of(std::size_t vehicle) {
  return {1, 1, static_cast<std::uint16_t>(vehicle + 1)};
}

bool is_textured(const Entity& entity) {
  return entity.drawable && !entity.drawable->model.textures.empty();
}

/// It has the level that it resolves, with every image at its full 4,096 pixels.
bool is_sharp(const Entity* entity, double range_m) {
  if (entity == nullptr || !is_textured(*entity)) return false;
  const Description& description = entity->drawable->description();
  const double gap_m = std::max(range_m - glm::length(description.bounds.size()) / 2, 0.0);
  return entity->drawable->level <= choose_level(description.states[0].levels, {}, gap_m) &&
         std::ranges::all_of(entity->drawable->model.textures,
                             [](const auto& image) { return image->width == 4096; });
}

/// Runs frames at 60 Hz. False if time runs out first.
bool run_until(Client& client, Duration limit, const auto& is_done) {
  for (const Time end = Clock::now() + limit; Clock::now() < end;) {
    client.poll();
    if (is_done()) return true;
    std::this_thread::sleep_for(16ms);
  }
  return false;
}

void run_for(Client& client, Duration span) {
  run_until(client, span, [] { return false; });
}

void run_until_idle(Client& client) {
  for (const Time end = Clock::now() + patience; Clock::now() < end;) {
    const double before_s = cpu_s();
    run_for(client, 300ms);
    if (cpu_s() - before_s < 0.03) return;
  }
}

void look_at(Client& client, const Move& move) {
  const Viewpoint camera{place_of(move.vehicle) + glm::dvec3{move.range_m, 0, 0}};
  client.set_viewpoints({&camera, 1});
}

void compress_blocks(auto& options) {
  if constexpr (requires { options.texture_form; }) options.texture_form.block_compression = true;
}

/// The decodes that were never shown, which release 1 does not count.
std::string unused_decodes(const auto& status) {
  if constexpr (requires { status.unused_decodes; }) return std::to_string(status.unused_decodes);
  return "-";
}

struct Sharpening {
  int sharp = 0;
  double longest_cpu_s = 0;

  void tour(Client& client, std::span<const Move> moves) {
    for (const Move& move : moves) {
      const double start_s = cpu_s();
      look_at(client, move);
      const auto is_done = [&] { return is_sharp(client.find(id_of(move.vehicle)), move.range_m); };
      sharp += run_until(client, patience, is_done) ? 1 : 0;
      longest_cpu_s = std::max(longest_cpu_s, cpu_s() - start_s);
      move.stay ? run_for(client, *move.stay) : run_until_idle(client);
    }
  }
};

void measure(Client& client, const std::vector<Checksum>& models) {
  run_for(client, 300ms);
  const double idle_bytes = status_bytes("VmRSS:");

  const double start_s = cpu_s();
  look_at(client, unhurried_tour.front());
  for (std::size_t i = 0; i < models.size(); ++i) {
    EntityReport report{.id = id_of(i), .checksum = models[i]};
    report.motion.pose.position = place_of(i);
    client.report(report);
  }
  const auto textured = [&] { return std::ranges::count_if(client.entities(), is_textured); };
  run_until(client, patience, [&] { return textured() == std::ssize(models); });
  std::cout << textured() << ' ' << cpu_s() - start_s << ' ';

  Sharpening sharpening;
  sharpening.tour(client, unhurried_tour);
  const std::string unused_at_first = unused_decodes(client.status());
  sharpening.tour(client, hurried_tour);
  std::cout << sharpening.sharp << ' ' << sharpening.longest_cpu_s << ' '
            << (status_bytes("VmHWM:") - idle_bytes) / budget_bytes << ' ' << unused_at_first << ' '
            << unused_decodes(client.status()) << '\n';
}

int fail(const Error& error) {
  std::cerr << error.message() << '\n';
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: heavy_client CACHE rgba|blocks\n";
    return 2;
  }
  const Result<Store> store = Store::open(argv[1]);
  if (!store) return fail(store.error());
  Result<std::vector<Checksum>> models = store->list();
  if (!models) return fail(models.error());
  std::ranges::sort(*models);

  ClientOptions options{.cache = argv[1], .memory_bytes = budget_bytes};
  options.network.use_dis = false;
  if (std::string_view{argv[2]} == "blocks") compress_blocks(options);
  Result<Client> client = Client::open(options);
  if (!client) return fail(client.error());
  measure(*client, *models);
}
