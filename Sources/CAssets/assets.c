#include "assets.h"

static const struct {
  const char *name;
  const unsigned char *text;
} assets[] = {
  {"siri", (const unsigned char[]){
#embed "../../assets/scenes/siri.json"
  , 0}},
  {"sine", (const unsigned char[]){
#embed "../../assets/scenes/sine.json"
  , 0}},
  {"tapered", (const unsigned char[]){
#embed "../../assets/scenes/tapered.json"
  , 0}},
  {"spirograph", (const unsigned char[]){
#embed "../../assets/scenes/spirograph.json"
  , 0}},
  {"classic", (const unsigned char[]){
#embed "../../assets/scenes/classic.json"
  , 0}},
  {"ribbons", (const unsigned char[]){
#embed "../../assets/scenes/ribbons.json"
  , 0}},
  {"ring", (const unsigned char[]){
#embed "../../assets/scenes/ring.json"
  , 0}},
  {"silk", (const unsigned char[]){
#embed "../../assets/scenes/silk.json"
  , 0}},
  {"aurora", (const unsigned char[]){
#embed "../../assets/scenes/aurora.json"
  , 0}},
  {"ridges", (const unsigned char[]){
#embed "../../assets/scenes/ridges.json"
  , 0}},
  {"tide", (const unsigned char[]){
#embed "../../assets/scenes/tide.json"
  , 0}},
  {"globe", (const unsigned char[]){
#embed "../../assets/scenes/globe.json"
  , 0}},
  {"epitrochoid", (const unsigned char[]){
#embed "../../assets/scenes/epitrochoid.json"
  , 0}},
  {"pen", (const unsigned char[]){
#embed "../../assets/scenes/pen.json"
  , 0}},
  {"harmonograph", (const unsigned char[]){
#embed "../../assets/scenes/harmonograph.json"
  , 0}},
  {"mandala", (const unsigned char[]){
#embed "../../assets/scenes/mandala.json"
  , 0}},
  {"comets", (const unsigned char[]){
#embed "../../assets/scenes/comets.json"
  , 0}},
  {"tunnel", (const unsigned char[]){
#embed "../../assets/scenes/tunnel.json"
  , 0}},
  {"voice", (const unsigned char[]){
#embed "../../assets/scenes/voice.json"
  , 0}},
  {"scope", (const unsigned char[]){
#embed "../../assets/scenes/scope.json"
  , 0}},
  {"xy", (const unsigned char[]){
#embed "../../assets/scenes/xy.json"
  , 0}},
  {"spectrum", (const unsigned char[]){
#embed "../../assets/scenes/spectrum.json"
  , 0}},
  {"podcast", (const unsigned char[]){
#embed "../../assets/scenes/podcast.json"
  , 0}},
  {"demo", (const unsigned char[]){
#embed "../../assets/demo.json"
  , 0}},
};

int asset_count(void) { return sizeof assets / sizeof *assets; }
const char *asset_name(int index) { return assets[index].name; }
const char *asset_text(int index) { return (const char *)assets[index].text; }
