#include "app/tape_tools/plot.hpp"

#include <fmt/format.h>

#include <utility>

#include "app/tape_tools/plot_canvas.hpp"

namespace animac {
namespace {
namespace lane_plot {

constexpr std::size_t most_lanes = 512;
constexpr std::size_t lanes_between_axes = 32;
constexpr int columns = 1280;
constexpr int margin = 20;
constexpr int title_height = 52;
constexpr int axis_height = 32;
constexpr int sound_height = 72;
constexpr int longest_name = 420;

constexpr PlotColour paper{14, 18, 20};
constexpr PlotColour white{226, 232, 230};
constexpr PlotColour grey{136, 148, 148};
constexpr PlotColour red{255, 84, 72};
constexpr PlotColour sound_ink{150, 170, 196};
// A bone's lanes share a colour.
constexpr auto inks = std::to_array<PlotColour>(
    {{96, 232, 140}, {255, 196, 88}, {96, 200, 255}, {240, 140, 210}, {190, 170, 255}});

// Maps times to pixel columns.
struct TimeScale {
  Flicks from, to;

  double column(Flicks time) const {
    return columns * to_seconds(time - from) / to_seconds(to - from);
  }

  // The tick interval: a round number of seconds, minutes or hours.
  double step_s() const {
    const double least_s = to_seconds(to - from) / 10;
    for (const double step : {0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1., 2., 5., 10., 15., 30.,
                              60., 120., 300., 600., 900., 1800.}) {
      if (step >= least_s) return step;
    }
    return 3600 * std::ceil(least_s / 3600);
  }

  std::string label(double time_s) const {
    if (step_s() < 1 || to <= 90 * flicks_per_s) return fmt::format("{:.10g} s", time_s);
    const std::int64_t s = std::llround(time_s);
    return to < 3600 * flicks_per_s ? fmt::format("{}:{:02}", s / 60, s % 60)
                                    : fmt::format("{}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60);
  }

  void each_tick(const auto& visit) const {
    const Flicks step = to_flicks(step_s());
    for (Flicks time = ceil_div(from, step) * step; time <= to; time += step)
      visit(std::min(static_cast<int>(column(time)), columns - 1), to_seconds(time));
  }
};

// One lane, as the least and the greatest value in each column.
struct Trace {
  ParamId id = 0;
  const ParamSpec* spec = nullptr;
  bool is_across = false;  // drawn with the wrap point moved by 180 degrees
  LaneRange range;
  std::vector<LaneRange> spans = std::vector<LaneRange>(columns);
  float last = NAN;
  std::string name, least, greatest;

  void line(double left, double right, float from, float to) {
    for (int x = std::clamp(static_cast<int>(left), 0, columns - 1); x < columns && x < right;
         ++x) {
      for (const double edge : {std::max<double>(x, left), std::min<double>(x + 1, right)})
        spans[x].add(static_cast<float>(from + (to - from) * (edge - left) / (right - left)));
    }
  }

