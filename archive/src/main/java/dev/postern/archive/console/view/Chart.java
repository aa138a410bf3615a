package dev.postern.archive.console.view;

import dev.postern.archive.store.RunQueries;
import dev.postern.protocol.archive.CostRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;

/** Stacked bars, with one bar for each period and one colour for each of the largest groups. */
public record Chart(String title, List<Bar> bars, double top, DoubleFunction<String> format) {
    /** The style sheet has a colour for each of these, and one more for all other groups. */
    public static final int COLOURS = 5;

    /** @param below the sum of the segments under this one */
    public record Segment(String name, int colour, double below, double value) {}

    public record Bar(String label, List<Segment> segments) {
        public double total() {
            return segments.stream().mapToDouble(Segment::value).sum();
        }
    }

    /**
     * @param groups their names, the largest first
     * @param unit the smallest step of the scale
     */
    public static Chart of(
            String title,
            List<String> periods,
            List<String> groups,
            List<RunQueries.DatedCost> costs,
            ToDoubleFunction<CostRow> measure,
            DoubleFunction<String> format,
            double unit) {
        List<String> coloured = groups.stream().limit(COLOURS).toList();
        double[][] values = new double[periods.size()][COLOURS + 1];
        for (RunQueries.DatedCost cost : costs) {
            int colour = coloured.indexOf(cost.cost().name());
            values[Math.min(cost.period(), periods.size() - 1)][colour < 0 ? COLOURS : colour] +=
                    measure.applyAsDouble(cost.cost());
        }
        List<Bar> bars = new ArrayList<>();
        for (int period = 0; period < periods.size(); period++) {
            List<Segment> segments = new ArrayList<>();
            double below = 0;
            for (int colour = 0; colour <= COLOURS; colour++) {
                double value = values[period][colour];
                if (value > 0) {
                    segments.add(new Segment(
                            colour < COLOURS ? SpendingView.nameOf(coloured.get(colour)) : "All others",
                            colour,
                            below,
                            value));
                }
                below += value;
            }
            bars.add(new Bar(periods.get(period), segments));
        }
        return new Chart(
                title, bars, roundUp(bars.stream().mapToDouble(Bar::total).max().orElse(0), unit), format);
    }

    /** The scale also shows half of the result, so that must be a round number. */
    private static double roundUp(double highest, double unit) {
        double half = Math.max(highest / 2, unit);
        double step = Math.pow(10, Math.floor(Math.log10(half)));
        return 2 * Math.ceil(half / step) * step;
    }
}
