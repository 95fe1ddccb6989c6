// Times the mixer against the sound that it makes, and a radar table against itself on one thread
// and on ten times the triangles.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <glm/geometric.hpp>
#include <queue>
#include <random>
#include <thread>

#include "repnet/model.hpp"
#include "repnet/reflection/target.hpp"
#include "repnet/rep_file.hpp"
#include "repnet/sound/mixer.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

struct Cost {
  double processor_s = 0;
  double wall_s = 0;
};

template <class Work>
Cost cost_of(Work work) {
  const std::clock_t ticks = std::clock();
  const auto start = std::chrono::steady_clock::now();
  work();
  return {static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC,
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

/// Each voice has a clip of its own, and they are spread over every distance, so that no cache and
/// no idle filter flatters the figure. Each is moved at every block.
double mixer_share_of_a_core(std::size_t voices) {
  constexpr int blocks = 2000;
  std::mt19937 random{1};
  std::uniform_real_distribution<float> any{-1, 1};
  sound::Mixer mixer{voices};
  std::vector<std::pair<sound::Mixer::Voice, sound::Source>> playing;
  for (std::size_t i = 0; i < voices; ++i) {
    std::vector<float> noise(Clip::rate_hz);
    std::ranges::generate(noise, [&] { return any(random); });
    const double distance_m = 400 * std::pow(40, any(random));
    const sound::Source source{
        .position = distance_m * glm::normalize(glm::dvec3{any(random), any(random), 0}),
        .velocity = {20 * any(random), 20 * any(random), 0},
        .pitch = std::exp2(any(random) / 2)};
    const auto clip = std::make_shared<const Clip>(std::move(noise), true);
    playing.emplace_back(*mixer.play(clip, source, sound::Mixer::Onset::earlier), source);
  }
  constexpr double block_s = double{sound::Mixer::block_frames} / Clip::rate_hz;
  std::vector<float> block(2 * sound::Mixer::block_frames);
  const Cost cost = cost_of([&] {
    for (int i = 0; i < blocks; ++i) {
      for (auto& [voice, source] : playing) {
        source.position += source.velocity * block_s;
        mixer.update(voice, source);
      }
      mixer.mix(block);
    }
  });
  return cost.processor_s / (blocks * block_s);
}

/// The same shape in more triangles, by halving the longest sides.
Mesh refined(const Mesh& mesh, std::size_t triangles) {
  using Triangle = std::array<glm::vec3, 3>;
  const auto side = [](const Triangle& one) { return glm::distance(one[0], one[1]); };
  const auto shorter = [&](const Triangle& a, const Triangle& b) { return side(a) < side(b); };
  std::priority_queue<Triangle, std::vector<Triangle>, decltype(shorter)> queue{shorter};
  const auto add = [&](const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
    queue.push(std::max({Triangle{a, b, c}, Triangle{b, c, a}, Triangle{c, a, b}}, shorter));
  };
  for (const Primitive& one : mesh.primitives) {
    const auto corner = [&](std::size_t i) { return one.positions[one.indices[i]]; };
    for (std::size_t i = 0; i < one.indices.size(); i += 3)
      add(corner(i), corner(i + 1), corner(i + 2));
  }
  while (queue.size() < triangles) {
    const auto [a, b, c] = queue.top();
    queue.pop();
    add(a, (a + b) / 2.0F, c);
    add((a + b) / 2.0F, b, c);
  }
  Primitive all;
  for (; !queue.empty(); queue.pop()) {
    for (const glm::vec3& corner : queue.top()) {
      all.indices.push_back(static_cast<std::uint32_t>(all.positions.size()));
      all.positions.push_back(corner);
    }
  }
  return {.materials = {{}}, .primitives = {all}};
}

Result<Cost> table_cost(const Mesh& mesh, unsigned threads) {
  reflection::Survey survey{.frequencies_hz = {10e9}, .threads = threads};
  for (int azimuth = 0; azimuth < 360; ++azimuth) survey.aspects.push_back({1.0 * azimuth, 5});
  Result<std::vector<double>> table = Error{};
  const Cost cost = cost_of([&] { table = reflection::cross_sections(mesh, {}, survey); });
  REPNET_CHECK(table);
  fmt::print("360 aspects, {:>6} triangles, {} of {} cores: {:5.1f} s, {:5.1f} s of processor\n",
             mesh.triangle_count(), threads, std::thread::hardware_concurrency(), cost.wall_s,
             cost.processor_s);
  return cost;
}

Result<> run(const std::filesystem::path& file) {
  constexpr double most_of_a_core = 0.1;
  const double share = mixer_share_of_a_core(256);
  fmt::print("256 moving voices at 48 kHz: {:.1f}% of one core\n", 100 * share);

  REPNET_TRY(const Representation vehicle, read_rep(file));
  REPNET_TRY(const Model model, decode_level(vehicle, vehicle.description().states[0].levels[0]));
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  const Mesh usual = refined(*model.mesh, 30'000);
  REPNET_TRY(const Cost alone, table_cost(usual, 1));
  REPNET_TRY(const Cost together, table_cost(usual, cores));
  REPNET_TRY(const Cost tenfold, table_cost(refined(usual, 10 * usual.triangle_count()), cores));
  fmt::print(
      "All cores are {:.2f} times as fast as one. Ten times the triangles cost {:.1f} times as "
      "much.\n",
      alone.wall_s / together.wall_s, tenfold.processor_s / together.processor_s);

  if (share < most_of_a_core) return {};
  return Error{.cause = "the mixer takes over 10% of a core", .remedy = "profile it"};
}

}  // namespace
}  // namespace repnet

int main(int argc, char** argv) {
  if (argc != 2) {
    fmt::print(stderr, "usage: signatures_bench FILE.rep\n");
    return 2;
  }
  const auto done = repnet::run(argv[1]);
  if (!done) fmt::print(stderr, "signatures_bench: {}\n", done.error().message());
  return done ? 0 : 1;
}
