#include "scene/osg_files.hpp"

#include <fmt/format.h>

#include <osg/ProxyNode>
#include <osg/Version>
#include <osgDB/Registry>
#include <sstream>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "scene/flt_rewrite.hpp"
#include "scene/little_endian.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;
using ReadResult = osgDB::ReaderWriter::ReadResult;

/// Stands between the plug-ins and the file system, with its pseudo-loaders and URLs.
class ReadGuard : public osgDB::ReadFileCallback {
 public:
  ReadGuard(fs::path folder, Workspace& workspace)
      : folder_{std::move(folder)}, workspace_{&workspace} {}

  ReadResult readImage(const std::string& name, const osgDB::Options*) override {
    const osg::ref_ptr<osg::Image> image = new osg::Image;
    image->setFileName(name);
    return image.get();
  }

  ReadResult readNode(const std::string& name, const osgDB::Options*) override {
    const osg::ref_ptr<osg::ProxyNode> proxy = new osg::ProxyNode;
    proxy->setFileName(0, name);
    return proxy.get();
  }

  /// An OpenFlight texture's wrapping and blending are in a side file.
  ReadResult readObject(const std::string& name, const osgDB::Options* options) override {
    if (!name.ends_with(".attr")) return ReadResult::FILE_NOT_FOUND;
    const Result<fs::path> file = workspace_->find(name, folder_);
    const auto* plugin = osgDB::Registry::instance()->getReaderWriterForExtension("attr");
    if (!file || plugin == nullptr || !workspace_->read(*file)) return ReadResult::FILE_NOT_FOUND;
    return plugin->readObject(file->string(), options);
  }

  ReadResult openArchive(const std::string&, osgDB::ReaderWriter::ArchiveStatus, unsigned,
                         const osgDB::Options*) override {
    return ReadResult::FILE_NOT_FOUND;
  }
  ReadResult readHeightField(const std::string&, const osgDB::Options*) override {
    return ReadResult::FILE_NOT_FOUND;
  }
  ReadResult readShader(const std::string&, const osgDB::Options*) override {
    return ReadResult::FILE_NOT_FOUND;
  }
  ReadResult readScript(const std::string&, const osgDB::Options*) override {
    return ReadResult::FILE_NOT_FOUND;
  }

 private:
  fs::path folder_;
  Workspace* workspace_;
};

/// The OpenFlight reader drops a texture that it cannot find, so let it find them all.
class FindEverything : public osgDB::FindFileCallback {
 public:
  std::string findDataFile(const std::string& name, const osgDB::Options*,
                           osgDB::CaseSensitivity) override {
    return name;
  }
};

/// The text readers take a truncated file for a whole one.
bool has_unclosed_brace(std::string_view text) {
  long depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quoted && text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted) {
      depth += (text[i] == '{' ? 1 : 0) - (text[i] == '}' ? 1 : 0);
    }
  }
  // A path that ends in a backslash confuses the count, but leaves the last brace in place.
  return depth > 0 && !text.substr(0, text.find_last_not_of(" \t\n") + 1).ends_with("\n}");
}

/// The readers skip an object of a class that they do not know, and say so only in the log.
class UnknownClassLog : public osg::NotifyHandler {
 public:
  void notify(osg::NotifySeverity, const char* line) override {
    constexpr std::string_view mark = "Unsupported wrapper class ";
    const std::string_view message = line;
    const std::size_t at = message.find(mark);
    if (at != std::string_view::npos) names.insert(to_utf8(trim(message.substr(at + mark.size()))));
  }

  std::set<std::string> names;
};

/// What the first bytes of an .ive or .osgb file say.
struct OsgHeader {
  bool is_compressed = false;
  bool is_newer = false;  ///< Than the library.
};

