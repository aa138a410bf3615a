package dev.postern.cli.console;

import dev.postern.cli.base.ClusterConnection;
import dev.postern.cli.base.Subcommand;
import dev.postern.cli.output.UsageFailure;
import dev.postern.client.archive.ServiceProxy;
import dev.postern.common.RunFailure;
import dev.postern.crds.Api;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "console",
        description = {
            "Open the console in a browser, with your own rights in the cluster.",
            "It serves the pages on this machine until you press Ctrl-C, and carries out their buttons as you."
        },
        footer = "%nExamples:%n  kubectl agent console%n  kubectl agent console fix-x7k2p --no-browser")
public final class ConsoleCommand extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "AGENT",
            arity = "0..1",
            description = "The run to open. By default, the list of runs is opened.")
    private @Nullable String name;

    @CommandLine.Option(names = "--no-browser", description = "Only print the link.")
    private boolean noBrowser;

    @CommandLine.Option(
            names = "--port",
            paramLabel = "NUMBER",
            description = "The port on 127.0.0.1. By default, a free one is chosen.")
    private int port;

    @Override
    public Integer call() throws RunFailure, InterruptedException {
        String agent = name == null ? null : ClusterConnection.nameIn(name);
        if (agent != null && !agent.matches(Api.OBJECT_NAME)) {
            throw new UsageFailure(agent + " is not the name of an Agent");
        }
        if (port < 0 || port > 65535) {
            throw new UsageFailure("--port must be between 0 and 65535");
        }
        // A missing archive or permission is reported here, and not in the browser.
        cluster().archive().status();
        if (agent != null) {
            checkExists(agent);
        }
        String page = agent == null ? "/runs" : "/runs/" + cluster().namespace() + "/" + agent;
        try (ConsoleProxy server = new ConsoleProxy(
                port,
                new ServiceProxy(cluster().client(), cluster().namespace()),
                new ConsoleActions(context(), cluster().namespace()))) {
            terminal().println(server.sessions().link(page));
            terminal().printNote("This link signs in as you. It works on this machine until you press Ctrl-C.");
            if (!noBrowser) {
                openBrowser(server.sessions().linkForOneUse(page));
            }
            new CountDownLatch(1).await();
        } catch (IOException e) {
            throw new RunFailure("could not listen on port " + port, e);
        }
        return 0;
    }

    private void checkExists(String agent) throws RunFailure {
        try {
            cluster().agentOrArchived(agent);
        } catch (KubernetesClientException _) {
            // Someone who may only read the archive cannot tell a mistake from a run that has no record yet.
        }
    }

    private void openBrowser(String link) {
        String system = System.getProperty("os.name");
        List<String> command = system.startsWith("Mac")
                ? List.of("open", link)
                : system.startsWith("Windows")
                        ? List.of("rundll32", "url.dll,FileProtocolHandler", link)
                        : List.of("xdg-open", link);
        try {
            new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException _) {
            terminal().printNote("No browser could be started, so open the link yourself.");
        }
    }
}
