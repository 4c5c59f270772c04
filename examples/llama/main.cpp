// Draws tokens through a llama.cpp chain, in which one of its own stages comes before strew's.

#include <cmath>
#include <cstdint>
#include <set>
#include <vector>

#include "../check.hpp"
#include "sampler.hpp"

namespace {

/// As `llama_sampler_sample` does with a model's logits.
std::vector<llama_token> draw_with(llama_sampler* chain, const std::vector<float>& logits) {
  std::vector<llama_token> tokens;
  while (tokens.size() < 200) {
    std::vector<llama_token_data> candidates;
    candidates.reserve(logits.size());
    for (const float logit : logits) {
      candidates.push_back({static_cast<llama_token>(candidates.size()), logit, 0});
    }
    llama_token_data_array list{candidates.data(), candidates.size(), -1, false};
    llama_sampler_apply(chain, &list);
    tokens.push_back(list.data[list.selected].id);
    llama_sampler_accept(chain, tokens.back());
  }
  return tokens;
}

} // namespace

int main() {
  std::vector<float> logits(32000);
  strew::normal_(logits, strew::generator{1});
  strew::index_fill_(logits, {7, 500, 9000, 31999}, 0, 8);
  const strew::sampling_options options{.temperature = 0.8, .top_k = 3};
  const llama_logit_bias banned{500, -INFINITY};

  llama_sampler* chain = llama_sampler_chain_init(llama_sampler_chain_default_params());
  llama_sampler_chain_add(chain, llama_sampler_init_logit_bias(32000, 1, &banned));
  llama_sampler_chain_add(chain, make_strew_sampler(options, strew::generator{42}));
  const std::vector<llama_token> tokens = draw_with(chain, logits);
  check(std::set(tokens.begin(), tokens.end()) == std::set{7, 9000, 31999},
        "the three best tokens that are not banned are drawn");

  llama_sampler* copy = llama_sampler_clone(chain);
  const std::vector<llama_token> later = draw_with(copy, logits);
  check(later != tokens && later == draw_with(chain, logits),
        "a clone goes on as its original does");
  llama_sampler_reset(chain);
  check(draw_with(chain, logits) == tokens, "a reset starts from the seed again");

  // With no other stage, a call on the logits themselves needs no list of candidates.
  std::vector<llama_token> direct(tokens.size());
  strew::index_fill_(logits, {banned.token}, 0, -INFINITY);
  strew::categorical(strew::into(direct),
                     strew::broadcast_to(logits, {direct.size(), logits.size()}), options,
                     strew::generator{42});
  check(direct == tokens, "the chain draws what a direct call does");

  llama_sampler_free(copy);
  llama_sampler_free(chain);
}
