// Measures, and runs library simplifiers on, level 0 of a .rep file.
//
//   lod_rivals sloppy FILE.rep TRIANGLES   meshopt_simplifySloppy's result, as OBJ
//   lod_rivals images FILE.rep             the bytes of its textures
//   lod_rivals speed FILE.rep              CPU ms for our whole chain, then for one OSG pass
//   lod_rivals scale FILE.rep COPIES       triangles, CPU ms and peak MB for a chain of that crowd

#include <fmt/format.h>
#include <meshoptimizer.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <osg/Geometry>
#include <osgUtil/Simplifier>
#include <set>
#include <stdexcept>
#include <string>

#include "repnet/lod/chain.hpp"
#include "repnet/lod/clean.hpp"
#include "repnet/model.hpp"
#include "repnet/rep_file.hpp"

namespace {

using namespace repnet;

template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error{result.error().message()};
  return *std::move(result);
}

struct Subject {
  Mesh mesh;
  std::vector<Part> parts;
  std::size_t image_bytes = 0;
};

Subject load(const std::string& path) {
  const Representation representation = must(read_rep(path));
  const Description& description = representation.description();
  const Level& finest = description.states.front().levels.front();
  Subject subject{*must(decode_level(representation, finest)).mesh, description.parts};
  for (const BlobIndex image : std::set(finest.textures.begin(), finest.textures.end())) {
    subject.image_bytes += representation.blob(image).size();
  }
  return subject;
}

/// Positions alone, joined where they are equal: the stock simplifiers' best case.
Primitive weld(const Mesh& mesh) {
  Mesh bare{.materials = {Material{}}};
  for (const Primitive& primitive : mesh.primitives) {
    bare.primitives.push_back({.positions = primitive.positions, .indices = primitive.indices});
  }
  return must(lod::clean(bare)).primitives.front();
}

double cpu_ms(const auto& work) {
  const std::clock_t start = std::clock();
  work();
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double chain_ms(const Subject& subject) {
  return cpu_ms([&] { must(lod::build_chain({&subject.mesh, 1}, subject.parts)); });
}

void print_sloppy(const Primitive& welded, std::size_t triangles) {
  std::vector<std::uint32_t> kept(welded.indices.size());
  kept.resize(meshopt_simplifySloppy(kept.data(), welded.indices.data(), welded.indices.size(),
                                     &welded.positions.front().x, welded.positions.size(),
                                     sizeof(glm::vec3), 3 * triangles, 1, nullptr));
  for (const std::uint32_t index : kept) {
    const glm::vec3& position = welded.positions[index];
    fmt::print("v {} {} {}\n", position.x, position.y, position.z);
  }
  for (std::size_t i = 0; i < kept.size(); i += 3) fmt::print("f {} {} {}\n", i + 1, i + 2, i + 3);
}

void simplify_with_osg(const Primitive& welded) {
  const osg::ref_ptr<osg::Vec3Array> positions = new osg::Vec3Array;
  for (const glm::vec3& p : welded.positions) positions->push_back({p.x, p.y, p.z});
  const osg::ref_ptr<osg::Geometry> geometry = new osg::Geometry;
  geometry->setVertexArray(positions);
  geometry->addPrimitiveSet(
      new osg::DrawElementsUInt{GL_TRIANGLES, welded.indices.begin(), welded.indices.end()});
  osgUtil::Simplifier{0.1}.simplify(*geometry);
}

/// Turn about, so that a busy machine slows both alike.
void print_speed(const Subject& subject) {
  constexpr int runs = 3;
  const Primitive welded = weld(subject.mesh);
  double ours = 0;
  double theirs = 0;
  for (int run = 0; run < runs; ++run) {
    ours += chain_ms(subject) / runs;
    theirs += cpu_ms([&] { simplify_with_osg(welded); }) / runs;
  }
  fmt::print("{:.0f} {:.0f}\n", ours, theirs);
}

/// Copies in a block, each of a slightly different size so that their costs do not tie.
Mesh crowd(const Mesh& mesh, int copies) {
  const int side = static_cast<int>(std::ceil(std::cbrt(copies)));
  const glm::vec3 pitch = 1.5F * mesh.bounds().size();
  Mesh all{.materials = mesh.materials};
  for (int i = 0; i < copies; ++i) {
    const glm::vec3 offset =
        pitch * glm::vec3{glm::ivec3{i % side, i / side % side, i / side / side}};
    const float scale = 1 + 0.3F * static_cast<float>(i) / static_cast<float>(copies);
    for (Primitive primitive : mesh.primitives) {
      for (glm::vec3& position : primitive.positions) position = position * scale + offset;
      all.primitives.push_back(std::move(primitive));
    }
  }
  return all;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words{argv + 1, argv + argc};
  Subject subject = load(words.at(1));
  if (words[0] == "sloppy") {
    print_sloppy(weld(subject.mesh), std::stoul(words.at(2)));
  } else if (words[0] == "images") {
    fmt::print("{}\n", subject.image_bytes);
  } else if (words[0] == "speed") {
    print_speed(subject);
  } else if (words[0] == "scale") {
    const int copies = std::stoi(words.at(2));
    subject.mesh = crowd(subject.mesh, copies);
    const int runs = 1 + 20 / copies;  // A short run alone would be at the mercy of the machine.
    double ms = 0;
    for (int run = 0; run < runs; ++run) ms += chain_ms(subject) / runs;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("{} {:.0f} {}\n", subject.mesh.triangle_count(), ms, usage.ru_maxrss / 1000);
  } else {
    throw std::invalid_argument{"the job is not sloppy, images, speed or scale"};
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "lod_rivals: {}\n", error.what());
  return 1;
}