  // A choice is drawn as steps, and no line is drawn across an angle's wrap.
  void append(double left, double right, float value) {
    const ParamSpec& row = *spec;
    if (is_across) value = across_seam(row, value);
    const float from = std::exchange(last, value);
    const bool wraps = row.kind == Kind::angle && std::abs(value - from) > 180;
    const bool steps = row.kind == Kind::choice;
    line(left, right, from, steps || wraps || std::isnan(value) ? from : value);
    if (steps && !std::isnan(from)) line(right - 0.01, right, from, value);
  }
};

std::vector<Trace> trace_lanes(LaneTable& tape, const LaneStats& stats,
                               std::span<const ParamId> lanes, const TimeScale& scale,
                               const JobReporter& reporter) {
  std::vector<Trace> traces;
  for (const ParamId id : lanes) {
    const LaneStats::Lane& lane = stats.lanes[id];
    Trace& trace = traces.emplace_back();
    trace.id = id;
    trace.spec = &tape.params().spec(id);
    trace.is_across = lane.straddles_seam();
    trace.range = trace.is_across ? lane.across : lane.span;
    trace.name = PlotCanvas::shortened(tape.params().path(id), longest_name);
    if (trace.range.empty()) continue;
    trace.least = fmt::format("{:.4g}", trace.range.least);
    if (lane.moves) trace.greatest = fmt::format("{:.4g}", trace.range.greatest);
  }
  double left = 0;
  tape.walk(reporter, [&](const LaneTable::Cursor& row) {
    const double right = scale.column(row.frame_span().start);
    for (Trace& trace : traces) trace.append(left, right, row.lanes()[trace.id]);
    left = right;
  });
  for (Trace& trace : traces) trace.line(left, columns, trace.last, trace.last);
  return traces;
}

struct Loudness {
  double peak = 0;
  double rms = 0;
};

std::vector<Loudness> trace_sound(AudioReader& sound, const TimeScale& scale,
                                  const JobReporter& reporter) {
  const std::int64_t first = scale.from / tape_sample;
  const std::int64_t count = (scale.to - scale.from) / tape_sample;
  std::vector<Loudness> envelope(columns);
  std::vector<float> block;
  for (int x = 0; x < columns; ++x) {
    const std::int64_t from = first + count * x / columns;
    const std::int64_t to = std::max(first + count * (x + 1) / columns, from + 1);
    double energy = 0;
    for (std::int64_t at = from; at < to; at += 4096) {
      block.resize(std::min<std::int64_t>(to - at, 4096) * sound.channels());
      sound.read(at, block);
      for (const double sample : block) {
        envelope[x].peak = std::max(envelope[x].peak, std::abs(sample));
        energy += sample * sample;
      }
    }
    envelope[x].rms = std::sqrt(energy / static_cast<double>((to - from) * sound.channels()));
    reporter.progress((x + 1.0) / columns);
  }
  return envelope;
}

// The layout, left to right: names, strips, and each strip's range.
struct Page {
  Page(std::span<const Trace> traces, bool has_sound)
      : strip_height(std::clamp(800 / static_cast<int>(traces.size() + 1), 30, 120)) {
    int names = PlotCanvas::width_of("sound");
    int ranges = PlotCanvas::width_of("peak -100 dB");
    for (const Trace& trace : traces) {
      names = std::max(names, PlotCanvas::width_of(trace.name));
      ranges = std::max(ranges, PlotCanvas::width_of(trace.least + " to " + trace.greatest));
    }
    left = 2 * margin + names;
    width = left + columns + 2 * margin + ranges;
    const auto strips = static_cast<int>(std::max<std::size_t>(traces.size(), 1));
    const int axes = 2 + (strips - 1) / static_cast<int>(lanes_between_axes);
    height = title_height + axes * axis_height + strips * strip_height +
             (has_sound ? sound_height : 0) + margin / 2;
  }

  int strip_height;
  int left = 0;
  int width = 0;
  int height = 0;
};

// Draws from the top down.
class Painter {
 public:
  Painter(const Page& page, const TimeScale& scale, const TapeReader& reader,
          const LaneStats& stats)
      : page_(page),
        scale_(scale),
        reader_(reader),
        stats_(stats),
        canvas_(page.width, page.height, paper) {}

  void title(const std::string& name, const std::string& facts) {
    const std::string shown = PlotCanvas::shortened(name, columns / 2);
    canvas_.write(margin, margin, shown, white);
    int x = 2 * margin + PlotCanvas::width_of(shown);
    canvas_.write(x, margin, PlotCanvas::shortened(facts, columns / 2), grey);
    if (stats_.damaged == 0) return;
    const std::string damage = fmt::format("damaged frames: {}", stats_.damaged);
    x = page_.width - margin - PlotCanvas::width_of(damage);
    canvas_.write(x, margin, damage, red);
  }

  void axis() {
    scale_.each_tick([&](int x, double time_s) {
      const std::string text = scale_.label(time_s);
      canvas_.write(page_.left + x - PlotCanvas::width_of(text) / 2, top_ + 8, text, grey);
    });
    top_ += axis_height;
  }

  void strip(const Trace& trace, PlotColour ink) {
    const int height = page_.strip_height;
    const bool moves = !trace.greatest.empty();
    backdrop(height, trace.name, ink);
    const int pad = std::max(height / 9, 4);
    if (moves && height >= 3 * PlotCanvas::text_height) {
      note(top_ + pad - 3, trace.greatest);
      note(top_ + height - pad - PlotCanvas::text_height + 1, trace.least);
    } else {
      note(middle(height), moves ? trace.least + " to " + trace.greatest : trace.least);
    }
    const double floor = top_ + height - 2 - pad;
    const auto y_of = [&](double value) {
      const double share = moves ? (value - trace.range.least) / trace.range.width() : 0.5;
      return floor - share * (height - 2 - 2 * pad);
    };
    for (int x = page_.left; const LaneRange& span : trace.spans) {
      if (!span.empty()) {
        canvas_.fill(x, y_of(span.least), x + 1, top_ + height - 2, ink, 0.08);
        canvas_.fill(x - 0.2, y_of(span.greatest) - 0.8, x + 1.2, y_of(span.least) + 0.8, ink);
      }
      ++x;
    }
    top_ += height;
  }

