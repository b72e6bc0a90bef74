#include "planner/operation_code.hpp"

#include "graph/error.hpp"

namespace clf {

std::string operationCode(Operation operation, std::span<const std::string> operands) {
  switch (operation) {
    case Operation::Multiply:
      return fmt::format("{} * {}", operands[0], operands[1]);
    case Operation::Divide:
      return fmt::format("{} / {}", operands[0], operands[1]);
    case Operation::Equal:
      return fmt::format("{} == {}", operands[0], operands[1]);
    case Operation::Select:
      return fmt::format("{} != 0 ? {} : {}", operands[0], operands[1], operands[2]);
  }
  fail(Status::Internal, "an operation has no code");
}

}  // namespace clf
