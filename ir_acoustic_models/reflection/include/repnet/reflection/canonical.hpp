#pragma once

// The closed forms for calibration targets. Lengths are in metres and cross-sections in m², at
// their peaks, for perfect reflectors much larger than the wavelength.

#include <cmath>
#include <complex>
#include <numbers>

namespace repnet::reflection::canonical {

using std::numbers::pi;

[[nodiscard]] constexpr double sphere(double radius) noexcept {
  return pi * radius * radius;
}

[[nodiscard]] constexpr double plate(double area, double wavelength) noexcept {
  return 4 * pi * area * area / (wavelength * wavelength);
}

[[nodiscard]] constexpr double cylinder(double radius, double length, double wavelength) noexcept {
  return 2 * pi * radius * length * length / wavelength;
}

[[nodiscard]] constexpr double dihedral(double face_area, double wavelength) noexcept {
  return 2 * plate(face_area, wavelength);
}

[[nodiscard]] constexpr double triangular_trihedral(double edge, double wavelength) noexcept {
  return plate(edge * edge, wavelength) / 3;
}

[[nodiscard]] constexpr double square_trihedral(double edge, double wavelength) noexcept {
  return 3 * plate(edge * edge, wavelength);
}

/// A fixed, rigid sphere in a fluid, by the modal series. It is exact at small sizes too, where
/// physical optics fails.
/// @pre The sphere is under 100 wavelengths round.
[[nodiscard]] inline double rigid_sphere(double radius, double wavelength) {
  const double wavenumber = 2 * pi / wavelength;
  const double x = wavenumber * radius;
  std::complex<double> sum;
  for (unsigned n = 0; n < static_cast<unsigned>(x) + 20; ++n) {
    const double regular = n / x * std::sph_bessel(n, x) - std::sph_bessel(n + 1, x);
    const double singular = n / x * std::sph_neumann(n, x) - std::sph_neumann(n + 1, x);
    sum += (n % 2 == 0 ? 1.0 : -1.0) * (2 * n + 1) * regular / std::complex{regular, singular};
  }
  return 4 * pi * std::norm(sum / wavenumber);
}

}  // namespace repnet::reflection::canonical
