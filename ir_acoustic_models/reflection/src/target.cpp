#include "repnet/reflection/target.hpp"

#include <algorithm>
#include <atomic>
#include <complex>
#include <future>
#include <glm/geometric.hpp>
#include <numbers>
#include <thread>

#include "facets.hpp"
#include "repnet/try.hpp"

namespace repnet::reflection {
namespace {

using Complex = std::complex<double>;

/// Patches are no longer than the side of a square of this share of the surface. It sets how
/// finely shadows and corners are resolved, whatever the size of the mesh's own triangles.
constexpr double patch_share = 1.0 / 6000;
/// A beam that grazes a face spreads far beyond it, so it is dropped.
constexpr double least_cosine = 0.1;

struct Patch {
  Triangle corners;
  double area = 0;
  const Facet* facet = nullptr;
};

/// Halves the longest side until it is short enough, or the patch is too thin to matter.
void cut(Patch patch, double longest_m, std::vector<Patch>& patches) {
  auto& [a, b, c] = patch.corners;
  while (glm::distance(a, b) < std::max(glm::distance(b, c), glm::distance(c, a))) {
    std::ranges::rotate(patch.corners, patch.corners.begin() + 1);
  }
  if (glm::distance(a, b) <= longest_m || patch.area < longest_m * longest_m / 16) {
    return patches.push_back(patch);
  }
  const glm::dvec3 middle = (a + b) / 2.0;
  cut({{a, middle, c}, patch.area / 2, patch.facet}, longest_m, patches);
  cut({{middle, b, c}, patch.area / 2, patch.facet}, longest_m, patches);
}

std::vector<Patch> make_patches(std::span<const Facet> facets) {
  double surface_m2 = 0;
  for (const Facet& facet : facets) surface_m2 += facet.area;
  std::vector<Patch> patches;
  for (const Facet& facet : facets) {
    if (facet.reflectance == 0 || !facet.has_front) continue;
    cut({facet.corners, facet.area, &facet}, std::sqrt(patch_share * surface_m2), patches);
  }
  return patches;
}

/// The mean of exp(j phase) over a triangle, from the phases at its corners. It is a second divided
/// difference, arranged to stay exact where they coincide.
Complex mean_phasor(glm::dvec3 phases) {
  std::sort(&phases[0], &phases[0] + 3);
  const double spread = phases[2] - phases[0];
  if (spread < 1e-4) return std::polar(1.0, (phases[0] + phases[1] + phases[2]) / 3);
  const auto along_side = [](double from, double to) {
    const double half = (to - from) / 2;
    return std::polar(1.0, from + half) * (half > 0 ? std::sin(half) / half : 1);
  };
  const Complex difference = along_side(phases[1], phases[2]) - along_side(phases[0], phases[1]);
  return Complex{difference.imag(), -difference.real()} * (2 / spread);
}

/// Sums the echo from one aspect, at each wavenumber.
class Echo {
 public:
  Echo(const Facets& facets, std::span<const double> wavenumbers, const Aspect& aspect)
      : facets_{facets},
        wavenumbers_{wavenumbers},
        to_source_{aspect.direction()},
        sums_(wavenumbers.size()) {}

  void illuminate(const Patch& patch, unsigned bounces) {
    const double facing = glm::dot(patch.facet->normal, to_source_);
    if (facing == 0 || (facing < 0 && !patch.facet->has_back)) return;
    Beam beam{.footprint = patch.corners,
              .normal = facing > 0 ? patch.facet->normal : -patch.facet->normal,
              .direction = -to_source_,
              .strength = patch.facet->reflectance * patch.area * std::abs(facing)};
    if (!facets_.is_clear(centre_of(beam.footprint), beam.normal, to_source_)) return;
    for (int i = 0; i < 3; ++i) beam.paths[i] = -glm::dot(beam.footprint[i], to_source_);
    radiate(beam, 1);

    for (unsigned bounce = 2; bounce <= bounces && reflect(beam); ++bounce) {
      const double leaving = glm::dot(beam.normal, to_source_);
      if (leaving <= 0 || !facets_.is_clear(centre_of(beam.footprint), beam.normal, to_source_))
        continue;
      // Kirchhoff's obliquity factor, for each unit of the beam's cross-section.
      radiate(beam, (1 - leaving / glm::dot(beam.normal, beam.direction)) / 2);
    }
  }

