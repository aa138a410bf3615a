package dev.postern.cli.archive;

import dev.postern.cli.output.Terminal;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.client.archive.ServiceProxy;
import dev.postern.common.RunFailure;
import dev.postern.protocol.archive.ArchiveAccess;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Asks the archive once for each namespace, since a reader's token is good for only one. */
public final class AllNamespaces {
    private AllNamespaces() {}

    /** A namespace that cannot be read is left out with a warning, unless none can be. */
    public static <T> List<T> read(KubernetesClient client, Terminal terminal, Function<ArchiveReader, List<T>> query)
            throws RunFailure {
        List<String> namespaces = namespaces(client, terminal);
        List<T> results = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (String namespace : namespaces) {
            try {
                results.addAll(query.apply(new ArchiveReader(new ServiceProxy(client, namespace))));
            } catch (ArchiveReader.Unavailable e) {
                problems.add("the namespace " + namespace + " is left out: " + e.getMessage());
            }
        }
        if (problems.size() == namespaces.size()) {
            throw new RunFailure(problems.stream()
                    .findFirst()
                    .orElse("no namespace has an archive. Check the chart's archive.enabled"));
        }
        problems.forEach(terminal::printWarning);
        return results;
    }

    private static List<String> namespaces(KubernetesClient client, Terminal terminal) {
        try {
            return ServiceProxy.namespacesWithReader(client);
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                throw e;
            }
            terminal.printWarning("you may not list the ServiceAccounts " + ArchiveAccess.READER
                    + " of all namespaces, so this covers only " + client.getNamespace());
            return List.of(client.getNamespace());
        }
    }
}
