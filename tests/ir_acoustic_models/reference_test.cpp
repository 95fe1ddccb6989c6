#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

#include "ir_acoustic_models/targets.hpp"
#include "repnet/infrared/heat.hpp"
#include "repnet/infrared/radiance.hpp"
#include "repnet/reflection/canonical.hpp"
#include "repnet/sound/air.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::test {
namespace {

using namespace infrared;
using namespace reflection;
using nlohmann::json;

constexpr double zero_celsius = 273.15;

/// For tests against the published and independently computed values in the test data.
class Reference : public testing::Test {
 protected:
  void SetUp() override {
    const std::filesystem::path file = shared_path("facts/physics-reference.json");
    REPNET_REQUIRE(std::filesystem::exists(file), "the physics reference: set REPNET_TEST_DATA");
    document_ = json::parse(read_text(file));
  }

  [[nodiscard]] const json& set(const char* field, const char* name) const {
    const json& found = document_.at(field).at(name);
    EXPECT_FALSE(found.at("cases").empty());
    return found;
  }

  static double number(const json& object, const char* key) { return object.at(key); }

  static void expect_close(double actual, double expected, double relative) {
    EXPECT_NEAR(actual, expected, relative * std::abs(expected));
  }

 private:
  json document_;
};

Waveband band_of(const json& one) {
  return {one["band_um"][0], one["band_um"][1]};
}

TEST_F(Reference, BlackbodyRadiance) {
  const json& values = set("infrared", "blackbody_band_radiance");
  for (const json& one : values["cases"]) {
    expect_close(blackbody_radiance(band_of(one), one["T_K"]), one["radiance_W_m2_sr"],
                 values["rel_tol"]);
  }
}

TEST_F(Reference, BlackbodyFractions) {
  const json& values = set("infrared", "blackbody_fraction_below");
  for (const json& one : values["cases"]) {
    EXPECT_NEAR(blackbody_fraction(one["lambda_T_um_K"]), one["fraction"], values["abs_tol"]);
  }
}

TEST_F(Reference, ApparentRadianceAndTemperature) {
  const json& values = set("infrared", "apparent_radiance");
  for (const json& one : values["cases"]) {
    const Path path{1000 * number(one, "range_km"), one["T_air_K"], one["extinction_per_km"]};
    const double radiance = apparent_radiance(
        band_of(one), {one["T_K"], one["emissivity"], one["T_reflected_K"]}, path);
    expect_close(path.transmission(), one["transmission"], values["rel_tol"]);
    expect_close(radiance, one["radiance_W_m2_sr"], values["rel_tol"]);
    expect_close(apparent_temperature_k(band_of(one), radiance), one["apparent_T_K"],
                 values["rel_tol"]);
  }
}

TEST_F(Reference, HeatingAndCoolingAtAnyStep) {
  const json& values = set("infrared", "lumped_temperature");
  const double conductance = values["conductance_W_K"];
  for (const json& one : values["cases"]) {
    const Heating heating{
        .idle_k = static_cast<float>(number(one, "power_W") / conductance),
        .time_constant_s = static_cast<float>(number(values, "capacity_J_K") / conductance)};
    for (const int steps : {1, 1000}) {
      double kelvin = one["T0_K"];
      for (int i = 0; i < steps; ++i) {
        kelvin = temperature_after_k(number(one, "t_s") / steps, kelvin, heating, {.running = true},
                                     {.air_k = values["T_air_K"]});
      }
      EXPECT_NEAR(kelvin, one["T_K"], values["abs_tol_K"]);
    }
  }
}

TEST_F(Reference, AbsorptionByAir) {
  for (const char* name : {"iso_9613_2_table_2", "iso_9613_1_table_1"}) {
    const json& values = set("sound", name);
    const json& tolerance = values["published_tol"];
    for (const json& one : values["cases"]) {
      const sound::Air air{number(one, "T_C") + zero_celsius, one["rh_percent"],
                           values["pressure_kPa"]};
      for (std::size_t i = 0; i < values["exact_Hz"].size(); ++i) {
        const double loss = sound::absorption_db_per_km(values["exact_Hz"][i], air);
        const double published = one["published_dB_km"][i];
        expect_close(loss, one["computed_dB_km"][i], values["computed_rel_tol"]);
        EXPECT_NEAR(
            loss, published,
            std::max(tolerance.value("abs_dB_km", 0.0), number(tolerance, "rel") * published));
      }
    }
  }
}

TEST_F(Reference, SpreadingSpeedAndDoppler) {
  const json& divergence = set("sound", "divergence");
  for (const json& one : divergence["cases"]) {
    EXPECT_NEAR(sound::divergence_db(one["distance_m"]), one["dB"], divergence["abs_tol_dB"]);
  }
  const json& speed = set("sound", "speed");
  for (const json& one : speed["cases"]) {
    expect_close(sound::speed_of_sound({number(one, "T_C") + zero_celsius}), one["m_s"],
                 speed["rel_tol"]);
  }
  const json& doppler = set("sound", "doppler");
  for (const json& one : doppler["cases"]) {
    const double ratio = sound::doppler_ratio(one["source_closing_m_s"],
                                              one["listener_closing_m_s"], doppler["c_m_s"]);
    expect_close(number(doppler, "emitted_Hz") * ratio, one["heard_Hz"], doppler["rel_tol"]);
  }
}

struct Shape {
  double closed_form_m2 = 0;
  Mesh mesh;
  Aspect peak;
  double tolerance_db = 0;
};

Shape shape_of(const json& one, double wavelength) {
  const std::string name = one["shape"];
  const auto radius = one.value("radius_m", 0.0F);
  const double exact_edge = one.value("edge_m", 0.0);
  const auto edge = static_cast<float>(exact_edge);
  const double area = one.value("a_m", 0.0) * one.value("b_m", 0.0);
  const auto side = static_cast<float>(std::sqrt(area));
  const Aspect diagonal = Aspect::of({1, 1, 1});
  if (name == "sphere") return {canonical::sphere(radius), sphere(radius, 128), {23, 11}, 0.5};
  if (name == "plate") return {canonical::plate(area, wavelength), plate(side), {}, 0.5};
  if (name == "cylinder") {
    return {canonical::cylinder(radius, one["length_m"], wavelength),
            cylinder(radius, one["length_m"], 128),
            {17, 0},
            0.5};
  }
  if (name == "dihedral")
    return {canonical::dihedral(area, wavelength), dihedral(side), {-45, 0}, 1};
  if (name == "square_trihedral") {
    return {canonical::square_trihedral(exact_edge, wavelength), trihedral(edge, true), diagonal,
            1};
  }
  return {canonical::triangular_trihedral(exact_edge, wavelength), trihedral(edge, false), diagonal,
          1};
}

TEST_F(Reference, PeakCrossSectionsByFormulaAndFromMeshes) {
  const json& values = set("reflection", "peak_rcs");
  for (const json& one : values["cases"]) {
    SCOPED_TRACE(one.dump());
    const Shape shape = shape_of(one, values["wavelength_m"]);
    expect_close(shape.closed_form_m2, one["m2"], values["rel_tol"]);
    const double dbsm =
        to_decibels(Kind::radar, echo(shape.mesh, shape.peak, values["frequency_Hz"]));
    EXPECT_NEAR(dbsm, one["dBsm"], shape.tolerance_db);
    RecordProperty(one["shape"], std::to_string(dbsm - number(one, "dBsm")));
  }
}

TEST_F(Reference, PublishedCornerReflectors) {
  const json& values = set("reflection", "corner_rcs_published");
  for (const json& one : values["cases"]) {
    const Shape shape = shape_of(one, speed_of_light / number(values, "frequency_Hz"));
    EXPECT_NEAR(to_decibels(Kind::radar, shape.closed_form_m2), one["dBsm"], values["abs_tol_dB"]);
    EXPECT_NEAR(to_decibels(Kind::radar, echo(shape.mesh, shape.peak, values["frequency_Hz"])),
                one["dBsm"], shape.tolerance_db);
  }
}

TEST_F(Reference, PlatePatternFromAMesh) {
  const json& values = set("reflection", "plate_pattern");
  const Mesh mesh = plate(values["a_m"]);
  for (const json& one : values["cases"]) {
    expect_close(echo(mesh, {one["theta_deg"]}, values["frequency_Hz"]), one["m2"],
                 values["rel_tol"]);
  }
  EXPECT_LT(echo(mesh, {values["first_null_deg"]}, values["frequency_Hz"]), 1e-6);
}

TEST_F(Reference, OneFacetOfASolid) {
  const json& values = set("reflection", "single_facet");
  // A mesh holds floats. Sizes and wavelength ten times as great make these corners exact.
  constexpr double scale = 10;
  Mesh mesh{.materials = {{.name = "metal"}, {.name = "absorber"}}};
  Primitive facet{.indices = {0, 1, 2}};
  for (const json& corner : values["vertices_m"]) {
    facet.positions.emplace_back(scale *
                                 glm::dvec3{corner[0].get<double>(), corner[1].get<double>(), 0});
  }
  // The reference facet has one side, so something that does not reflect covers the other.
  mesh.primitives = {facet,
                     {.material = 1,
                      .positions = {{-9, -9, -0.01}, {9, -9, -0.01}, {0, 19, -0.01}},
                      .indices = {0, 2, 1}}};
  for (const json& one : values["cases"]) {
    const double theta = glm::radians(number(one, "theta_deg"));
    const double phi = glm::radians(number(one, "phi_deg"));
    const Aspect aspect = Aspect::of(
        {std::sin(theta) * std::cos(phi), std::sin(theta) * std::sin(phi), std::cos(theta)});
    const double m2 =
        echo(mesh, aspect, number(values, "frequency_Hz") / scale, {{"absorber", 0, 0}});
    expect_close(m2 / (scale * scale), one["m2"], values["rel_tol"]);
  }
}

TEST_F(Reference, TargetStrengthOfLargeSpheres) {
  const json& values = set("reflection", "rigid_sphere_ts_large");
  for (const json& one : values["cases"]) {
    const double radius = one["radius_m"];
    EXPECT_NEAR(to_decibels(Kind::sonar, canonical::sphere(radius)), one["dB"],
                values["abs_tol_dB"]);
    const Survey survey{Kind::sonar, {8 * speed_in_sea_water / radius}, {{23, 11}}};
    const double m2 = must(cross_sections(sphere(one["radius_m"], 64), {}, survey))[0];
    EXPECT_NEAR(to_decibels(Kind::sonar, m2), one["dB"], 0.5);
  }
}

TEST_F(Reference, TargetStrengthOfASmallSphere) {
  const json& values = set("reflection", "rigid_sphere_ts_benchmark");
  for (const json& one : values["cases"]) {
    const double wavelength = number(values, "sound_speed_m_s") / number(one, "frequency_Hz");
    EXPECT_NEAR(to_decibels(Kind::sonar, canonical::rigid_sphere(values["radius_m"], wavelength)),
                one["dB"], values["abs_tol_dB"]);
  }
}

}  // namespace
}  // namespace repnet::test
