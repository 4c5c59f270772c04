// Random words for neighbouring elements.

/// Fills the groups of a window, in which each word serves `PerWord` neighbouring elements.
template <isize PerWord, class Window, class Source>
STREW_INLINE void fill_window(const Source& source, domain use, const Window& part,
                              std::uint32_t* words) {
  if constexpr (is_vector && std::same_as<Source, philox_source>) {
    const auto first = static_cast<std::uint32_t>(part.skip) / PerWord;
    const auto last = static_cast<std::uint32_t>(part.skip + part.count - 1) / PerWord;
    if (part.groups == 1 && last - first < lanes<std::uint32_t>) {
      return source.fill_columns(use, part.first_group, static_cast<std::uint32_t>(first), words);
    }
  }
  source.fill(use, part.first_group, part.groups, words);
}