  [[nodiscard]] double cross_section(std::size_t frequency) const {
    return std::norm(wavenumbers_[frequency] * sums_[frequency]) / std::numbers::pi;
  }

 private:
  /// A triangular tube of parallel rays, where it meets a surface.
  struct Beam {
    Triangle footprint;
    glm::dvec3 normal{0};     ///< Of the surface, on the lit side.
    glm::dvec3 direction{0};  ///< In which it came.
    double strength = 0;      ///< Its cross-section, times the reflectances so far.
    glm::dvec3 paths{0};      ///< The distance that each corner's ray has come.
  };

  /// Moves the beam on to the plane of the face that its middle ray hits, if there is one.
  bool reflect(Beam& beam) const {
    beam.direction = glm::reflect(beam.direction, beam.normal);
    const Facet* next = facets_.first_hit(centre_of(beam.footprint), beam.normal, beam.direction);
    if (next == nullptr) return false;
    const double closing = glm::dot(next->normal, beam.direction);
    if (std::abs(closing) < least_cosine) return false;
    for (int i = 0; i < 3; ++i) {
      const double distance =
          glm::dot(next->corners[0] - beam.footprint[i], next->normal) / closing;
      beam.footprint[i] += distance * beam.direction;
      beam.paths[i] += distance;
    }
    beam.normal = closing < 0 ? next->normal : -next->normal;
    beam.strength *= next->reflectance;
    return true;
  }

  void radiate(const Beam& beam, double obliquity) {
    glm::dvec3 round_trips = beam.paths;
    for (int i = 0; i < 3; ++i) round_trips[i] -= glm::dot(beam.footprint[i], to_source_);
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      sums_[i] += obliquity * beam.strength * mean_phasor(wavenumbers_[i] * round_trips);
    }
  }

  const Facets& facets_;
  std::span<const double> wavenumbers_;
  glm::dvec3 to_source_;
  std::vector<Complex> sums_;
};

}  // namespace

Result<std::vector<double>> cross_sections(const Mesh& mesh, std::span<const Reflector> reflectors,
                                           const Survey& survey) {
  REPNET_TRY(const Facets facets, Facets::create(mesh, reflectors, survey.kind));
  const std::vector<Patch> patches = make_patches(facets.all());
  const double speed = survey.kind == Kind::radar ? speed_of_light : speed_in_sea_water;
  std::vector<double> wavenumbers = survey.frequencies_hz;
  for (double& wavenumber : wavenumbers) wavenumber *= 2 * std::numbers::pi / speed;

  const std::size_t aspects = survey.aspects.size();
  std::vector<double> results(wavenumbers.size() * aspects);
  std::atomic<std::size_t> next{0};
  const auto work = [&] {
    for (std::size_t aspect = next++; aspect < aspects; aspect = next++) {
      Echo echo{facets, wavenumbers, survey.aspects[aspect]};
      for (const Patch& patch : patches) echo.illuminate(patch, survey.bounces);
      for (std::size_t i = 0; i < wavenumbers.size(); ++i) {
        results[i * aspects + aspect] = echo.cross_section(i);
      }
    }
  };
  const std::size_t threads =
      survey.threads > 0 ? survey.threads : std::thread::hardware_concurrency();
  // Where no thread can be started, a deferred helper finds the work done.
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < std::min(threads, aspects); ++i) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  for (std::future<void>& helper : helpers) helper.get();
  return results;
}

}  // namespace repnet::reflection
