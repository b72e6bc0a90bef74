#include "frontend/filter.hpp"

namespace clf {

Filter convertFilter() {
  return {
      .name = "convert",
      .help = "Rounds to a type, without rescaling. Integers round to nearest even and saturate; NaN becomes 0.",
      .parameters =
          {{.name = "type", .form = Form::Word, .help = "The result's type.", .required = true, .words = typeNames()}},
      .lower =
          [](const Call& call) {
            return call.flow.convertAsAsked(call.input(),
                                            typeFromNumber(call.parameters.choice<std::uint32_t>("type") + 1));
          },
      .keepsColumns = true};
}

}  // namespace clf
