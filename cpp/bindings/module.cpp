#include "bindings/bindings.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace iboss::bindings;
  bind_base(module);
  bind_kernels(module);
  bind_algebra(module);
  bind_table(module);
  bind_grouping(module);
  bind_scan(module);
  bind_tails(module);
  bind_inference(module);
  bind_multinomial(module);
  bind_fit(module);
  bind_select(module);
  bind_spread(module);
  bind_energy(module);
  bind_quantile(module);
}
