#include "writers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <osg/Texture2D>
#include <osgDB/Registry>
#include <sstream>

#include "repnet/digest.hpp"
#include "repnet/files.hpp"
#include "repnet/try.hpp"

namespace repnet::scene {
namespace {

/// Runs one of OSG's writers into memory. Left to write a file, they miss a full disk.
template <class Write>
Result<Bytes> write_with(const std::string& format, Write write) {
  const osgDB::ReaderWriter* writer =
      osgDB::Registry::instance()->getReaderWriterForExtension(format);
  if (writer == nullptr) {
    return Error{.code = Errc::unsupported,
                 .cause = fmt::format("OpenSceneGraph has no plug-in for .{} files", format),
                 .remedy = "install its plug-ins, or add their folder to OSG_LIBRARY_PATH"};
  }
  std::ostringstream stream;
  if (const osgDB::ReaderWriter::WriteResult result = write(*writer, stream); !result.success()) {
    return Error{.code = Errc::io,
                 .cause = fmt::format("OpenSceneGraph's .{} writer failed: {}", format,
                                      result.statusMessage()),
                 .remedy = "check the space in the temporary folder, or try another format"};
  }
  return to_bytes(as_bytes(stream.view()));
}

class TextureFinder : public osg::NodeVisitor {
 public:
  TextureFinder() : osg::NodeVisitor{TRAVERSE_ALL_CHILDREN} {}

  void apply(osg::Drawable& drawable) override {
    auto* texture = dynamic_cast<osg::Texture2D*>(
        drawable.getOrCreateStateSet()->getTextureAttribute(0, osg::StateAttribute::TEXTURE));
    if (texture != nullptr && std::ranges::count(images, texture->getImage()) == 0) {
      images.push_back(texture->getImage());
    }
  }

  std::vector<osg::Image*> images;
};

/// Old image generators take short ASCII names only. The digest keeps two exports to one folder
/// from overwriting each other's textures.
std::string texture_name(std::string_view stem, std::size_t number, const Bytes& content,
                         bool has_alpha) {
  std::string plain{stem.substr(0, 32)};
  std::ranges::replace_if(plain, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return fmt::format("{}_{}_{:.8}.{}", plain, number, Digest::of(content).hex(),
                     has_alpha ? "rgba" : "rgb");
}

std::size_t read_u16(const Bytes& bytes, std::size_t at) {
  return std::size_t{bytes[at]} << 8 | bytes[at + 1];
}

/// Cuts the folder from each name in the texture palette. The writer's own option for this would
/// also put the attribute files in the working directory. Fails unless the records are whole.
Result<> strip_texture_folders(Bytes& flt) {
  constexpr std::size_t header_bytes = 4;
  constexpr std::size_t texture_palette = 64;
  constexpr std::size_t name_bytes = 200;
  std::size_t at = 0;
  while (at + header_bytes <= flt.size()) {
    const std::size_t length = read_u16(flt, at + 2);
    if (length < header_bytes || at + length > flt.size()) break;
    if (read_u16(flt, at) == texture_palette && length >= header_bytes + name_bytes) {
      const std::span name = std::span{flt}.subspan(at + header_bytes, name_bytes);
      const std::size_t folder_bytes = as_text(name).rfind('/') + 1;
      std::fill(std::shift_left(name.begin(), name.end(), std::ptrdiff_t(folder_bytes)), name.end(),
                0);
    }
    at += length;
  }
  if (at == flt.size()) return {};
  return Error{.code = Errc::io,
               .cause = "OpenSceneGraph's .flt writer stopped short",
               .remedy = "check the space in the temporary folder"};
}

}  // namespace

Result<Draft> to_osgb(const osg::Node& graph) {
  const osg::ref_ptr<osgDB::Options> options = new osgDB::Options{"WriteImageHint=IncludeData"};
  options->setPluginStringData("fileType", "Binary");
  REPNET_TRY(Bytes content, write_with("osgb", [&](const auto& writer, std::ostream& stream) {
               return writer.writeNode(graph, stream, options);
             }));
  return Draft{.content = std::move(content)};
}

Result<Draft> to_openflight(osg::Node& graph, std::string_view stem) {
  REPNET_TRY(const ScratchFolder scratch, ScratchFolder::create());
  TextureFinder finder;
  graph.accept(finder);

  Draft draft;
  for (osg::Image* image : finder.images) {
    REPNET_TRY(Bytes sgi, write_with("rgb", [&](const auto& writer, std::ostream& stream) {
                 return writer.writeImage(*image, stream);
               }));
    std::string name =
        texture_name(stem, draft.beside.size(), sgi, image->getPixelFormat() == GL_RGBA);
    image->setFileName(scratch.path() / name);
    draft.beside.push_back({std::move(name), std::move(sgi)});
  }

  const osg::ref_ptr<osgDB::Options> options =
      new osgDB::Options{fmt::format("tempDir=\"{}\" units=METERS", scratch.path().string())};
  REPNET_TRY(draft.content, write_with("flt", [&](const auto& writer, std::ostream& stream) {
               return writer.writeNode(graph, stream, options);
             }));
  REPNET_CHECK(strip_texture_folders(draft.content));

  for (std::size_t i = 0; i < finder.images.size(); ++i) {
    const std::string name = draft.beside[i].name + ".attr";
    if (Result<Bytes> attributes = read_file(scratch.path() / name)) {
      draft.beside.push_back({name, *std::move(attributes)});
    }
  }
  return draft;
}

}  // namespace repnet::scene