OsgHeader read_osg_header(ByteView file, std::string_view format) {
  ByteReader reader{file};
  const auto mark = read_little<std::uint32_t>(reader);
  const bool is_little = mark == 0x6C91'0EA1 || mark == 0x0102'0304;
  const auto next = [&] {
    return is_little ? read_little<std::uint32_t>(reader) : reader.read<std::uint32_t>();
  };
  if (format == "ive") {
    constexpr std::uint32_t first_with_compression = 33;
    const std::uint32_t version = next();
    return {.is_compressed = version >= first_with_compression && next() != 0};
  }
  if (format != "osgb" || next() != 0x1AFB'4545) return {};
  next();  // The kind of content.
  const bool is_newer = next() > OPENSCENEGRAPH_SOVERSION;
  constexpr std::uint32_t has_domains = 1;
  for (std::uint32_t left = (next() & has_domains) != 0 ? next() : 0; left > 0 && reader.ok();
       --left) {
    reader.skip(next());
    next();
  }
  return {.is_compressed = as_text(reader.take(next())) != "0" && reader.ok(),
          .is_newer = is_newer};
}

Error unreadable(std::string_view reason) {
  return {.code = Errc::malformed,
          .cause = fmt::format("it is empty, truncated or damaged (OpenSceneGraph: {})", reason),
          .remedy = "copy or export it again, for OpenSceneGraph 3.6 or older"};
}

void warn_of_skipped(const std::set<std::string>& things, std::string_view suffix,
                     const fs::path& file, Workspace& workspace) {
  for (const std::string& thing : things) {
    workspace.warn(loss::dropped_feature, file,
                   fmt::format("its {}{} are not carried", thing, suffix),
                   "remove them, or give --accept dropped_feature");
  }
}

}  // namespace

Result<OsgFile> load_osg_file(const fs::path& file, Workspace& workspace,
                              osg::Referenced* palettes) {
  REPNET_TRY(const Bytes bytes, workspace.read(file));
  std::string format = extension_of(file);
  const osg::ref_ptr<osgDB::Options> options =
      new osgDB::Options{"preserveObject readObjectRecordData preserveNonOsgAttrsAsUserData"};
  options->setUserData(palettes);
  OsgFile loaded;
  if (format == "flt") {
    REPNET_TRY(loaded.flt, outline_flt(bytes));
    warn_of_skipped(loaded.flt->unread, "", file, workspace);
  }
  const bool is_text = format == "osg" || format == "osgt";
  std::string content = is_text ? decode_text(bytes) : std::string{as_text(bytes)};
  if (loaded.flt) content = restate_flt(bytes, loaded.flt->metres_per_unit);
  if (is_text) {
    if (has_unclosed_brace(content)) return unreadable("a brace is never closed");
    format = content.starts_with("#Ascii") ? "osgt" : "osg";
    options->setPluginStringData("fileType", "Ascii");
  }

  const osg::ref_ptr<UnknownClassLog> unknown = new UnknownClassLog;
  osg::setNotifyHandler(unknown);
  osg::setNotifyLevel(osg::WARN);
  osgDB::Registry& registry = *osgDB::Registry::instance();
  const osgDB::ReaderWriter* plugin = registry.getReaderWriterForExtension(format);
  if (plugin == nullptr) {
    return Error{.code = Errc::unsupported,
                 .cause = fmt::format("OpenSceneGraph has no plug-in for .{} files", format),
                 .remedy = "install libopenscenegraph161, or set OSG_LIBRARY_PATH"};
  }
  registry.setFindFileCallback(new FindEverything);
  registry.setReadFileCallback(new ReadGuard{file.parent_path(), workspace});
  std::istringstream stream{std::move(content)};
  ReadResult result = plugin->readNode(stream, options);
  registry.setReadFileCallback(nullptr);
  registry.setFindFileCallback(nullptr);

  loaded.root = result.getNode();
  // A decompressor always reads past the end, and finds truncation by itself.
  const OsgHeader header = read_osg_header(bytes, format);
  const bool overran = !is_text && !loaded.flt && !header.is_compressed && stream.fail();
  if (loaded.root && !overran) {
    warn_of_skipped(unknown->names, " objects", file, workspace);
    return loaded;
  }
  if (header.is_newer || (!overran && !unknown->names.empty())) {
    return Error{
        .code = Errc::unsupported,
        .cause = header.is_newer ? "it was written by a version of OpenSceneGraph later than 3.6"
                                 : fmt::format("OpenSceneGraph does not know the class {} in it",
                                               *unknown->names.begin()),
        .remedy = "export it again, with the standard nodes of OpenSceneGraph 3.6 or older"};
  }
  const std::string_view reason = trim(result.message());
  return unreadable(reason.empty() ? "no whole model" : reason);
}

}  // namespace repnet::convert
