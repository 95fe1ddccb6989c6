// The osgDB plug-in through which any OpenSceneGraph program opens a .rep file.

#include <fmt/format.h>

#include <charconv>
#include <osgDB/FileNameUtils>
#include <osgDB/FileUtils>
#include <osgDB/Registry>
#include <sstream>

#include "repnet/rep_file.hpp"
#include "repnet/scene/vehicle_graph.hpp"
#include "repnet/try.hpp"

namespace repnet::scene {
namespace {

/// The option string is shared by all plug-ins, so words that are not ours are passed over.
Result<Selection> parse_options(const osgDB::Options* options) {
  constexpr std::string_view state_key = "state=";
  constexpr std::string_view level_key = "level=";
  Selection selection;
  std::istringstream words{options != nullptr ? options->getOptionString() : ""};
  for (std::string word; words >> word;) {
    if (word.starts_with(state_key)) selection.state = word.substr(state_key.size());
    if (!word.starts_with(level_key)) continue;
    const char* last = word.data() + word.size();
    const auto [end, status] =
        std::from_chars(word.data() + level_key.size(), last, selection.level.emplace());
    if (status != std::errc{} || end != last) {
      return Error{.cause = fmt::format("the option '{}' cannot be used", word),
                   .remedy = "give a whole number, as in level=0"};
    }
  }
  return selection;
}

Result<osg::ref_ptr<osg::Group>> load(const std::string& path, const osgDB::Options* options) {
  REPNET_TRY(const Selection selection, parse_options(options));
  REPNET_TRY(const Representation representation, read_rep(path));
  return make_vehicle_graph(representation, selection);
}

class RepReader : public osgDB::ReaderWriter {
 public:
  RepReader() {
    supportsExtension("rep", "repnet vehicle representation");
    supportsOption("state=<name>", "Load this state alone, with no switch");
    supportsOption("level=<number>", "Load this level alone, with no LOD; 0 is the finest");
  }

  const char* className() const override { return "repnet representation reader"; }

  ReadResult readObject(const std::string& name, const Options* options) const override {
    return readNode(name, options);
  }

  ReadResult readNode(const std::string& name, const Options* options) const override {
    if (!acceptsExtension(osgDB::getLowerCaseFileExtension(name))) {
      return ReadResult::FILE_NOT_HANDLED;
    }
    const std::string path = osgDB::findDataFile(name, options);
    if (path.empty()) return ReadResult::FILE_NOT_FOUND;
    const Result<osg::ref_ptr<osg::Group>> graph = load(path, options).in(path);
    return graph ? ReadResult{graph->get()} : ReadResult{graph.error().message()};
  }
};

const osgDB::RegisterReaderWriterProxy<RepReader> registration;

}  // namespace
}  // namespace repnet::scene
