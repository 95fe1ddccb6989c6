#include "repnet/convert/polar_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>

#include "repnet/text.hpp"

namespace repnet::convert {
namespace {

constexpr glm::dvec2 plot_centre{360, 420};
constexpr double radius = 300;
constexpr int ring_db = 10;
constexpr int rings = 7;

glm::dvec2 point(double azimuth_deg, double distance) {
  const double angle = glm::radians(azimuth_deg);
  return plot_centre + distance * glm::dvec2{std::sin(angle), -std::cos(angle)};
}

std::string text_at(const glm::dvec2& place, int size, std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    escaped += c == '<' || c == '>' || c == '&' ? fmt::format("&#{};", int{c}) : std::string{c};
  }
  return fmt::format("<text x='{:.1f}' y='{:.1f}' font-size='{}'>{}</text>\n", place.x,
                     place.y + size / 3.0, size, escaped);
}

}  // namespace

std::string polar_plot(std::span<const double> decibels, std::string_view unit,
                       std::string_view title, std::string_view subtitle) {
  const int rim_db = ring_db * static_cast<int>(std::ceil(std::ranges::max(decibels) / ring_db));
  std::string grid;
  std::string labels =
      text_at({plot_centre.x, 30}, 20, title) + text_at({plot_centre.x, 58}, 14, subtitle);
  for (int ring = 1; ring <= rings; ++ring) {
    const double distance = radius * ring / rings;
    grid += fmt::format("<circle cx='{}' cy='{}' r='{:.1f}'/>\n", plot_centre.x, plot_centre.y,
                        distance);
    labels += text_at(point(15, distance), 12,
                      fmt::format("{} {}", rim_db - (rings - ring) * ring_db, unit));
  }
  for (int azimuth = 0; azimuth < 360; azimuth += 30) {
    const glm::dvec2 end = point(azimuth, radius);
    grid += fmt::format("<path d='M{} {}L{:.1f} {:.1f}'/>\n", plot_centre.x, plot_centre.y, end.x,
                        end.y);
    labels += text_at(point(azimuth, radius + 22), 13,
                      azimuth == 0 ? "ahead" : fmt::format("{}°", azimuth));
  }
  std::string outline;
  for (std::size_t i = 0; i < decibels.size(); ++i) {
    const double share = std::max(0.0, 1 - (rim_db - decibels[i]) / (rings * ring_db));
    const glm::dvec2 place = point(
        360.0 * static_cast<double>(i) / static_cast<double>(decibels.size()), share * radius);
    outline += fmt::format("{:.1f},{:.1f} ", place.x, place.y);
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='770' viewBox='0 0 720 770'>\n"
      "<rect width='720' height='770' fill='white'/>\n"
      "<g fill='none' stroke='#d0d4da'>\n{}</g>\n"
      "<polygon fill='#2a6fb0' fill-opacity='0.15' stroke='#2a6fb0' stroke-linejoin='round' "
      "points='{}'/>\n"
      "<g font-family='sans-serif' text-anchor='middle' fill='#22262c'>\n{}</g>\n</svg>\n",
      grid, outline, labels);
}

}  // namespace repnet::convert
