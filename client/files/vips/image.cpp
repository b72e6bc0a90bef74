#include "files/vips/image.hpp"

#include "support/refuse.hpp"

namespace clf::client {

void startVips() {
  // Trouble that matters is an error too, and the rest is about tags that we do not use.
  static const bool started = [] {
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {}, nullptr);
    return VIPS_INIT("clfilter") == 0;
  }();
  checkVips(started);
  vips_cache_set_max(0);
  vips_error_clear();
}

std::string vipsComplaint() {
  const std::string errors = vips_error_buffer();
  return errors.empty() ? "no reason is given" : errors.substr(0, errors.find('\n'));
}

void checkVips(bool succeeded) {
  if (!succeeded) refuse("{}", vipsComplaint());
}

void checkDecoded(bool succeeded) {
  // There is no code for the cause, and sometimes no words either.
  if (!succeeded) refuse("it is truncated, damaged or of a kind that cannot be read ({})", vipsComplaint());
}

Image owned(VipsImage* image) {
  checkVips(image != nullptr);
  return Image(image);
}

std::string textField(const Image& image, const char* name) {
  const char* text = "";
  if (vips_image_get_typeof(image.get(), name) != 0) checkVips(vips_image_get_string(image.get(), name, &text) == 0);
  return text;
}

}  // namespace clf::client
