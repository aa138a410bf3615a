package dev.postern.client.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import io.fabric8.kubernetes.client.dsl.LogWatch;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import java.util.function.Consumer;

/** Reports each line of one container's log once, however often the log has to be opened. After a rotation, it may repeat lines, but skips none that it can read. */
final class ContainerLog {
    private final String container;
    private final Consumer<RunUpdate> listener;
    private long reportedLines;
    private String firstLine = "";
    private String lastLine = "";

    ContainerLog(String container, Consumer<RunUpdate> listener) {
        this.container = container;
        this.listener = listener;
    }

    /** Reports new lines as they are written, until the container ends or the connection breaks. */
    void stream(ContainerResource source) {
        try {
            if (!isUpToDate(source)) {
                try (LogWatch watch = source.withReadyWaitTimeout(0).watchLog()) {
                    reportNewLines(watch.getOutput());
                }
            }
        } catch (IOException | KubernetesClientException _) {
            // The next poll opens the log again, and readToEnd reports an error that persists.
        }
    }

    /** Reports the new lines that the log has now. */
    void readToEnd(ContainerResource source) {
        try {
            if (!isUpToDate(source)) {
                reportNewLines(source.withReadyWaitTimeout(0).getLogInputStream());
            }
        } catch (IOException | KubernetesClientException e) {
            listener.accept(new RunUpdate.LogUnavailable(container, e));
        }
    }

    boolean hasReportedLines() {
        return reportedLines > 0;
    }

    /**
     * A stream that breaks looks like one that has reached the end of the log. Comparing the last line tells them apart
     * without downloading the whole log again.
     */
    private boolean isUpToDate(ContainerResource source) {
        return hasReportedLines()
                && source.tailingLines(1)
                        .withReadyWaitTimeout(0)
                        .getLog()
                        .lines()
                        .toList()
                        .equals(List.of(lastLine));
    }

    private void reportNewLines(InputStream log) throws IOException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(log, UTF_8))) {
            long count = 0;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (count == 0 && !line.equals(firstLine)) {
                    // The kubelet has rotated the log, so the count is that of another file.
                    firstLine = line;
                    reportedLines = 0;
                }
                if (++count > reportedLines) {
                    reportedLines = count;
                    lastLine = line;
                    listener.accept(new RunUpdate.LogLine(container, line));
                }
            }
        }
    }
}
