#include "tags.h"

#include <taglib/aifffile.h>
#include <taglib/apefile.h>
#include <taglib/apetag.h>
#include <taglib/asffile.h>
#include <taglib/attachedpictureframe.h>
#include <taglib/fileref.h>
#include <taglib/flacfile.h>
#include <taglib/id3v2tag.h>
#include <taglib/mp4file.h>
#include <taglib/mpegfile.h>
#include <taglib/synchronizedlyricsframe.h>
#include <taglib/tfilestream.h>
#include <taglib/tpropertymap.h>
#include <taglib/wavfile.h>
#include <taglib/wavpackfile.h>
#include <taglib/xiphcomment.h>

#include <algorithm>
#include <cstdio>

using namespace TagLib;

namespace {

// A WAV's own tags state no encoding. Windows writes Latin-1 there, and ffmpeg UTF-8.
struct InfoText : RIFF::Info::StringHandler {
  String parse(const ByteVector &bytes) const override {
    String text(bytes, String::UTF8);
    return text.isEmpty() ? String(bytes, String::Latin1) : text;
  }
};

ID3v2::Tag *id3_of(File *file) {
  if (auto mpeg = dynamic_cast<MPEG::File *>(file)) return mpeg->ID3v2Tag();
  if (auto flac = dynamic_cast<FLAC::File *>(file)) return flac->ID3v2Tag();
  if (auto wav = dynamic_cast<RIFF::WAV::File *>(file)) return wav->ID3v2Tag();
  return dynamic_cast<ID3v2::Tag *>(file->tag());
}

// Where some pieces begin with a line break, the pieces are words. Otherwise each is a line.
std::string as_lrc(const ID3v2::SynchronizedLyricsFrame::SynchedTextList &pieces) {
  auto breaks = [](const auto &piece) { return piece.text.startsWith("\n") || piece.text.startsWith("\r"); };
  bool areWords = std::any_of(pieces.begin(), pieces.end(), breaks);
  std::string lrc;
  for (const auto &piece : pieces) {
    char time[32];
    snprintf(time, sizeof time, "[%u:%02u.%03u]", piece.time / 60000, piece.time / 1000 % 60, piece.time % 1000);
    std::string text = piece.text.to8Bit(true);
    lrc += (breaks(piece) || !areWords ? "\n" : "") + (time + text.erase(0, text.find_first_not_of("\r\n")));
  }
  return lrc;
}

void read_pictures(File *file, const TagSink *sink) {
  auto give = [&](const ByteVector &bytes, int kind) {
    sink->picture(sink->context, reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size(), kind);
  };
  if (auto id3 = id3_of(file)) {
    for (auto frame : id3->frameList("APIC")) {
      if (auto picture = dynamic_cast<ID3v2::AttachedPictureFrame *>(frame)) give(picture->picture(), picture->type());
    }
  }
  auto flac = dynamic_cast<FLAC::File *>(file);
  if (flac) {
    for (auto picture : flac->pictureList()) give(picture->data(), picture->type());
  }
  if (auto comment = flac ? flac->xiphComment() : dynamic_cast<Ogg::XiphComment *>(file->tag())) {
    for (auto picture : comment->pictureList()) give(picture->data(), picture->type());
  }
  if (auto mp4 = dynamic_cast<MP4::Tag *>(file->tag())) {
    for (const auto &picture : mp4->item("covr").toCoverArtList()) give(picture.data(), 0);
  }
  if (auto asf = dynamic_cast<ASF::Tag *>(file->tag())) {
    for (const auto &each : asf->attribute("WM/Picture")) give(each.toPicture().picture(), each.toPicture().type());
  }
  auto monkey = dynamic_cast<APE::File *>(file);
  auto wavpack = dynamic_cast<WavPack::File *>(file);
  if (auto ape = monkey ? monkey->APETag() : wavpack ? wavpack->APETag() : nullptr) {
    // The picture's name comes before it.
    ByteVector bytes = ape->itemListMap()["COVER ART (FRONT)"].binaryData();
    give(bytes.mid(bytes.find('\0') + 1), 3);
  }
}

void read_file(File *file, const TagSink *sink) {
  if (auto id3 = id3_of(file)) {
    for (auto frame : id3->frameList("SYLT")) {
      auto lyrics = dynamic_cast<ID3v2::SynchronizedLyricsFrame *>(frame);
      if (lyrics && lyrics->timestampFormat() == ID3v2::SynchronizedLyricsFrame::AbsoluteMilliseconds) {
        sink->text(sink->context, "LYRICS", as_lrc(lyrics->synchedText()).c_str());
      }
    }
  }
  for (const auto &property : file->properties()) {
    for (const auto &value : property.second) {
      sink->text(sink->context, property.first.to8Bit(true).c_str(), value.to8Bit(true).c_str());
    }
  }
  if (sink->picture) read_pictures(file, sink);
}

}  // namespace

void read_tags(const char *path, int descriptor, const TagSink *sink) try {
  [[maybe_unused]] static bool isSetUp = (RIFF::Info::Tag::setStringHandler(new InfoText), true);
  // A stream with no name is judged by its content, and the name counts only where that says nothing.
  FileStream unnamed(descriptor, true);
  FileRef byContent(&unnamed, false);
  if (!byContent.isNull()) return read_file(byContent.file(), sink);
  FileStream named(path, true);
  FileRef byName(&named, false);
  if (!byName.isNull()) return read_file(byName.file(), sink);
  // A format that TagLib does not know, such as bare AAC, may still begin with the tag of an MP3.
  named.seek(0);
  if (named.readBlock(3) != "ID3") return;
  MPEG::File tagged(path, false);
  if (tagged.isValid()) read_file(&tagged, sink);
} catch (...) {
  // A damaged tag may ask for more memory than there is, which costs only the tag.
}