  void empty_strip() {
    backdrop(page_.strip_height, "", grey);
    canvas_.write(page_.left + margin, middle(page_.strip_height), "Nothing moves.", grey);
    top_ += page_.strip_height;
  }

  void sound(std::span<const Loudness> envelope) {
    backdrop(sound_height, "sound", sound_ink);
    const double peak = std::ranges::max(envelope, {}, &Loudness::peak).peak;
    note(middle(sound_height),
         peak > 1e-5 ? fmt::format("peak {} dB", std::lround(20 * std::log10(peak))) : "silent");
    const double centre = top_ + (sound_height - 2) / 2.0;
    const double gain = (sound_height / 2.0 - 5) / std::max(peak, 1e-5);
    for (int x = page_.left; const Loudness& column : envelope) {
      for (const double level : {column.peak, column.rms})
        canvas_.fill(x, centre - gain * level - 0.5, x + 1, centre + gain * level + 0.5, sound_ink,
                     0.55);
      ++x;
    }
    top_ += sound_height;
  }

  std::string png() const { return canvas_.png(); }

 private:
  int middle(int height) const { return top_ + (height - 2 - PlotCanvas::text_height) / 2; }
  void note(int y, const std::string& text) {
    canvas_.write(page_.left + columns + margin * 3 / 4, y, text, grey);
  }

  void backdrop(int height, const std::string& name, PlotColour ink) {
    const auto band = [&](double from, double to, PlotColour colour, double opacity) {
      from = std::clamp<double>(from, 0, columns - 1);
      to = std::clamp<double>(to, from + 1, columns);
      canvas_.fill(page_.left + from, top_, page_.left + to, top_ + height - 2, colour, opacity);
    };
    band(0, columns, white, 0.045);
    scale_.each_tick([&](int x, double /*time_s*/) { band(x, x, white, 0.1); });
    for (const auto& [from, to] : stats_.damage)
      band(scale_.column(from), scale_.column(to), red, 0.45);
    for (std::size_t reel = 1; reel < reader_.reels().size(); ++reel) {
      const double x = std::floor(scale_.column(reader_.reels()[reel].reader.origin()));
      band(x, x + 2, white, 0.6);
    }
    canvas_.write(page_.left - margin * 3 / 4 - PlotCanvas::width_of(name), middle(height), name,
                  ink);
  }

  const Page& page_;
  const TimeScale& scale_;
  const TapeReader& reader_;
  const LaneStats& stats_;
  PlotCanvas canvas_;
  int top_ = title_height;
};

std::string draw(LaneTable& tape, const LaneStats& stats, std::span<const ParamId> lanes,
                 const JobReporter& reporter) {
  TapeReader& reader = tape.reader();
  const TimeScale scale{std::min(reader.begin(), tape.first()), stats.end};
  const std::shared_ptr<AudioReader> sound = reader.sound();
  const std::vector<Trace> traces =
      trace_lanes(tape, stats, lanes, scale, reporter.part(0, sound ? 0.6 : 1));

  const Page page(traces, sound != nullptr);
  Painter painter(page, scale, reader, stats);
  const std::optional<TapeLabel>& label = tape.label();
  painter.title(std::filesystem::path(reader.name()).filename().string(),
                fmt::format("{}{:.2f} s, {} of {} lanes", label ? label->name + ", " : "",
                            to_seconds(scale.to - scale.from), lanes.size(), stats.lanes.size()));
  painter.axis();
  if (sound) painter.sound(trace_sound(*sound, scale, reporter.part(0.6, 1)));
  if (traces.empty()) painter.empty_strip();
  std::size_t ink = 0;
  for (std::size_t i = 0; i < traces.size(); ++i) {
    if (i > 0 && tape.params().bone_of(lanes[i]) != tape.params().bone_of(lanes[i - 1])) ++ink;
    if (i > 0 && i % lanes_between_axes == 0) painter.axis();
    painter.strip(traces[i], inks.at(ink % inks.size()));
  }
  painter.axis();
  return painter.png();
}

}  // namespace lane_plot
}  // namespace

std::string plot_lanes(LaneTable& tape, const LaneStats& stats, std::span<const ParamId> lanes,
                       const JobReporter& reporter) {
  if (lanes.size() > lane_plot::most_lanes) {
    reporter.warn({},
                  fmt::format("the plot has only the first {} of {} lanes", lane_plot::most_lanes,
                              lanes.size()),
                  "pick others with --lanes");
    lanes = lanes.first(lane_plot::most_lanes);
  }
  return lane_plot::draw(tape, stats, lanes, reporter);
}

}  // namespace animac
