#pragma once

// `strew::categorical` as the last stage of a llama.cpp sampler chain. It takes the place of the
// stages for temperature, top-k, top-p, min-p and the draw.

#include <cstdint>

#include <llama.h>
#include <strew/base.hpp>

/// The chain that it is added to frees it. After bad logits or options, `apply` throws.
inline llama_sampler* make_strew_sampler(const strew::sampling_options& options,
                                         const strew::generator& start) {
  struct state {
    strew::sampling_options options;
    strew::generator start;
    strew::generator gen;
  };
  static constexpr auto own = [](const llama_sampler* self) {
    return static_cast<state*>(self->ctx);
  };
  static llama_sampler_i stage = [] {
    llama_sampler_i made{};
    made.name = [](const llama_sampler* /*self*/) { return "strew"; };
    made.apply = [](llama_sampler* self, llama_token_data_array* list) {
      const auto logits = strew::borrow_bytes<const float>(&list->data->logit, {list->size},
                                                           {sizeof(llama_token_data)});
      strew::categorical(strew::into(strew::borrow(&list->selected, {})), logits,
                         own(self)->options, own(self)->gen);
    };
    made.reset = [](llama_sampler* self) { own(self)->gen = own(self)->start; };
    made.clone = [](const llama_sampler* self) {
      return llama_sampler_init(self->iface, new state(*own(self)));
    };
    made.free = [](llama_sampler* self) { delete own(self); };
    return made;
  }();
  return llama_sampler_init(&stage, new state{options, start, start});
}
